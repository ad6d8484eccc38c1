<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The Mochi type of a closure, which is only read once it is inside an `any`. */
#[\Attribute(\Attribute::TARGET_FUNCTION)]
final readonly class Signature
{
    public function __construct(public string $type)
    {
    }
}
