<?php

declare(strict_types=1);

final class Body
{
    public float $vx = 0.0;
    public float $vy = 0.0;

    public function __construct(public float $x, public float $y, public float $mass)
    {
    }
}

function attract(Body $a, Body $b, float $dt): void
{
    $dx = $b->x - $a->x;
    $dy = $b->y - $a->y;
    $squared = $dx * $dx + $dy * $dy + 0.5;
    $pull = $dt / ($squared * sqrt($squared));
    $a->vx += $dx * $b->mass * $pull;
    $a->vy += $dy * $b->mass * $pull;
    $b->vx -= $dx * $a->mass * $pull;
    $b->vy -= $dy * $a->mass * $pull;
}

function step(array $bodies, float $dt): void
{
    for ($i = 0, $count = count($bodies); $i < $count; $i++) {
        for ($j = $i + 1; $j < $count; $j++) attract($bodies[$i], $bodies[$j], $dt);
    }
    foreach ($bodies as $body) {
        $body->x += $body->vx * $dt;
        $body->y += $body->vy * $dt;
    }
}

$bodies = [];
for ($i = 0; $i < 100; $i++) $bodies[] = new Body($i % 10, intdiv($i, 10), 1.0 + $i % 10 / 8.0);
for ($round = 0; $round < 40000; $round++) step($bodies, 0.001);
echo (int) ($bodies[0]->x * 1000.0), ' ', (int) ($bodies[0]->y * 1000.0), "\n";
