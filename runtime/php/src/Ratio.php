<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A `bigrat`, in its lowest terms and with a positive denominator. */
final readonly class Ratio
{
    private function __construct(public \GMP $numerator, public \GMP $denominator)
    {
    }

    public static function of(\GMP $numerator, \GMP $denominator): self
    {
        $common = \gmp_mul(\gmp_gcd($numerator, $denominator), \gmp_sign($denominator) ?: Ints::byZero());
        return new self(\gmp_divexact($numerator, $common), \gmp_divexact($denominator, $common));
    }

    public static function fromBigint(\GMP $whole): self
    {
        return new self($whole, \gmp_init(1));
    }

    public static function fromFloat(float $finite): self
    {
        [$whole, $power] = Floats::split($finite);
        return self::of(\gmp_mul($whole, \gmp_pow(2, \max($power, 0))), \gmp_pow(2, \max(-$power, 0)));
    }

    public static function add(self $left, self $right): self
    {
        return self::of(
            \gmp_add(\gmp_mul($left->numerator, $right->denominator), \gmp_mul($right->numerator, $left->denominator)),
            \gmp_mul($left->denominator, $right->denominator),
        );
    }

    public static function subtract(self $left, self $right): self
    {
        return self::add($left, self::negate($right));
    }

    public static function multiply(self $left, self $right): self
    {
        return self::of(\gmp_mul($left->numerator, $right->numerator), \gmp_mul($left->denominator, $right->denominator));
    }

    public static function divide(self $left, self $right): self
    {
        return self::of(\gmp_mul($left->numerator, $right->denominator), \gmp_mul($left->denominator, $right->numerator));
    }

    public static function negate(self $number): self
    {
        return new self(\gmp_neg($number->numerator), $number->denominator);
    }

    public static function abs(self $number): self
    {
        return new self(\gmp_abs($number->numerator), $number->denominator);
    }

    public static function compare(self $left, self $right): int
    {
        return \gmp_cmp(\gmp_mul($left->numerator, $right->denominator), \gmp_mul($right->numerator, $left->denominator));
    }

    /** The nearest, or the even one of two. */
    public function toFloat(): float
    {
        $size = \gmp_abs($this->numerator);
        $bits = \strlen(\gmp_strval($size, 2)) - \strlen(\gmp_strval($this->denominator, 2));
        $power = \max($bits - 53, -1074);
        while (true) {
            $divisor = \gmp_mul($this->denominator, \gmp_pow(2, \max($power, 0)));
            [$quotient, $rest] = \gmp_div_qr(\gmp_mul($size, \gmp_pow(2, \max(-$power, 0))), $divisor);
            if (($whole = \gmp_intval($quotient)) < 1 << 53) {
                $whole += (int) ((\gmp_cmp(\gmp_mul($rest, 2), $divisor) ?: $whole & 1) > 0);
                return \gmp_sign($this->numerator) * ($whole * 2.0 ** $power);
            }
            ++$power;
        }
    }
}
