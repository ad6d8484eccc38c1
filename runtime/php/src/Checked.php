<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The arithmetic of `strict_int`. */
final class Checked
{
    public static function divide(int $left, int $right): int
    {
        return $right === -1 ? self::negate($left) : \intdiv($left, $right ?: Ints::byZero());
    }

    public static function negate(int $number): int
    {
        return $number === \PHP_INT_MIN ? self::overflow() : -$number;
    }

    public static function abs(int $number): int
    {
        return $number < 0 ? self::negate($number) : $number;
    }

    public static function overflow(): never
    {
        throw new Panic(Panic::OVERFLOW, 'integer overflow');
    }
}
