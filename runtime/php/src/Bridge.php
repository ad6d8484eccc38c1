<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Calls a library for PHP. Values are copied on the way in and on the way out. */
final class Bridge
{
    private const int DEEPEST = 100_000;

    /** @var array<string, list<class-string>> for each public class, the library's own */
    private array $own = [];
    private ?Panic $failedStart = null;

    /**
     * @param \Closure(): void $start
     * @param array<class-string, class-string> $public the class that PHP sees for each of the library's
     */
    public function __construct(private readonly \Closure $start, private readonly array $public)
    {
        Stack::prepare();
        Program::restrainJit();
        foreach ($public as $own => $class) {
            $this->own[$class][] = $own;
        }
    }

    /**
     * @param array<mixed> $arguments by their names
     * @throws Panic
     */
    public function call(\Closure $function, string $signature, array $arguments): mixed
    {
        $type = Type::of($signature);
        $given = [];
        foreach ($arguments as $name => $argument) {
            $given[] = $this->inward($argument, $type->part(\count($given)), "argument \${$name}", 0);
        }
        if ($this->failedStart !== null) {
            throw $this->failedStart;
        }
        try {
            self::guarded($this->start);
        } catch (Panic $panic) {
            throw $this->failedStart = $panic;
        }
        return $this->outward(self::guarded(static fn (): mixed => $function(...$given)), 0);
    }

    private static function guarded(\Closure $body): mixed
    {
        $depth = Stack::$depth;
        ++Moves::$guards;
        try {
            return Moves::$guards === 1 ? Program::settling($body) : $body();
        } catch (Failure $failure) {
            $failure->locate();
            throw $failure instanceof Panic ? $failure : (new Panic($failure->code(), $failure->getMessage()))->isAt($failure);
        } finally {
            --Moves::$guards;
            Stack::$depth = $depth;
        }
    }

    private function inward(mixed $value, Type $type, string $place, int $depth): mixed
    {
        if (++$depth > self::DEEPEST) {
            throw new \ValueError("{$place} is nested too deeply, or contains itself");
        }
        if (\is_string($value) && !\mb_check_encoding($value, 'UTF-8')) {
            throw new \ValueError("{$place} holds a string that is not UTF-8");
        }
        $convert = fn (mixed $part, int $at): mixed => $this->inward($part, $type->part($at), $place, $depth);
        $own = \is_object($value) ? $this->own[$value::class] ?? [] : [];
        $wanted = \array_find($own, static fn (string $class): bool => \is_a($class, $type->text, true));
        $parts = [];
        if ($type->kind === Type::ANY && (\is_array($value) || $own !== [])) {
            $text = $own[0] ?? (\is_array($value) && \array_is_list($value) ? 'list<any>' : 'map<string,any>');
            return $this->inward($value, Type::of($text), $place, $depth);
        } elseif ($type->kind === Type::OPTIONAL && $value !== null) {
            return $convert($value, 0);
        } elseif ($wanted !== null && \is_object($value)) {
            $type = Type::of($wanted);
            foreach ($type->properties as $at => $property) {
                $parts[] = $this->inward($value->$property, $type->part($at), $place, $depth);
            }
        } elseif (\is_array($value) && $type->kind === Type::RECORD && $type->name === '') {
            foreach ($type->labels as $at => $label) {
                $parts[] = $convert($value[$label] ?? null, $at);
            }
        } elseif (\is_array($value) && $type->kind >= Type::VECTOR && $type->kind <= Type::OMAP) {
            foreach ($value as $key => $item) {
                if (\count($type->parts) === 1) {
                    $parts[] = $convert($item, 0);
                } elseif ($type->hasPlainKeys) {
                    \array_push($parts, $convert($type->parts[0] === 'string' ? (string) $key : $key, 0), $convert($item, 1));
                } elseif (\is_array($item) && \array_keys($item) === [0, 1]) {
                    \array_push($parts, $convert($item[0], 0), $convert($item[1], 1));
                } else {
                    throw new \TypeError("{$place} must be a list of pairs, each a key and a value");
                }
            }
        } else {
            return $value instanceof \Closure ? $this->callback($value, $type, $place) : self::scalar($value, $type, $place);
        }
        return Reflection::make($type, new Vector('list<any>', $parts));
    }

    private static function scalar(mixed $value, Type $type, string $place): mixed
    {
        if (\is_int($value) && ($type->kind === Type::FLOAT || $type->kind === Type::BIGINT)) {
            return Casts::to($value, $type->text);
        }
        $isOurs = Reflection::kind($value) !== Type::HANDLE || $value instanceof Handle;
        if ($type->kind === Type::NONE || ($isOurs && Reflection::has($value, $type))) {
            return $value;
        }
        throw new \TypeError("{$place} has " . \get_debug_type($value) . " where Mochi needs {$type->name}");
    }

    private function callback(\Closure $function, Type $type, string $place): \Closure
    {
        if ($type->kind !== Type::CLOSURE) {
            throw new \TypeError("{$place} has a Closure where Mochi needs {$type->name}");
        }
        return Reflection::typed($type, fn (mixed ...$arguments): mixed => $this->inward(
            $function(...\array_map(fn (mixed $each): mixed => $this->outward($each, 0), $arguments)),
            $type->part(\count($type->parts) - 1),
            "the result of {$place}",
            0,
        ));
    }

    private function outward(mixed $value, int $depth): mixed
    {
        if (!\is_object($value)) {
            return $value;
        }
        if (++$depth > self::DEEPEST) {
            throw new Panic(Panic::OTHER, 'the result is nested too deeply, or contains itself');
        }
        $type = Reflection::type($value);
        $parts = [];
        if ($value instanceof Vector || $value instanceof Set) {
            foreach ($value->items as $item) {
                $parts[] = $this->outward($item, $depth);
            }
        } elseif ($value instanceof Map) {
            $items = $value->values()->items;
            foreach ($value->keys()->items as $at => $key) {
                $item = $this->outward($items[$at], $depth);
                if ($type->hasPlainKeys) {
                    $parts[$key] = $item;
                } else {
                    $parts[] = [$this->outward($key, $depth), $item];
                }
            }
        } elseif ($value instanceof Record && !$type->isAgent) {
            foreach ($type->properties as $at => $property) {
                $parts[$type->labels[$at]] = $this->outward($value->$property, $depth);
            }
            $class = $this->public[$value::class] ?? null;
            return $class === null ? $parts : Reflection::instance($class, \array_values($parts));
        } else {
            return $value instanceof \Closure
                ? fn (mixed ...$arguments): mixed => $this->call($value, $type->text, $arguments)
                : $value;
        }
        return $parts;
    }
}
