<?php

declare(strict_types=1);

final readonly class Cell
{
    public function __construct(public int $row, public int $column, public int $steps)
    {
    }
}

function makeMaze(int $size, int $state): array
{
    $rows = [];
    for ($r = 0; $r < $size; $r++) {
        $row = '';
        for ($c = 0; $c < $size; $c++) {
            $state = $state * 48271 % 2147483647;
            $row .= $state % 100 < 25 ? '#' : '.';
        }
        $rows[] = $row;
    }
    return $rows;
}

function explore(array $maze): int
{
    $size = count($maze);
    $seen = array_fill(0, $size, array_fill(0, $size, false));
    $queue = new SplQueue();
    $queue->enqueue(new Cell(intdiv($size, 2), intdiv($size, 2), 0));
    $total = 0;
    while (!$queue->isEmpty()) {
        $cell = $queue->dequeue();
        $total += $cell->steps;
        foreach ([[0, 1], [1, 0], [0, -1], [-1, 0]] as $move) {
            $r = $cell->row + $move[0];
            $c = $cell->column + $move[1];
            if ($r >= 0 && $r < $size && $c >= 0 && $c < $size && $maze[$r][$c] === '.' && !$seen[$r][$c]) {
                $seen[$r][$c] = true;
                $queue->enqueue(new Cell($r, $c, $cell->steps + 1));
            }
        }
    }
    return $total;
}

$total = 0;
for ($seed = 1; $seed < 61; $seed++) $total += explore(makeMaze(600, $seed));
echo $total, "\n";
