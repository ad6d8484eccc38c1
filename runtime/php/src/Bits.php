<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** What PHP has no operator for. A distance is taken modulo 64. */
final class Bits
{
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

    public static function countOnes(int $bits): int
    {
        return \substr_count(\decbin($bits), '1');
    }

    public static function leadingZeros(int $bits): int
    {
        return $bits === 0 ? 64 : 64 - \strlen(\decbin($bits));
    }

    public static function trailingZeros(int $bits): int
    {
        return $bits === 0 ? 64 : \strspn(\strrev(\decbin($bits)), '0');
    }
}
