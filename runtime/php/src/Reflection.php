<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Dynamic\Module as DynamicRules;

/** How the standard library looks into a value whose type it does not know, and makes one. */
final class Reflection
{
    /** @var \WeakMap<object, string>|null the types of the closures that have been asked for, or adapted */
    private static ?\WeakMap $signatures = null;

    public static function kind(mixed $value): int
    {
        return match (true) {
            \is_string($value) => Type::STRING,
            \is_int($value) => Type::INT,
            \is_float($value) => Type::FLOAT,
            $value instanceof Vector => Type::VECTOR,
            $value instanceof Map => $value->type[0] === 'm' ? Type::MAP : Type::OMAP,
            $value === null => Type::NONE,
            \is_bool($value) => Type::BOOL,
            $value instanceof Record => $value instanceof Variant ? Type::VARIANT : Type::RECORD,
            $value instanceof Set => Type::SET,
            $value instanceof \Closure => Type::CLOSURE,
            $value instanceof \GMP => Type::BIGINT,
            $value instanceof Ratio => Type::BIGRAT,
            $value instanceof Time => Type::TIME,
            $value instanceof Duration => Type::DURATION,
            default => Type::HANDLE,
        };
    }

    public static function type(mixed $value): Type
    {
        return Type::of(match (true) {
            $value instanceof Vector, $value instanceof Table, $value instanceof Handle => $value->type,
            $value instanceof Record => $value::class,
            $value instanceof \Closure => self::signatures()[$value]
                ??= (new \ReflectionFunction($value))->getAttributes(Signature::class)[0]->newInstance()->type,
            default => 'any',
        });
    }

    public static function has(mixed $value, Type $type): bool
    {
        return match ($type->kind) {
            Type::ANY, Type::NONE => true,
            Type::OPTIONAL => $value === null || self::has($value, $type->part(0)),
            Type::RECORD, Type::VARIANT, Type::UNION => $value instanceof $type->text,
            default => $type->kind < Type::VECTOR ? self::kind($value) === $type->kind : self::type($value) === $type,
        };
    }

    public static function size(mixed $value): int
    {
        return \count($value instanceof Vector || $value instanceof Table ? $value->items : self::type($value)->parts);
    }

    public static function keyAt(mixed $value, int $position): mixed
    {
        return $value instanceof Table ? $value->keyIn($value->slotAt($position)) : self::type($value)->labels[$position];
    }

    public static function valueAt(mixed $value, int $position): mixed
    {
        return match (true) {
            $value instanceof Vector => $value->items[$position] ?? $value->at($position),
            $value instanceof Map => $value->items[$value->slotAt($position)],
            $value instanceof Record => $value->{Type::of($value::class)->properties[$position]},
            default => null,
        };
    }

    public static function position(mixed $value, mixed $key): int
    {
        if ($value instanceof Table) {
            return $value->position($key);
        }
        $found = \array_search($key, self::type($value)->labels, true);
        return $found === false ? -1 : $found;
    }

    public static function store(mixed $value, mixed $key, mixed $item): void
    {
        if ($value instanceof Map) {
            $value->put($key, $item);
        } elseif ($value instanceof Vector && \is_int($key)) {
            $value->put($key, $item);
        } elseif ($value instanceof Record && \is_int($key) && !(new \ReflectionClass($value))->isReadOnly()) {
            $value->{Type::of($value::class)->properties[$key]} = $item;
        } else {
            throw new Panic(Panic::CAST, 'cannot assign to a field that is fixed');
        }
    }

    /** @param Vector<mixed> $parts */
    public static function make(Type $type, Vector $parts): mixed
    {
        $given = $parts->items;
        return match ($type->kind) {
            Type::VECTOR => new Vector($type->text, $given),
            Type::SET => Set::of($type->text, $given),
            Type::MAP, Type::OMAP => Map::of($type->text, $given),
            Type::CLOSURE => self::typed($type, static fn (mixed ...$arguments): mixed => Casts::to(
                DynamicRules::call($given[0], new Vector('list<any>', \array_values($arguments))),
                $type->parts[\count($type->parts) - 1],
            )),
            default => self::instance($type->text, $given),
        };
    }

    /** @param array<mixed> $fields */
    public static function instance(string $class, array $fields): mixed
    {
        return $fields === [] && \enum_exists($class) ? $class::cases()[0] : new $class(...$fields);
    }

    public static function typed(Type $type, \Closure $function): \Closure
    {
        // @mago-expect analysis:invalid-array-index
        self::signatures()[$function] = $type->text;
        return $function;
    }

    /** @return \WeakMap<object, string> */
    private static function signatures(): \WeakMap
    {
        return self::$signatures ??= new \WeakMap();
    }
}
