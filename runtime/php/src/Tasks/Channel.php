<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Handle;
use Mochi\Runtime\Panic;

/**
 * A bounded queue between tasks, or a subscription to a stream.
 *
 * @template T
 */
final class Channel extends Handle
{
    private const string FULL = 'the channel is full, and nothing is left to receive from it';

    /** @var \SplQueue<T> */
    private readonly \SplQueue $values;
    private readonly Waiters $receivers;
    private readonly Waiters $senders;

    /** The sender whose value is in a channel without a buffer. */
    private readonly Waiters $offerer;
    private int $received = 0;

    public function __construct(string $type, private readonly int $capacity)
    {
        parent::__construct($type);
        self::checkSize('capacity of a channel', $capacity);
        $this->values = new \SplQueue();
        $this->receivers = new Waiters();
        $this->senders = new Waiters();
        $this->offerer = new Waiters();
    }

    public static function checkSize(string $what, int $size): void
    {
        if ($size < 0) {
            throw new Panic(Panic::OTHER, "the {$what} must not be negative, but is {$size}");
        }
    }

    /** @param T $value */
    public function send(mixed $value): void
    {
        while (!$this->offer($value)) {
            Scheduler::get()->await($this->senders, self::FULL);
        }
        for ($before = $this->received; $this->capacity === 0 && $this->received === $before;) {
            Scheduler::get()->await($this->offerer, self::FULL);
        }
    }

    /**
     * Tells whether there was room.
     *
     * @param T $value
     */
    public function offer(mixed $value): bool
    {
        if (\count($this->values) >= ($this->capacity ?: 1)) {
            return false;
        }
        $this->values->enqueue($value);
        $this->receivers->wakeOne();
        return true;
    }

    /** @return T */
    public function receive(): mixed
    {
        while ($this->values->isEmpty()) {
            Scheduler::get()->await($this->receivers, \str_starts_with($this->type, 'sub')
                ? 'the subscription is empty, and nothing is left to emit to it'
                : 'the channel is empty, and nothing is left to send to it');
        }
        ++$this->received;
        $this->offerer->wakeOne();
        $this->senders->wakeOne();
        return $this->values->dequeue();
    }
}
