<?php

declare(strict_types=1);

function steps(int $n): int
{
    for ($count = 0; $n !== 1; $count++) $n = $n % 2 === 0 ? intdiv($n, 2) : 3 * $n + 1;
    return $count;
}

function main(): void
{
    $long = [];
    for ($n = 1; $n < 3000000; $n++) {
        if (steps($n) > 100) $long[] = $n;
    }
    echo count($long), "\n";
}

main();
