<?php

declare(strict_types=1);

use Acme\Shop;
use Acme\Shop\Discount;
use Acme\Shop\Item;
use Mochi\Runtime\Panic;

require __DIR__ . '/vendor/autoload.php';

function same(mixed $expected, mixed $found): void
{
    if (var_export($expected, true) !== var_export($found, true)) {
        throw new LogicException(var_export($found, true));
    }
}

function thrown(string $class, Closure $call): Throwable
{
    try {
        $call();
    } catch (Throwable $error) {
        return $error instanceof $class ? $error : throw $error;
    }
    throw new LogicException('nothing was thrown');
}

$settings = ini_get_all();
$items = [new Item('tea', 350), new Item(name: 'bun', cents: 150)];
same(500, Shop::total($items, Discount\Nothing::Value));
same(450, Shop::total(items: $items, discount: new Discount\Percent(10)));
same($items[1], Shop::cheapest($items));
same(null, Shop::cheapest([]));
same('tea: 350', Shop::Item_label($items[0]));
same('€', Shop::currency());
same([1, 2], [Shop::count_calls(), Shop::count_calls()]);

$stock = ['tea' => 1, '7' => PHP_INT_MAX];
same(['7' => -2, 'tea' => 2], Shop::doubled($stock));
same(1, $stock['tea']);
same([0.5, 2.0], Shop::by_size([[2, 'large'], [0.5, 'small']]));
same(12, Shop::parse('12')->value);
same('empty', Shop::parse('')->error);
same('bb', Shop::first_that(['a', 'bb'], fn (string $word): bool => strlen($word) > 1));
same(5, Shop::adder(2)(3));
same(8, Shop::nth([7, 8], -1));

$panic = thrown(Panic::class, fn () => Shop::nth([7], 3));
same([4, 'shop.mochi', 70], [$panic->getCode(), $panic->getFile(), $panic->getLine()]);
same('index 3 is out of range for length 1', $panic->getMessage());
same('exit(3) was called in a library', thrown(Panic::class, Shop::leave(...))->getMessage());
same('stack overflow', strtok(thrown(Panic::class, fn () => Shop::endless(0))->getMessage(), ':'));
$wrong = thrown(TypeError::class, fn () => Shop::nth(['7'], 0));
same('argument $items has string where Mochi needs int', $wrong->getMessage());
thrown(ValueError::class, fn () => Shop::parse("\xFF"));
thrown(DomainException::class, fn () => Shop::first_that([1], fn () => throw new DomainException()));

same(3, Shop::count_calls());
same(1, Other\Shop::count_calls());
same($settings, ini_get_all());
echo "all is well\n";
