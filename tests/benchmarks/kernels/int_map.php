<?php

declare(strict_types=1);

function countPairs(int $state, int $total): int
{
    $counts = [];
    $pairs = 0;
    for ($i = 0; $i < 1000000; $i++) {
        $state = $state * 48271 % 2147483647;
        $value = $state % 200000 * 7;
        $pairs += $counts[$total - $value] ?? 0;
        $counts[$value] = ($counts[$value] ?? 0) + 1;
    }
    return $pairs + count($counts);
}

$sum = 0;
for ($seed = 1; $seed < 6; $seed++) $sum += countPairs($seed, 1400000);
echo $sum, "\n";
