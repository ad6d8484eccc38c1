<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** What PHP's operators do not give for an int: above all a result that wraps, where theirs is a float. */
final class Ints
{
    /** The least float that is too large for an int. */
    public const float BOUND = 9223372036854775808.0;

    private const int LOW = 0xFFFF_FFFF;
    private const string DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

    public static function add(int $left, int $right): int
    {
        // Only operands of one sign overflow, and without their sign bits they do not.
        return \is_int($sum = $left + $right) ? $sum : (($left ^ \PHP_INT_MIN) + $right) ^ \PHP_INT_MIN;
    }

    public static function subtract(int $left, int $right): int
    {
        return \is_int($rest = $left - $right) ? $rest : (($left ^ \PHP_INT_MIN) - $right) ^ \PHP_INT_MIN;
    }

    public static function multiply(int $left, int $right): int
    {
        if (\is_int($product = $left * $right)) {
            return $product;
        }
        // By halves, whose products fit since the low ones are signed too.
        [$leftLow, $rightLow] = [$left << 32 >> 32, $right << 32 >> 32];
        $leftHigh = ($left >> 32) + ($left >> 31 & 1);
        $rightHigh = ($right >> 32) + ($right >> 31 & 1);
        $low = $leftLow * $rightLow;
        $high = ($low >> 32) + ($leftHigh * $rightLow & self::LOW) + ($leftLow * $rightHigh & self::LOW);
        return $high << 32 | $low & self::LOW;
    }

    public static function divide(int $left, int $right): int
    {
        return $right === -1 ? self::negate($left) : \intdiv($left, $right ?: self::byZero());
    }

    public static function negate(int $number): int
    {
        return $number === \PHP_INT_MIN ? $number : -$number;
    }

    public static function abs(int $number): int
    {
        return $number < 0 && $number !== \PHP_INT_MIN ? -$number : $number;
    }

    public static function successor(int $number): int
    {
        return $number < \PHP_INT_MAX ? $number + 1 : $number;
    }

    public static function checkedDivide(int $left, int $right): int
    {
        return $left === \PHP_INT_MIN && $right === -1 ? self::overflow() : self::divide($left, $right);
    }

    public static function shiftRightUnsigned(int $bits, int $distance): int
    {
        $distance &= 63;
        return $distance === 0 ? $bits : ($bits >> 1 & \PHP_INT_MAX) >> ($distance - 1);
    }

    public static function rotateLeft(int $bits, int $distance): int
    {
        $distance &= 63;
        return $bits << $distance | self::shiftRightUnsigned($bits, 64 - $distance);
    }

    public static function overflow(): never
    {
        throw new Panic(Panic::OVERFLOW, 'integer overflow');
    }

    public static function byZero(): never
    {
        throw new Panic(Panic::DIVISION, 'division by zero');
    }

    public static function read(string $text, int $base): ?int
    {
        $start = \strspn($text, '+-', 0, 1);
        $count = \strlen($text) - $start;
        $digits = \strtolower($text);
        if ($count === 0 || \strspn($digits, \substr(self::DIGITS, 0, $base), $start) < $count) {
            return null;
        }
        if ($base === 10 && $count < 19) {
            return (int) $text;
        }
        $sign = $text[0] === '-' ? -1 : 1;
        for ($number = 0, $at = $start; $at < \strlen($text); ++$at) {
            $number = $number * $base + $sign * (int) \strpos(self::DIGITS, $digits[$at]);
        }
        return \is_int($number) ? $number : null;
    }
}
