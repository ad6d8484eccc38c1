<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Abort;
use Mochi\Runtime\Concurrency;
use Mochi\Runtime\Console;
use Mochi\Runtime\Failure;
use Mochi\Runtime\Halt;
use Mochi\Runtime\Panic;
use Mochi\Runtime\Program;

/** Tasks take turns on fibers. They run while the program's own line waits. */
final class Scheduler implements Concurrency
{
    private const string NEVER_DONE = 'this waits for a task that can never finish';
    private const int TURNS_BETWEEN_POLLS = 64;
    private const int SPARE_FIBERS = 32;

    public Task $current;

    /** How many mailboxes have messages. */
    public int $activeMailboxes = 0;
    public readonly Waiters $awaitingIdleness;

    /** @var list<\Closure(): void> */
    public array $closers = [];

    /** @var array<int, Failure> by future */
    public array $unawaited = [];

    private readonly Task $own;
    private readonly Alarms $alarms;

    /** @var \SplQueue<Task> */
    private readonly \SplQueue $ready;

    /** @var array<int, Task> those that wait on a channel, which a deadlock is blamed on */
    private array $exchanging = [];

    /** @var list<\Fiber<mixed, mixed, mixed, mixed>> */
    private array $spare = [];
    private int $waits = 0;
    private int $turns = 0;

    /** The first panic that no caller waited for, in the running test or call of a library. */
    private ?Failure $stray = null;

    private function __construct()
    {
        $this->current = $this->own = new Task($this);
        $this->awaitingIdleness = new Waiters();
        $this->alarms = new Alarms();
        $this->ready = new \SplQueue();
    }

    public static function get(): self
    {
        return Program::$tasks instanceof self ? Program::$tasks : Program::$tasks = new self();
    }

    public static function sleep(int $nanos): void
    {
        $scheduler = self::get();
        $scheduler->pause();
        $deadline = (int) \hrtime(true) + \min($nanos, 1 << 62);
        while (\hrtime(true) < $deadline) {
            $scheduler->awaitAlarm($deadline);
        }
    }

    /** @param \Closure(): void $body */
    public function enqueue(\Closure $body): Task
    {
        $this->ready->enqueue($task = new Task($this, $body));
        return $task;
    }

    /** Until it ends or next waits. */
    public function run(Task $task): void
    {
        $outer = $this->current;
        $this->current = $task;
        try {
            $fiber = $task->fiber ??= \array_pop($this->spare) ?? new \Fiber($this->work(...));
            $fiber->isStarted() ? $fiber->resume() : self::start($fiber);
        } finally {
            $this->current = $outer;
        }
    }

    /** Tells whether it will go on. The tasks of a test that was given up never do. */
    public function wake(Task $task): bool
    {
        if ($task->wait === 0 || Program::$tasks !== $this) {
            return false;
        }
        unset($this->exchanging[$task->wait]);
        $task->wait = 0;
        if ($task !== $this->own) {
            $this->ready->enqueue($task);
        }
        return true;
    }

    /** @param string|null $never for a wait on a channel, what to say if it cannot end */
    public function await(Waiters $waiters, ?string $never = null, bool $canBeCancelled = true): void
    {
        $task = $this->startWait($canBeCancelled);
        $waiters->add($task);
        if ($never !== null) {
            $this->exchanging[$task->wait] = $task;
        }
        $this->suspend($task, $never ?? self::NEVER_DONE);
    }

    /** @param resource|null $socket one that ends the wait sooner */
    public function awaitAlarm(int $deadline, $socket = null, bool $writes = false): void
    {
        $task = $this->startWait(true);
        $this->alarms->add($task, $deadline, $socket, $writes);
        $this->suspend($task, self::NEVER_DONE);
    }

    /** Gives each task that is ready a turn. */
    public function pause(): void
    {
        if ($this->current === $this->own) {
            $this->alarms->ring();
            for ($count = \count($this->ready); $count > 0; --$count) {
                $this->runNext();
            }
            $this->obeyStray();
        } elseif (!$this->ready->isEmpty() || $this->own->wait === 0 || $this->alarms->areSet()) {
            $this->ready->enqueue($this->current);
            \Fiber::suspend();
        }
    }

    /**
     * For a panic that no caller waits for. It ends a program. A test or a library's call fails
     * with it at its next wait, and the tasks are left whole for the next one.
     */
    public function failInBackground(Failure $failure): void
    {
        if (Program::$exitIsRefused === null) {
            Program::end($failure);
        }
        $this->stray ??= $failure;
        $this->wake($this->own);
    }

    #[\Override]
    public function settle(): void
    {
        while ($this->activeMailboxes > 0) {
            $this->await($this->awaitingIdleness, canBeCancelled: false);
        }
        try {
            $this->obeyStray();
        } finally {
            $this->stray = null;
        }
    }

    #[\Override]
    public function close(): void
    {
        $this->settle();
        $this->pause();
        $this->settle();
        for ($at = 0; $at < \count($this->closers); ++$at) {
            $this->closers[$at]();
            $this->settle();
        }
    }

    #[\Override]
    public function reportUnawaited(): bool
    {
        [$failures, $this->unawaited] = [$this->unawaited, []];
        \array_walk($failures, static fn (Failure $failure) => Console::report($failure->describe()));
        return $failures !== [];
    }

    /** @param \Fiber<mixed, mixed, mixed, mixed> $fiber */
    private static function start(\Fiber $fiber): void
    {
        try {
            $fiber->start();
        } catch (\Exception $error) {
            throw $fiber->isStarted() ? $error : new Halt("too many tasks are waiting: {$error->getMessage()}", Failure::OTHER);
        }
    }

    /** A fiber is dear to make, so it goes on to serve other tasks. */
    private function work(): void
    {
        while (true) {
            [$body, $this->current->body] = [$this->current->body, null];
            if ($body !== null) {
                $body();
            }
            $body = null;
            if (\count($this->spare) >= self::SPARE_FIBERS || $this->current->fiber === null) {
                return;
            }
            $this->spare[] = $this->current->fiber;
            \Fiber::suspend();
        }
    }

    private function obeyStray(): void
    {
        if ($this->stray !== null && $this->current === $this->own) {
            throw $this->stray;
        }
    }

    private function startWait(bool $canBeCancelled): Task
    {
        if ($canBeCancelled) {
            $this->obeyStray();
        }
        if ($canBeCancelled && $this->current->isCancelled) {
            throw new Abort('the task was cancelled', true);
        }
        $this->current->wait = ++$this->waits;
        return $this->current;
    }

    private function suspend(Task $task, string $never): void
    {
        if ($task === $this->own) {
            $this->runOthers();
        } else {
            \Fiber::suspend();
        }
        if ($task->isStuck) {
            $task->isStuck = false;
            throw new Panic(Panic::OTHER, "deadlock: {$never}");
        }
    }

    private function runOthers(): void
    {
        while ($this->own->wait !== 0) {
            if ($this->runNext() || $this->own->wait === 0 || $this->alarms->awaitFirst()) {
                continue;
            }
            $blamed = $this->exchanging[$this->own->wait] ?? (\reset($this->exchanging) ?: $this->own);
            $blamed->isStuck = true;
            $this->wake($blamed);
        }
    }

    private function runNext(): bool
    {
        $this->alarms->ring(++$this->turns % self::TURNS_BETWEEN_POLLS === 0);
        if ($this->ready->isEmpty()) {
            return false;
        }
        $this->run($this->ready->dequeue());
        return true;
    }
}
