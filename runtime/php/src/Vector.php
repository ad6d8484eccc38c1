<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * A list. Its holders share this object, and PHP copies the array when two objects have it.
 *
 * @template T
 */
final class Vector
{
    /**
     * @param string $type as `Type` reads it
     * @param list<T> $items
     */
    public function __construct(public string $type, public array $items)
    {
    }

    /** @return T */
    public function at(int $index): mixed
    {
        return $this->items[Lists::position($this->items, $index)];
    }

    /** @param T $item */
    public function put(int $index, mixed $item): void
    {
        $position = Lists::position($this->items, $index);
        $this->items[$position] = $item;
    }
}
