<?php

declare(strict_types=1);

final class Account
{
    public array $history = [];

    public function __construct(public string $owner, public int $balance)
    {
    }

    public function post(int $amount): void
    {
        $this->balance += $amount;
        $this->history[] = $amount;
        if (count($this->history) > 20) $this->history = array_slice($this->history, 10);
    }
}

function main(): void
{
    $accounts = [];
    $state = 1;
    $refused = 0;
    for ($i = 0; $i < 6000000; $i++) {
        $state = $state * 48271 % 2147483647;
        $name = 'user' . $state % 5000;
        $account = $accounts[$name] ??= new Account($name, 100);
        $amount = intdiv($state, 7) % 41 - 20;
        if ($account->balance + $amount < 0) $refused++;
        else $account->post($amount);
    }
    $total = 0;
    foreach ($accounts as $account) $total += $account->balance + count($account->history);
    echo "$total $refused\n";
}

main();
