<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** What PHP lacks for floats. */
final class Floats
{
    /** `sprintf` refuses more. */
    private const int MOST_PLACES = 53;
    private const int LIMB = 1_000_000_000;

    public static function cbrt(float $number): float
    {
        if ($number === 0.0 || !\is_finite($number)) {
            return $number;
        }
        $root = \abs($number) ** (1 / 3) * ($number <=> 0);
        // One step of Newton's method makes up for a third that is not exact.
        return $root - ($root - $number / ($root * $root)) / 3;
    }

    /** @return array{int, int} a whole number, and the power of two that it is multiplied by */
    public static function split(float $finite): array
    {
        $bits = (int) (\unpack('q', \pack('d', $finite))[1] ?? 0);
        $exponent = $bits >> 52 & 0x7FF;
        $whole = $bits & (1 << 52) - 1 | ($exponent > 0 ? 1 << 52 : 0);
        return [$bits < 0 ? -$whole : $whole, \max($exponent, 1) - 1075];
    }

    public static function fixed(float $number, int $places): string
    {
        if ($places <= self::MOST_PLACES) {
            return \sprintf('%.*F', $places, $number);
        }
        // The digits of `whole * 5^n` are those of `whole / 2^n`.
        [$whole, $power] = self::split($number);
        $exact = \max(-$power, 0);
        $limbs = [$whole % self::LIMB, \intdiv($whole, self::LIMB)];
        for ($round = \abs($power); $round > 0; --$round) {
            for ($at = $carry = 0; $at < \count($limbs) || $carry > 0; ++$at) {
                $carry += ($limbs[$at] ?? 0) * ($power < 0 ? 5 : 2);
                [$limbs[$at], $carry] = [$carry % self::LIMB, \intdiv($carry, self::LIMB)];
            }
        }
        $written = \vsprintf(\str_repeat('%09d', \count($limbs)), \array_reverse($limbs));
        $digits = \str_pad($written, $exact + 1, '0', \STR_PAD_LEFT) . Text::repeat('0', $places - $exact);
        if ($places < $exact) {
            $dropped = \rtrim(\substr($digits, $places - $exact), '0');
            $digits = \substr($digits, 0, $places - $exact);
            if ($dropped === '5' ? (int) $digits[-1] % 2 === 1 : \strcmp($dropped, '5') > 0) {
                $digits = \substr(\str_increment("1{$digits}"), 1);
            }
        }
        return (\ltrim(\substr($digits, 0, -$places), '0') ?: '0') . '.' . \substr($digits, -$places);
    }
}
