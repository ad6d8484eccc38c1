<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A `try` that tells all that is known of the panic. Inside `Panic`, it would bring lists into every Phar. */
final class Attempts
{
    /** @return Vector<string> */
    public static function run(\Closure $body): Vector
    {
        ++Moves::$guards;
        try {
            $body();
            return new Vector('list<string>', []);
        } catch (Panic $panic) {
            $place = $panic->locate() ? [$panic->getFile(), (string) $panic->getLine()] : ['', '0'];
            return new Vector('list<string>', [(string) $panic->getCode(), $panic->getMessage(), ...$place]);
        } finally {
            --Moves::$guards;
        }
    }
}
