<?php

declare(strict_types=1);

final class Sets
{
    public int $groups;
    private array $parent;
    private array $weight;

    public function __construct(int $size)
    {
        $this->parent = range(0, $size - 1);
        $this->weight = array_fill(0, $size, 1);
        $this->groups = $size;
    }

    public function unite(int $a, int $b): void
    {
        $large = $this->root($a);
        $small = $this->root($b);
        if ($large === $small) return;
        if ($this->weight[$large] < $this->weight[$small]) [$large, $small] = [$small, $large];
        $this->parent[$small] = $large;
        $this->weight[$large] += $this->weight[$small];
        $this->groups--;
    }

    private function root(int $at): int
    {
        while ($this->parent[$at] !== $at) $at = $this->parent[$at] = $this->parent[$this->parent[$at]];
        return $at;
    }
}

final class Lehmer
{
    private int $seed = 1;

    public function below(int $limit): int
    {
        $this->seed = $this->seed * 48271 % 2147483647;
        return $this->seed % $limit;
    }
}

function main(): void
{
    $size = 100000;
    $random = new Lehmer();
    $steps = 0;
    for ($round = 0; $round < 80; $round++) {
        for ($sets = new Sets($size); $sets->groups > 1; $steps++) {
            $sets->unite($random->below($size), $random->below($size));
        }
    }
    echo $steps, "\n";
}

main();
