<?php

declare(strict_types=1);

namespace Mochi\Runtime\Tasks;

use Mochi\Runtime\Handle;
use Mochi\Runtime\Panic;

/** Restarts agents whose messages panic. */
final class Supervisor extends Handle
{
    /** @var list<array{Mailbox, \Closure(): void}> each with what resets it */
    private array $children = [];
    private int $restarts = 0;

    public function __construct(private readonly string $strategy, private readonly int $limit)
    {
        parent::__construct('supervisor');
    }

    /** @param \Closure(): void $reset */
    public function watch(Mailbox $child, \Closure $reset): void
    {
        $child->supervisor = $this;
        $this->children[] = [$child, $reset];
    }

    public function restart(Mailbox $failed, Panic $failure): void
    {
        if ($this->restarts++ >= $this->limit) {
            $message = "{$failure->getMessage()}; the supervisor's limit of {$this->limit} restarts is used up";
            Scheduler::get()->failInBackground((new Panic($failure->code(), $message))->isAt($failure));
            return;
        }
        $resetsOthers = $this->strategy === 'one_for_all';
        foreach ($this->children as [$child, $reset]) {
            if ($resetsOthers || $child === $failed) {
                $child->reset = $reset;
                $resetsOthers = $this->strategy !== 'one_for_one';
            }
        }
    }
}
