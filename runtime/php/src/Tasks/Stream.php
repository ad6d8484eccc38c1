<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Handle;

/**
 * Gives each value to every subscriber that something still holds.
 *
 * @template T
 */
final class Stream extends Handle
{
    /** @var \WeakMap<Channel<T>, true> */
    private \WeakMap $subscribers;

    /** @var \SplQueue<T> */
    private readonly \SplQueue $recent;

    public function __construct(string $type, int $buffer, private readonly int $replay)
    {
        parent::__construct($type);
        Channel::checkSize('buffer of a stream', $buffer);
        Channel::checkSize('replay of a stream', $replay);
        $this->subscribers = new \WeakMap();
        $this->recent = new \SplQueue();
    }

    /** @param T $value */
    public function emit(mixed $value): void
    {
        foreach ($this->subscribers as $subscriber => $_) {
            $subscriber->offer($value);
        }
        $this->recent->enqueue($value);
        if (\count($this->recent) > $this->replay) {
            $this->recent->dequeue();
        }
    }

    /** @return Channel<T> */
    public function subscribe(int $limit): Channel
    {
        $subscriber = new Channel('sub' . (string) \strstr($this->type, '<'), $limit > 0 ? $limit : \PHP_INT_MAX);
        foreach ($this->recent as $value) {
            $subscriber->offer($value);
        }
        $this->subscribers[$subscriber] = true;
        return $subscriber;
    }
}
