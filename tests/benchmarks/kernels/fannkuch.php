<?php

declare(strict_types=1);

function mostFlips(int $n): int
{
    $order = $counts = range(0, $n - 1);
    $most = 0;
    $r = $n;
    while (true) {
        for (; $r !== 1; $r--) $counts[$r - 1] = $r;
        $cakes = $order;
        for ($flips = 0; $cakes[0] !== 0; $flips++) {
            for ($low = 0, $high = $cakes[0]; $low < $high; $low++, $high--) {
                $held = $cakes[$low];
                $cakes[$low] = $cakes[$high];
                $cakes[$high] = $held;
            }
        }
        if ($flips > $most) $most = $flips;
        for (;; $r++) {
            if ($r === $n) return $most;
            $first = $order[0];
            for ($i = 0; $i < $r; $i++) $order[$i] = $order[$i + 1];
            $order[$r] = $first;
            if (--$counts[$r] > 0) break;
        }
    }
}

echo mostFlips(10) + mostFlips(10) + mostFlips(10) + mostFlips(10), "\n";
