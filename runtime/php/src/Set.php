<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * Each member is the value of its own slot.
 *
 * @template T
 * @extends Table<T, T>
 */
final class Set extends Table
{
    /**
     * @template M
     * @param list<M> $members
     * @return self<M>
     */
    public static function of(string $type, array $members): self
    {
        $set = new self($type, []);
        foreach ($members as $member) {
            $set->items[$set->slot($member)] ??= $set->stored($member);
        }
        return $set;
    }

    /**
     * As `Lists::append` does, it copies the array only if the old set is still held.
     *
     * @template M
     * @param self<M> $set
     * @param M $member
     * @return self<M>
     */
    public static function add(self $set, mixed $member): self
    {
        $set = clone $set;
        $set->items[$set->slot($member)] ??= $set->stored($member);
        return $set;
    }

    #[\Override]
    public function keyIn(int|string $slot): mixed
    {
        return $this->items[$slot];
    }

    /** @return Vector<T> */
    public function items(int $count = \PHP_INT_MAX): Vector
    {
        $member = Type::of($this->type)->part(0);
        $members = \array_values($count < \count($this->items) ? \array_slice($this->items, 0, $count) : $this->items);
        return new Vector("list<{$member->text}>", $member->changes ? \array_map(Keys::snapshot(...), $members) : $members);
    }
}
