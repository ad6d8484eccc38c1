<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The order in which a table's entries were stored, for code that counts them. */
final class Positions
{
    /** @var list<int|string> */
    public array $slots = [];

    /** @var array<int> */
    private array $bySlot = [];

    public function of(int|string $slot): int
    {
        for ($position = \count($this->bySlot); $position < \count($this->slots); ++$position) {
            $this->bySlot[$this->slots[$position]] = $position;
        }
        return $this->bySlot[$slot];
    }
}
