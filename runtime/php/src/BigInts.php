<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A `bigint` is GMP's. */
final class BigInts
{
    public static function divide(\GMP $left, \GMP $right): \GMP
    {
        return \gmp_sign($right) === 0 ? Ints::byZero() : \gmp_div_q($left, $right);
    }

    public static function remainder(\GMP $left, \GMP $right): \GMP
    {
        return \gmp_sign($right) === 0 ? Ints::byZero() : \gmp_div_r($left, $right);
    }

    public static function toInt(\GMP $number): ?int
    {
        return \gmp_cmp($number, \PHP_INT_MIN) >= 0 && \gmp_cmp($number, \PHP_INT_MAX) <= 0 ? \gmp_intval($number) : null;
    }
}
