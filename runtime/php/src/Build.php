<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The step that packages a program writes its version here. */
final class Build
{
    public static function version(): string
    {
        return '';
    }
}
