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
     * What it leaves has the type that a property may ask for, and is never read.
     *
     * @template T
     * @param T $place
     * @return T
     */
    public static function take(mixed &$place): mixed
    {
        $value = $place;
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

    /**
     * @template T
     * @param T $place
     * @return T
     */
    public static function guarded(mixed &$place): mixed
    {
        return self::$guards > 0 || Program::$tasks !== null ? $place : self::take($place);
    }

    public static function takeField(Record $record, string $name): mixed
    {
        return self::take($record->$name);
    }

    public static function guardedField(Record $record, string $name): mixed
    {
        return self::guarded($record->$name);
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @return T
     */
    public static function takeElement(Vector $list, int $index): mixed
    {
        $position = isset($list->items[$index]) ? $index : Lists::position($list->items, $index);
        return self::take($list->items[$position]);
    }

    /**
     * @template T
     * @param Vector<T> $list
     * @return T
     */
    public static function guardedElement(Vector $list, int $index): mixed
    {
        return self::$guards > 0 || Program::$tasks !== null ? $list->at($index) : self::takeElement($list, $index);
    }

    /**
     * @template V
     * @param Map<mixed, V> $map
     * @return V|null
     */
    public static function takeEntry(Map $map, int|string $slot): mixed
    {
        return isset($map->items[$slot]) ? self::take($map->items[$slot]) : null;
    }

    /**
     * @template V
     * @param Map<mixed, V> $map
     * @return V|null
     */
    public static function guardedEntry(Map $map, int|string $slot): mixed
    {
        return self::$guards > 0 || Program::$tasks !== null ? $map->items[$slot] ?? null : self::takeEntry($map, $slot);
    }
}
