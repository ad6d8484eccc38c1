<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Walks\Module as Walks;

/** Gives each key that is not an int or a string a slot, which is the same for equal keys. */
final class Keys
{
    private static int $nans = 0;

    public static function of(mixed $key): int|string
    {
        return \is_int($key) ? $key : self::text($key, 0);
    }

    /**
     * A copy that no later change to the key reaches.
     *
     * @template T
     * @param T $key
     * @return T
     */
    public static function snapshot(mixed $key): mixed
    {
        if ($key instanceof Vector && ($key->type === 'list<int>' || $key->type === 'list<string>')) {
            return clone $key;
        }
        /** @var T */
        return \is_object($key) ? Walks::snapshot($key) : $key;
    }

    /** A whole number's is its numeral, which PHP takes for the int. */
    private static function text(mixed $key, int $depth): string
    {
        if (\is_string($key)) {
            return 's' . \strlen($key) . ":{$key}";
        }
        if (\is_int($key)) {
            return (string) $key;
        }
        if (\is_float($key)) {
            return self::ofFloat($key);
        }
        if (!\is_object($key)) {
            return $key === null ? 'none' : ($key === true ? 'true' : 'false');
        }
        if ($depth > Stack::LIMIT) {
            Stack::overflow();
        }
        $parts = [];
        if ($key instanceof Vector) {
            foreach ($key->items as $item) {
                $parts[] = \is_int($item) ? $item : self::text($item, $depth + 1);
            }
            return '[' . \implode(',', $parts) . ']';
        }
        // An anonymous record equals the map with its entries.
        if ($key instanceof Record && !($type = Type::of($key::class))->isAgent) {
            foreach ($type->properties as $position => $property) {
                $parts[] = self::text($type->labels[$position], 0) . '=' . self::text($key->$property, $depth + 1);
            }
            return self::ofParts($type->name, $parts);
        }
        if ($key instanceof Table) {
            foreach ($key->items as $slot => $item) {
                $label = self::text($key->keyIn($slot), $depth + 1);
                $parts[] = $key instanceof Set ? $label : $label . '=' . self::text($item, $depth + 1);
            }
            return self::ofParts($key instanceof Set ? '(set)' : '', $parts);
        }
        return match (true) {
            $key instanceof \GMP => self::ofRatio(Ratio::fromBigint($key)),
            $key instanceof Ratio => self::ofRatio($key),
            $key instanceof Time => "time {$key->nanos}",
            $key instanceof Duration => "duration {$key->nanos}",
            default => '#' . \spl_object_id($key),
        };
    }

    /** @param list<string> $parts */
    private static function ofParts(string $name, array $parts): string
    {
        \sort($parts, \SORT_STRING);
        return $name . '{' . \implode(',', $parts) . '}';
    }

    private static function ofFloat(float $number): string
    {
        if ($number === \floor($number) && $number >= -Ints::BOUND && $number < Ints::BOUND) {
            return (string) (int) $number;
        }
        // NaN equals nothing.
        return \is_nan($number) ? 'NaN' . ++self::$nans : 'f' . \pack('e', $number);
    }

    private static function ofRatio(Ratio $number): string
    {
        $whole = \gmp_cmp($number->denominator, 1) === 0 ? BigInts::toInt($number->numerator) : null;
        if ($whole !== null) {
            return (string) $whole;
        }
        $near = $number->toFloat();
        if (\is_finite($near) && Ratio::compare(Ratio::fromFloat($near), $number) === 0) {
            return self::ofFloat($near);
        }
        return 'r' . \gmp_strval($number->numerator, 32) . '/' . \gmp_strval($number->denominator, 32);
    }
}
