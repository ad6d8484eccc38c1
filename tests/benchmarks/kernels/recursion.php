<?php

declare(strict_types=1);

function fib(int $n): int
{
    return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}

function isSafe(array $columns, int $row, int $column): bool
{
    for ($other = 0; $other < $row; $other++) {
        $gap = $columns[$other] - $column;
        if ($gap === 0 || $gap === $row - $other || $gap === $other - $row) return false;
    }
    return true;
}

function queens(array &$columns, int $row): int
{
    $size = count($columns);
    if ($row === $size) return 1;
    $found = 0;
    for ($column = 0; $column < $size; $column++) {
        if (isSafe($columns, $row, $column)) {
            $columns[$row] = $column;
            $found += queens($columns, $row + 1);
        }
    }
    return $found;
}

echo fib(41), "\n";
$columns = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
echo queens($columns, 0), "\n";
