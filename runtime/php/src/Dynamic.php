<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Arithmetic\Module as Arithmetic;
use Mochi\Runtime\Std\Dynamic\Module as Rules;

/** The cases of the operations on `any` that can be told at a glance. */
final class Dynamic
{
    public static function holds(mixed $value): bool
    {
        return $value !== null && $value !== false;
    }

    public static function get(mixed $value, mixed $key): mixed
    {
        if ($value instanceof Vector && \is_int($key)) {
            return $value->items[$key] ?? $value->at($key);
        }
        if ($value instanceof Map && \is_string($key) && \str_starts_with($value->type, 'map<string,')) {
            return $value->items[$key] ?? null;
        }
        return Rules::part($value, $key);
    }

    public static function set(mixed $value, mixed $key, mixed $item): void
    {
        if ($value instanceof Map && \is_string($key) && $value->type === 'map<string,any>') {
            $value->items[$key] = $item;
        } else {
            Rules::assign($value, $key, $item);
        }
    }

    public static function length(mixed $value): int
    {
        return $value instanceof Vector ? \count($value->items) : Rules::length($value);
    }

    public static function append(mixed $value, mixed $item): mixed
    {
        if (!$value instanceof Vector || !Reflection::has($item, Type::of($value->type)->part(0))) {
            return Rules::appended($value, $item);
        }
        $value = clone $value;
        $value->items[] = $item;
        return $value;
    }

    public static function add(mixed $left, mixed $right): mixed
    {
        return \is_int($left) && \is_int($right) ? Ints::add($left, $right) : Arithmetic::sum_of($left, $right);
    }

    public static function subtract(mixed $left, mixed $right): mixed
    {
        return \is_int($left) && \is_int($right) ? Ints::subtract($left, $right) : Arithmetic::difference($left, $right);
    }
}
