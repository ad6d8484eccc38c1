<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Abort;
use Mochi\Runtime\Handle;
use Mochi\Runtime\Panic;

/** Runs an agent's messages one at a time, in order. */
final class Mailbox extends Handle
{
    /** How many messages it takes or handles before the others get a turn. */
    private const int TURN = 256;

    public ?Supervisor $supervisor = null;

    /** @var (\Closure(): void)|null what its supervisor wants run before its next message */
    public ?\Closure $reset = null;

    /** @var \SplQueue<array{\Closure(): mixed, Future<mixed>|null}> each with the reply that is awaited, if any */
    private readonly \SplQueue $queue;

    /** The task inside one of its messages. */
    private ?Task $handler = null;

    /** Set while something is handling its messages, or is about to. */
    private ?Scheduler $activeIn = null;

    public function __construct(private readonly bool $isSpawned)
    {
        parent::__construct('mailbox');
        $this->queue = new \SplQueue();
    }

    /** @param \Closure(): void $message */
    public function send(\Closure $message): void
    {
        if (!$this->isSpawned) {
            $this->call($message);
            return;
        }
        $scheduler = Scheduler::get();
        $this->post($scheduler, $message, null);
        if (\count($this->queue) % self::TURN === 0) {
            $scheduler->pause();
        }
    }

    /**
     * @template T
     * @param \Closure(): T $message
     * @return T
     */
    public function call(\Closure $message): mixed
    {
        $scheduler = Scheduler::get();
        if ($this->handler === $scheduler->current) {
            return $message();
        }
        if ($this->isSpawned) {
            $scheduler->pause();
        }
        if (!$this->queue->isEmpty() || !$this->activate($scheduler)) {
            $this->post($scheduler, $message, $reply = new Future('future<any>'));
            return $reply->await();
        }
        try {
            return $this->handle($scheduler, $message);
        } finally {
            $this->carryOn($scheduler);
        }
    }

    /** @param \Closure(): void $message */
    public function onClose(\Closure $message): void
    {
        Scheduler::get()->closers[] = fn () => $this->send($message);
    }

    /**
     * @param \Closure(): mixed $message
     * @param Future<mixed>|null $reply
     */
    private function post(Scheduler $scheduler, \Closure $message, ?Future $reply): void
    {
        $this->queue->enqueue([$message, $reply]);
        if ($this->activate($scheduler)) {
            $this->carryOn($scheduler);
        }
    }

    /** Tells whether it was idle. */
    private function activate(Scheduler $scheduler): bool
    {
        if ($this->activeIn === $scheduler) {
            return false;
        }
        $this->activeIn = $scheduler;
        ++$scheduler->activeMailboxes;
        return true;
    }

    /** Leaves the rest of the queue to a task, or goes idle. */
    private function carryOn(Scheduler $scheduler): void
    {
        if (!$this->queue->isEmpty()) {
            $scheduler->enqueue(fn () => $this->takeTurn($scheduler));
            return;
        }
        $this->activeIn = null;
        if (--$scheduler->activeMailboxes === 0) {
            $scheduler->awaitingIdleness->wakeAll();
        }
    }

    private function takeTurn(Scheduler $scheduler): void
    {
        for ($count = 0; $count < self::TURN && !$this->queue->isEmpty(); ++$count) {
            [$message, $reply] = $this->queue->dequeue();
            if ($reply !== null) {
                $reply->settle(fn (): mixed => $this->handle($scheduler, $message));
                $reply->finish();
                continue;
            }
            try {
                $this->handle($scheduler, $message);
            } catch (Panic | Abort $failure) {
                if ($this->supervisor === null || $failure instanceof Abort) {
                    $scheduler->failInBackground($failure);
                }
            }
        }
        $this->carryOn($scheduler);
    }

    /**
     * @template T
     * @param \Closure(): T $message
     * @return T
     */
    private function handle(Scheduler $scheduler, \Closure $message): mixed
    {
        $task = $this->handler = $scheduler->current;
        // The futures that a message starts do not belong to a scope of its sender's.
        $scope = $task->scope;
        $task->scope = null;
        try {
            if (($reset = $this->reset) !== null) {
                $this->reset = null;
                $reset();
            }
            return $message();
        } catch (Panic $failure) {
            $this->supervisor?->restart($this, $failure);
            throw $failure;
        } finally {
            $task->scope = $scope;
            $this->handler = null;
        }
    }
}
