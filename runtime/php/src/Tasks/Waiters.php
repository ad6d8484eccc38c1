<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

/** The tasks that wait for one thing, from the first to have come. */
final class Waiters
{
    /** @var \SplQueue<array{Task, int}>|null */
    private ?\SplQueue $queue = null;

    public function add(Task $task): void
    {
        ($this->queue ??= new \SplQueue())->enqueue([$task, $task->wait]);
    }

    /** Tells whether there was one. */
    public function wakeOne(): bool
    {
        while ($this->queue !== null && !$this->queue->isEmpty()) {
            [$task, $wait] = $this->queue->dequeue();
            if ($task->wait === $wait && $task->scheduler->wake($task)) {
                return true;
            }
        }
        return false;
    }

    public function wakeAll(): void
    {
        while ($this->wakeOne()) {
            continue;
        }
    }
}
