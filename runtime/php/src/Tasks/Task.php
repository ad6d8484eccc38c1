<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

/** A line of execution: the program's own, or one with a fiber. */
final class Task
{
    /** @var \Fiber<mixed, mixed, mixed, mixed>|null */
    public ?\Fiber $fiber = null;
    public ?Scope $scope = null;
    public bool $isCancelled = false;

    /** It was woken because nothing else could ever run. */
    public bool $isStuck = false;

    /** Which wait it is in, or 0. A queue may still have an earlier one. */
    public int $wait = 0;

    /** @param (\Closure(): void)|null $body null for the program's own */
    public function __construct(public readonly Scheduler $scheduler, public ?\Closure $body = null)
    {
    }
}
