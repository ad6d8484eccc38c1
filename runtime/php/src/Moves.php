<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Takes a value out of a place that is about to be assigned, so that it has one holder fewer. */
final class Moves
{
    /** How many `try` blocks, tests and calls from PHP are running. Each might see an empty place. */
    public static int $guards = 0;

    /** @var Vector<never>|null */
    private static ?Vector $noList = null;

    /** @var Set<never>|null */
    private static ?Set $noSet = null;

    /**
     * What it leaves has the type that a property may ask for, and is never read. A `guarded` place
     * is left as it is while anything else might see it.
     *
     * @template T
     * @param T $place
     * @return T
     */
    public static function take(mixed &$place, bool $guarded = false): mixed
    {
        $value = $place;
        if ($guarded && (self::$guards > 0 || Program::$tasks !== null)) {
            return $value;
        }
        if ($value instanceof Vector) {
            $place = self::$noList ??= new Vector('list<any>', []);
        } elseif (\is_array($value)) {
            $place = [];
        } elseif (\is_string($value)) {
            $place = '';
        } elseif ($value instanceof Set) {
            $place = self::$noSet ??= new Set('set<any>', []);
        }
        return $value;
    }

    public static function takeField(Record $record, string $name, bool $guarded = false): mixed
    {
        return self::take($record->$name, $guarded);
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @return T
     */
    public static function takeElement(Vector $list, int $index, bool $guarded = false): mixed
    {
        $position = isset($list->items[$index]) ? $index : Lists::position($list->items, $index);
        return self::take($list->items[$position], $guarded);
    }

    /**
     * @template V
     * @param Map<mixed, V> $map
     * @return V|null
     */
    public static function takeEntry(Map $map, int|string $slot, bool $guarded = false): mixed
    {
        return isset($map->items[$slot]) ? self::take($map->items[$slot], $guarded) : null;
    }
}
