<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * A `map`, which is walked by ascending key, or an `omap`.
 *
 * @template K
 * @template V
 * @extends Table<K, V>
 */
final class Map extends Table
{
    /** @var array<K> by slot, unless the keys are ints or strings */
    private array $keys = [];

    /** @var list<int|string> the slots by ascending key, of the entries that it had when last walked */
    private array $ascending = [];

    /**
     * @param list<mixed> $parts keys and values in turn
     * @return self<mixed, mixed>
     */
    public static function of(string $type, array $parts): self
    {
        $map = new self($type, []);
        for ($at = 0; $at < \count($parts); $at += 2) {
            $map->put($parts[$at], $parts[$at + 1]);
        }
        return $map;
    }

    /**
     * @param K $key
     * @param V $value
     */
    public function put(mixed $key, mixed $value): void
    {
        if ((\is_int($key) || \is_string($key)) && Type::of($this->type)->hasPlainKeys) {
            $this->items[$key] = $value;
            return;
        }
        $slot = Keys::of($key);
        $this->keys[$slot] ??= $this->stored($key);
        $this->items[$slot] = $value;
    }

    #[\Override]
    public function keyIn(int|string $slot): mixed
    {
        if ($this->keys !== []) {
            return $this->keys[$slot];
        }
        return \is_int($slot) && Type::of($this->type)->part(0)->kind === Type::STRING ? (string) $slot : $slot;
    }

    /** @return Vector<K> */
    public function keys(int $count = \PHP_INT_MAX): Vector
    {
        $type = Type::of($this->type)->part(0);
        $keys = $this->walked($count);
        if ($type->kind === Type::STRING) {
            foreach ($keys as $at => $key) {
                if (\is_int($key)) {
                    $keys[$at] = (string) $key;
                }
            }
        } elseif ($type->kind !== Type::INT) {
            $keys = \array_map(fn (int|string $slot): mixed => Keys::snapshot($this->keys[$slot]), $keys);
        }
        return new Vector("list<{$type->text}>", $keys);
    }

    /** @return Vector<V> */
    public function values(int $count = \PHP_INT_MAX): Vector
    {
        $values = [];
        foreach ($this->walked($count) as $slot) {
            $values[] = $this->items[$slot];
        }
        return new Vector('list<' . Type::of($this->type)->part(1)->text . '>', $values);
    }

    #[\Override]
    protected function forget(int|string $slot): void
    {
        if ($this->ascending !== []) {
            $this->catchUp();
            $position = $this->rank($slot);
            \array_splice($this->ascending, ($this->ascending[$position] ?? null) === $slot ? $position : $this->search($slot), 1);
        }
        unset($this->keys[$slot]);
        parent::forget($slot);
    }

    /** @return list<int|string> */
    private function walked(int $count): array
    {
        if (Type::of($this->type)->kind === Type::OMAP) {
            return \array_keys($count < \count($this->items) ? \array_slice($this->items, 0, $count, true) : $this->items);
        }
        $this->catchUp();
        return $count < \count($this->ascending) ? \array_slice($this->ascending, 0, $count) : $this->ascending;
    }

    /** A few new entries are put in their places, and many are sorted with the rest. */
    private function catchUp(): void
    {
        $missing = \count($this->items) - \count($this->ascending);
        if ($missing === 0) {
            return;
        }
        if ($missing <= 16 && \count($this->ascending) > 64) {
            foreach ($this->latest($missing) as $slot) {
                $position = $this->rank($slot);
                if ($position === \count($this->ascending)) {
                    $this->ascending[] = $slot;
                } else {
                    \array_splice($this->ascending, $position, 0, [$slot]);
                }
            }
            return;
        }
        $key = Type::of($this->type)->part(0);
        if ($this->keys === []) {
            $this->ascending = \array_keys($this->items);
            \sort($this->ascending, $key->kind === Type::STRING ? \SORT_STRING : \SORT_REGULAR);
        } else {
            $this->ascending = \array_keys(Values::sorted($this->keys, "list<{$key->text}>"));
        }
    }

    /** How many of the sorted keys come before that of the slot. */
    private function rank(int|string $slot): int
    {
        $key = $this->keyIn($slot);
        for ($low = 0, $high = \count($this->ascending); $low < $high;) {
            $middle = ($low + $high) >> 1;
            if (Values::compare($this->keyIn($this->ascending[$middle]), $key) < 0) {
                $low = $middle + 1;
            } else {
                $high = $middle;
            }
        }
        return $low;
    }

    /** For a key that is not ordered apart from the others, or a numeral that PHP has made an int. */
    private function search(int|string $slot): int
    {
        return (int) \array_search(\array_key_first([$slot => true]), $this->ascending, true);
    }
}
