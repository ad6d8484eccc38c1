<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Comparing\Module as Comparing;

/** Equality and order. What values of one type do not need is left to the standard library. */
final class Values
{
    public static function equal(mixed $left, mixed $right, int $depth = 0): bool
    {
        if (!\is_object($left) && !\is_object($right)) {
            return $left === $right || (\is_float($left) !== \is_float($right) && Comparing::equal($left, $right));
        }
        if (++$depth > Stack::LIMIT) {
            Stack::overflow();
        }
        if ($left instanceof Vector && $right instanceof Vector) {
            if ($left->type === $right->type && ($left->type === 'list<int>' || $left->type === 'list<string>')) {
                return $left->items === $right->items;
            }
            if (\count($left->items) !== \count($right->items)) {
                return false;
            }
            foreach ($left->items as $position => $item) {
                if (!self::equal($item, $right->items[$position], $depth)) {
                    return false;
                }
            }
            return true;
        }
        if ($left instanceof Record && $right instanceof $left) {
            $type = Type::of($left::class);
            foreach ($type->isAgent ? [] : $type->properties as $property) {
                if (!self::equal($left->$property, $right->$property, $depth)) {
                    return false;
                }
            }
            return !$type->isAgent || $left === $right;
        }
        if ($left instanceof Map && $right instanceof Map && $left->type === $right->type) {
            foreach (\count($left->items) === \count($right->items) ? $left->items : [] as $slot => $item) {
                if (!\array_key_exists($slot, $right->items) || !self::equal($item, $right->items[$slot], $depth)) {
                    return false;
                }
            }
            return \count($left->items) === \count($right->items);
        }
        return Comparing::equal($left, $right);
    }

    /** Negative, zero or positive. */
    public static function compare(mixed $left, mixed $right, int $depth = 0): int
    {
        if (\is_int($left) && \is_int($right)) {
            return $left <=> $right;
        }
        if (\is_float($left) && \is_float($right) && !\is_nan($left) && !\is_nan($right)) {
            return $left <=> $right;
        }
        if (\is_string($left) && \is_string($right)) {
            return \strcmp($left, $right);
        }
        if (++$depth > Stack::LIMIT) {
            Stack::overflow();
        }
        if ($left instanceof Vector && $right instanceof Vector) {
            $shorter = \min(\count($left->items), \count($right->items));
            for ($at = 0; $at < $shorter; ++$at) {
                if (($order = self::compare($left->items[$at], $right->items[$at], $depth)) !== 0) {
                    return $order;
                }
            }
            return \count($left->items) <=> \count($right->items);
        }
        if ($left instanceof Record && $right instanceof $left) {
            $type = Type::of($left::class);
            foreach ($type->isAgent ? [] : $type->properties as $property) {
                if (($order = self::compare($left->$property, $right->$property, $depth)) !== 0) {
                    return $order;
                }
            }
            return 0;
        }
        // The standard library compares these two with `<`, which comes here.
        if ($left instanceof Ratio && $right instanceof Ratio) {
            return Ratio::compare($left, $right);
        }
        return Comparing::compare($left, $right);
    }

    /** For `<` and its like on `any`, none of which holds of NaN. */
    public static function order(mixed $left, mixed $right): int|float
    {
        $hasNan = (\is_float($left) && \is_nan($left)) || (\is_float($right) && \is_nan($right));
        return $hasNan ? \NAN : self::compare($left, $right);
    }

    /**
     * Stably, each with its own key.
     *
     * @template T
     * @param array<T> $values
     * @param string $type that of a list of them
     * @return array<T>
     */
    public static function sorted(array $values, string $type, bool $descends = false): array
    {
        if ($type === 'list<int>' || $type === 'list<string>' || ($type === 'list<float>' && !\array_any($values, static fn (mixed $it): bool => \is_float($it) && \is_nan($it)))) {
            $flags = $type === 'list<string>' ? \SORT_STRING : \SORT_REGULAR;
            if ($descends) {
                \arsort($values, $flags);
            } else {
                \asort($values, $flags);
            }
        } elseif ($descends) {
            \uasort($values, static fn (mixed $left, mixed $right): int => self::compare($right, $left));
        } else {
            \uasort($values, self::compare(...));
        }
        return $values;
    }
}
