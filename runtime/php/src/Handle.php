<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A value that is equal only to itself. */
abstract class Handle
{
    public function __construct(public readonly string $type)
    {
    }
}
