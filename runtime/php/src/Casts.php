<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Casts\Module as Rules;

/** `value as T`. The standard library converts, and has the words for what cannot be. */
final class Casts
{
    public static function to(mixed $value, string $type): mixed
    {
        if (($value instanceof Vector || $value instanceof Table) && $value->type === $type) {
            return $value;
        }
        $wanted = Type::of($type);
        return Reflection::has($value, $wanted) ? $value : Rules::convert($value, $wanted);
    }

    public static function int(mixed $value): int
    {
        return \is_int($value) ? $value : self::int(self::to($value, 'int'));
    }

    public static function float(mixed $value): float
    {
        return \is_float($value) || \is_int($value) ? (float) $value : self::float(self::to($value, 'float'));
    }

    public static function bool(mixed $value): bool
    {
        return \is_bool($value) ? $value : self::bool(self::to($value, 'bool'));
    }

    public static function string(mixed $value): string
    {
        return \is_string($value) ? $value : self::string(self::to($value, 'string'));
    }

    public static function truncate(float $number): int
    {
        return $number >= -Ints::BOUND && $number < Ints::BOUND ? (int) $number : self::refuse($number);
    }

    public static function parseInt(string $text, int $base): int
    {
        if ($base < 2 || $base > 36) {
            throw new Panic(Panic::CAST, "the base must be from 2 to 36, not {$base}");
        }
        return Ints::read($text, $base) ?? Ints::read(Text::trim($text), $base) ?? self::refuse($text);
    }

    private static function refuse(mixed $value): never
    {
        Rules::refuse($value, Type::of('int'));
        throw new \LogicException('The rule has panicked.');
    }
}
