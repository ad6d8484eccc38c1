<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Abort;
use Mochi\Runtime\Handle;
use Mochi\Runtime\Panic;

/** @template T */
final class Future extends Handle
{
    private static int $count = 0;

    private bool $isDone = false;

    /** @var T */
    private mixed $result;
    private Panic|Abort|null $failure = null;
    private readonly Waiters $waiters;

    /** Its key among the failures that nothing has awaited. */
    private int $number = 0;

    public function __construct(string $type)
    {
        parent::__construct($type);
        $this->waiters = new Waiters();
    }

    /**
     * The task runs at once, until it first waits.
     *
     * @template R
     * @param \Closure(): R $body
     * @return self<R>
     */
    public static function start(string $type, \Closure $body): self
    {
        $scheduler = Scheduler::get();
        $future = new self($type);
        $task = new Task($scheduler, static fn () => $future->work($scheduler, $body));
        $scheduler->current->scope?->adopt($task);
        $scheduler->run($task);
        return $future;
    }

    /** @return T */
    public function await(): mixed
    {
        while (!$this->isDone) {
            Scheduler::get()->await($this->waiters);
        }
        if ($this->failure !== null) {
            unset(Scheduler::get()->unawaited[$this->number]);
            throw $this->failure;
        }
        return $this->result;
    }

    /** @param \Closure(): T $body */
    public function settle(\Closure $body): Panic|Abort|null
    {
        try {
            $this->result = $body();
        } catch (Panic | Abort $failure) {
            $this->failure = $failure;
        }
        return $this->failure;
    }

    public function finish(): void
    {
        $this->isDone = true;
        $this->waiters->wakeAll();
    }

    /** @param \Closure(): T $body */
    private function work(Scheduler $scheduler, \Closure $body): void
    {
        $task = $scheduler->current;
        $failure = $this->settle($body);
        if ($task->scope !== null) {
            $task->scope->release($task, $failure);
        } elseif ($failure !== null && !($failure instanceof Abort && $failure->isCancellation)) {
            $scheduler->unawaited[$this->number = ++self::$count] = $failure;
        }
        $this->finish();
    }
}
