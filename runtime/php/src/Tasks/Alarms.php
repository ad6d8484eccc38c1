<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Console;

/** The tasks that wait for a time, or for a socket. */
final class Alarms
{
    private const int LONGEST_NAP = 60_000_000_000;

    /** @var \SplMinHeap<array{int, int, Task}> each deadline, with the wait that it is for */
    private readonly \SplMinHeap $sleepers;

    /** @var array<int, array{Task, int, resource, bool}> by wait */
    private array $watchers = [];

    public function __construct()
    {
        $this->sleepers = new \SplMinHeap();
    }

    /** @param resource|null $socket */
    public function add(Task $task, int $deadline, $socket, bool $writes): void
    {
        if ($socket === null) {
            $this->sleepers->insert([$deadline, $task->wait, $task]);
        } else {
            $this->watchers[$task->wait] = [$task, $deadline, $socket, $writes];
        }
    }

    public function areSet(): bool
    {
        return $this->nextDeadline() !== null || $this->watchers !== [];
    }

    /** Wakes those whose time has come. */
    public function ring(bool $watchersToo = false): void
    {
        while (($deadline = $this->nextDeadline()) !== null && $deadline <= \hrtime(true)) {
            $task = $this->sleepers->extract()[2];
            $task->scheduler->wake($task);
        }
        if ($watchersToo && $this->watchers !== []) {
            $this->poll(0);
        }
    }

    /** Tells whether there was anything to wait for. */
    public function awaitFirst(): bool
    {
        if (!$this->areSet()) {
            return false;
        }
        Console::flush();
        $this->poll($this->nextDeadline() ?? \PHP_INT_MAX);
        return true;
    }

    private function nextDeadline(): ?int
    {
        while (!$this->sleepers->isEmpty()) {
            [$deadline, $wait, $task] = $this->sleepers->top();
            if ($task->wait === $wait) {
                return $deadline;
            }
            $this->sleepers->extract();
        }
        return null;
    }

    private function poll(int $until): void
    {
        $reading = $writing = $none = [];
        foreach ($this->watchers as $wait => [$task, $deadline, $socket, $writes]) {
            if ($task->wait !== $wait || !\is_resource($socket)) {
                unset($this->watchers[$wait]);
                if ($task->wait === $wait) {
                    $task->scheduler->wake($task);
                }
                $until = 0;
                continue;
            }
            if ($writes) {
                $writing[$wait] = $socket;
            } else {
                $reading[$wait] = $socket;
            }
            $until = \min($until, $deadline);
        }
        $micros = \max(\intdiv(\min($until - (int) \hrtime(true), self::LONGEST_NAP) + 999, 1000), 0);
        if ($this->watchers === []) {
            \usleep($micros);
            return;
        }
        // Past the most files that it can watch, it fails, and then every task looks for itself.
        if (@\stream_select($reading, $writing, $none, \intdiv($micros, 1_000_000), $micros % 1_000_000) === false) {
            \usleep(\min($micros, 1000));
        }
        $now = \hrtime(true);
        foreach ($this->watchers as $wait => [$task, $deadline]) {
            if (isset($reading[$wait]) || isset($writing[$wait]) || $deadline <= $now) {
                unset($this->watchers[$wait]);
                $task->scheduler->wake($task);
            }
        }
    }
}
