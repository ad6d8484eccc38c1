<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * A set or a map. Its array goes by slots: an int or a string key itself, or else `Keys::of` it.
 *
 * @template K
 * @template V
 */
abstract class Table
{
    /** Generated code adds entries without a word, so this catches up when it is asked. */
    private ?Positions $positions = null;

    /** @param array<V> $items */
    final public function __construct(public string $type, public array $items)
    {
    }

    public function __clone()
    {
        $this->positions = null;
    }

    /** @return K */
    abstract public function keyIn(int|string $slot): mixed;

    /** @param K $key */
    public function slot(mixed $key): int|string
    {
        return (\is_int($key) || \is_string($key)) && Type::of($this->type)->hasPlainKeys ? $key : Keys::of($key);
    }

    /** @param K $key */
    public function has(mixed $key): bool
    {
        return \array_key_exists($this->slot($key), $this->items);
    }

    /** @param K $key */
    public function remove(mixed $key): bool
    {
        $slot = $this->slot($key);
        if (!\array_key_exists($slot, $this->items)) {
            return false;
        }
        $this->forget($slot);
        return true;
    }

    public function slotAt(int $position): int|string
    {
        return $this->positions?->slots[$position] ?? $this->positions()->slots[$position];
    }

    /** @param K $key */
    public function position(mixed $key): int
    {
        $slot = $this->slot($key);
        return \array_key_exists($slot, $this->items) ? $this->positions()->of($slot) : -1;
    }

    /**
     * @param K $key
     * @return K
     */
    protected function stored(mixed $key): mixed
    {
        // Of the two zeros, which are one key.
        return $key === 0.0 && Type::of($this->type)->parts[0] === 'float' ? 0.0 : Keys::snapshot($key);
    }

    protected function forget(int|string $slot): void
    {
        unset($this->items[$slot]);
        $this->positions = null;
    }

    /** @return list<int|string> the slots of the latest entries, in their order */
    protected function latest(int $count): array
    {
        if ($count * 4 > \count($this->items)) {
            return \array_slice(\array_keys($this->items), \count($this->items) - $count);
        }
        $slots = [];
        for (\end($this->items); $count > 0; --$count, \prev($this->items)) {
            $slots[] = \key($this->items) ?? 0;
        }
        return \array_reverse($slots);
    }

    /** @return list<int|string> */
    protected function earliest(int $count): array
    {
        return \array_keys($count < \count($this->items) ? \array_slice($this->items, 0, $count, true) : $this->items);
    }

    private function positions(): Positions
    {
        $positions = $this->positions ??= new Positions();
        $missing = \count($this->items) - \count($positions->slots);
        foreach ($missing > 0 ? $this->latest($missing) : [] as $slot) {
            $positions->slots[] = $slot;
        }
        return $positions;
    }
}
