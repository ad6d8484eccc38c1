<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** It ends a task as a panic does, but `try` does not catch it. */
final class Abort extends Failure
{
    public function __construct(string $message, public readonly bool $isCancellation = false)
    {
        parent::__construct($message, self::OTHER);
    }
}
