<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Abort;
use Mochi\Runtime\Panic;

/** Waits for the tasks that start inside it. The first panic cancels the rest. */
final class Scope
{
    /** @var array<int, Task> */
    private array $tasks = [];
    private Panic|Abort|null $failure = null;

    private function __construct(private readonly Waiters $owner)
    {
    }

    /** @param \Closure(): void $body */
    public static function run(\Closure $body): void
    {
        $scheduler = Scheduler::get();
        $task = $scheduler->current;
        $outer = $task->scope;
        $scope = $task->scope = new self(new Waiters());
        try {
            $body();
            while ($scope->tasks !== []) {
                $scheduler->await($scope->owner);
            }
        } catch (Panic | Abort $failure) {
            $scope->fail($failure);
        } finally {
            $task->scope = $outer;
        }
        while ($scope->tasks !== []) {
            $scheduler->await($scope->owner, canBeCancelled: false);
        }
        if ($scope->failure !== null) {
            throw $scope->failure;
        }
    }

    public function adopt(Task $task): void
    {
        $this->tasks[\spl_object_id($task)] = $task;
        $task->scope = $this;
        $task->isCancelled = $this->failure !== null;
    }

    public function release(Task $task, Panic|Abort|null $failure): void
    {
        unset($this->tasks[\spl_object_id($task)]);
        if ($failure !== null) {
            $this->fail($failure);
        }
        if ($this->tasks === []) {
            $this->owner->wakeAll();
        }
    }

    private function fail(Panic|Abort $failure): void
    {
        if ($this->failure !== null) {
            return;
        }
        $this->failure = $failure;
        foreach ($this->tasks as $task) {
            $task->isCancelled = true;
            $task->scheduler->wake($task);
        }
    }
}
