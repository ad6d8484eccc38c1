<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The arithmetic of `strict_int`. */
final class Checked
{
    public static function add(int $left, int $right): int
    {
        return \is_int($result = $left + $right) ? $result : self::overflow();
    }

    public static function subtract(int $left, int $right): int
    {
        return \is_int($result = $left - $right) ? $result : self::overflow();
    }

    public static function multiply(int $left, int $right): int
    {
        return \is_int($result = $left * $right) ? $result : self::overflow();
    }

    public static function divide(int $left, int $right): int
    {
        return $right === -1 ? self::negate($left) : \intdiv($left, $right ?: Ints::byZero());
    }

    public static function negate(int $number): int
    {
        return self::subtract(0, $number);
    }

    public static function abs(int $number): int
    {
        return $number < 0 ? self::negate($number) : $number;
    }

    private static function overflow(): never
    {
        throw new Panic(Panic::OVERFLOW, 'integer overflow');
    }
}
