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

    /** @param T $item */
    public function push(mixed $item): void
    {
        $this->items[] = $item;
    }

    public function truncate(int $length): void
    {
        while (\count($this->items) > $length) {
            \array_pop($this->items);
        }
    }

    /** @param T $item */
    public function find(mixed $item): int
    {
        if (\is_string($item) || (!\is_object($item) && $this->type !== 'list<any>')) {
            $found = \array_search($item, $this->items, true);
            return $found === false ? -1 : $found;
        }
        foreach ($this->items as $position => $each) {
            if (Values::equal($each, $item)) {
                return $position;
            }
        }
        return -1;
    }

    /** @return self<T> */
    public function reverse(): self
    {
        return new self($this->type, \array_reverse($this->items));
    }

    /** @return self<T> */
    public function sort(): self
    {
        return new self($this->type, \array_values(Values::sorted($this->items, $this->type)));
    }

    /**
     * Of a list of positions in the keys.
     *
     * @param self<mixed> $keys
     * @return self<array-key>
     */
    public function order(self $keys, bool $descends): self
    {
        $keyed = [];
        foreach ($this->items as $position) {
            $keyed[(int) $position] = $keys->items[(int) $position];
        }
        return new self('list<int>', \array_keys(Values::sorted($keyed, $keys->type, $descends)));
    }
}
