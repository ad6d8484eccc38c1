<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * The operations on plain arrays, and those on lists that may use their operand up.
 *
 * One that gives a new list first lets go of the old. If the caller has done so too, that frees it,
 * and the array is then changed without a copy.
 */
final class Lists
{
    /** Up to this many are cheaper to take off an array than to leave out of a copy. */
    private const int FEW = 4;

    /** @param array<int, mixed> $items */
    public static function position(array $items, int $index): int
    {
        $length = \count($items);
        if ($index >= $length || $index < -$length) {
            self::outOfRange($index, $length);
        }
        return $index < 0 ? $index + $length : $index;
    }

    public static function outOfRange(int $index, int $length): never
    {
        throw new Panic(Panic::INDEX, "index {$index} is out of range for length {$length}");
    }

    /** Where a slice's bound falls. */
    public static function clamp(int $bound, int $length): int
    {
        return $bound < 0 ? \max($bound + $length, 0) : ($bound < $length ? $bound : $length);
    }

    /**
     * @template T
     * @param array<int, T> $items whose keys count up, though those of a queue do not start at 0
     * @return T
     */
    public static function at(array $items, int $index): mixed
    {
        return $items[self::position($items, $index) + (int) \array_key_last($items) + 1 - \count($items)];
    }

    /**
     * For a parameter that takes a reference, which PHP will not make to the value of an expression.
     *
     * @template T
     * @param array<int, T> $items
     * @return array<int, T>
     */
    public static function &lent(array $items): array
    {
        return $items;
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @param T $item
     * @return Vector<T>
     */
    public static function append(Vector $list, mixed $item): Vector
    {
        $list = clone $list;
        $list->items[] = $item;
        return $list;
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @param T $item
     * @return Vector<T>
     */
    public static function fill(Vector $list, mixed $item, int $count): Vector
    {
        if ($count <= 0) {
            // It stands for a loop that does not run, so its other holders must still share it.
            return $list;
        }
        $added = new Vector($list->type, self::copies($item, $count));
        return $list->items === [] ? $added : self::concat(Moves::take($list), $added);
    }

    /**
     * @template T
     * @param T $item
     * @return list<T>
     */
    public static function copies(mixed $item, int $count): array
    {
        if ($count >= 1 << 30) {
            throw new Halt('out of memory', Failure::OTHER);
        }
        return $count > 0 ? \array_fill(0, $count, $item) : [];
    }

    /**
     * @template T
     * @param list<T> $items
     * @return list<T>
     */
    public static function part(array $items, int $start, int $end): array
    {
        if ($start === 0 && $end >= 0 && \count($items) - $end <= self::FEW) {
            while (\count($items) > $end) {
                \array_pop($items);
            }
            return $items;
        }
        $start = $start >= 0 ? $start : self::clamp($start, \count($items));
        $end = $end >= 0 ? $end : self::clamp($end, \count($items));
        return $end > $start ? \array_slice($items, $start, $end - $start) : [];
    }

    /**
     * @template T
     * @param list<T> $items
     * @param T $item
     * @return list<T>
     */
    public static function with(array $items, mixed $item): array
    {
        $items[] = $item;
        return $items;
    }

    /**
     * @template T
     * @param list<T> $items
     * @param list<T> $more
     * @return list<T>
     */
    public static function joined(array $items, array $more): array
    {
        if (\count($more) * self::FEW > \count($items)) {
            return \array_merge($items, $more);
        }
        foreach ($more as $item) {
            $items[] = $item;
        }
        return $items;
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @param Vector<T> $more
     * @return Vector<T>
     */
    public static function concat(Vector $list, Vector $more): Vector
    {
        return new Vector($list->type, self::joined(Moves::take($list)->items, $more->items));
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @return Vector<T>
     */
    public static function slice(Vector $list, int $start, int $end): Vector
    {
        return new Vector($list->type, self::part(Moves::take($list)->items, $start, $end));
    }
}
