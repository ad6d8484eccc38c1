<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A `test` block. */
final readonly class Test
{
    /** @param \Closure(): void $body */
    public function __construct(
        public string $title,
        public string $file,
        public int $line,
        public \Closure $body,
    ) {
    }
}
