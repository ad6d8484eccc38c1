<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** What a program asks of its tasks. One that has none does not load them. */
interface Concurrency
{
    /** Waits until every message has been handled, and panics if one did. */
    public function settle(): void;

    /** Also lets tasks run until they next wait, and then runs the `on close` blocks. */
    public function close(): void;

    /** Reports the panics that nothing has awaited, and tells whether there were any. */
    public function reportUnawaited(): bool;
}
