<?php

declare(strict_types=1);

final readonly class Edge
{
    public function __construct(public int $to, public int $cost)
    {
    }
}

function farthest(array $graph, int $start): int
{
    $best = array_fill(0, count($graph), 1000000000);
    $best[$start] = 0;
    $heap = new SplPriorityQueue();
    $heap->insert(new Edge($start, 0), 0);
    $reach = 0;
    while (!$heap->isEmpty()) {
        $here = $heap->extract();
        if ($here->cost > $best[$here->to]) continue;
        $reach = $here->cost;
        foreach ($graph[$here->to] as $edge) {
            $cost = $here->cost + $edge->cost;
            if ($cost < $best[$edge->to]) {
                $best[$edge->to] = $cost;
                $heap->insert(new Edge($edge->to, $cost), -$cost);
            }
        }
    }
    return $reach;
}

function main(): void
{
    $size = 50000;
    $graph = array_fill(0, $size, []);
    $state = 1;
    for ($i = 0; $i < $size * 8; $i++) {
        $state = $state * 48271 % 2147483647;
        $graph[$i % $size][] = new Edge($state % $size, intdiv($state, $size) % 1000 + 1);
    }
    $total = 0;
    for ($start = 0; $start < 25; $start++) $total += farthest($graph, $start);
    echo $total, "\n";
}

main();
