<?php

declare(strict_types=1);

namespace Mochi\Runtime;

final readonly class Duration
{
    public function __construct(public int $nanos)
    {
    }
}
