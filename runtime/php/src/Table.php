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
    /**
     * The order in which the entries were stored, for code that counts them. Generated code adds
     * entries without a word, so these catch up when they are asked.
     *
     * @var list<int|string>
     */
    private array $slots = [];

    /** @var array<int> by slot */
    private array $positions = [];

    /** @param array<V> $items */
    final public function __construct(public string $type, public array $items)
    {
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
        if (!isset($this->slots[$position])) {
            \array_push($this->slots, ...$this->latest(\count($this->items) - \count($this->slots)));
        }
        return $this->slots[$position];
    }

    /** @param K $key */
    public function position(mixed $key): int
    {
        if (!$this->has($key)) {
            return -1;
        }
        for ($position = \count($this->positions); $position < \count($this->items); ++$position) {
            $this->positions[$this->slotAt($position)] = $position;
        }
        return $this->positions[$this->slot($key)];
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
        $this->slots = $this->positions = [];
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
}
