<?php

declare(strict_types=1);

function describe(string $digits): string
{
    $out = '';
    $length = strlen($digits);
    for ($i = 0; $i < $length; $i += $run) {
        $digit = $digits[$i];
        $run = 1;
        while ($i + $run < $length && $digits[$i + $run] === $digit) $run++;
        $out .= $run . $digit;
    }
    return $out;
}

function main(): void
{
    $ones = 0;
    for ($start = 1; $start < 13; $start++) {
        $digits = (string) $start;
        for ($round = 0; $round < 50; $round++) $digits = describe($digits);
        for ($i = 0, $length = strlen($digits); $i < $length; $i++) {
            if ($digits[$i] === '1') $ones++;
        }
    }
    echo $ones, "\n";
}

main();
