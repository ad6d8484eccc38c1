<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Nanoseconds since 1970. */
final readonly class Time
{
    public function __construct(public int $nanos)
    {
    }
}
