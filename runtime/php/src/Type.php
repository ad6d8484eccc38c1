<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/**
 * A type, read from the text that generated code has for it: `int`, a class's name,
 * `map<string,list<any>>`, or `fun<int,unit>` with the result last.
 */
final class Type
{
    public const int NONE = 0;
    public const int BOOL = 1;
    public const int INT = 2;
    public const int BIGINT = 3;
    public const int BIGRAT = 4;
    public const int FLOAT = 5;
    public const int STRING = 6;
    public const int TIME = 7;
    public const int DURATION = 8;
    public const int VECTOR = 9;
    public const int SET = 10;
    public const int MAP = 11;
    public const int OMAP = 12;
    public const int RECORD = 13;
    public const int VARIANT = 14;
    public const int CLOSURE = 15;
    public const int HANDLE = 16;
    public const int ANY = 18;
    public const int OPTIONAL = 19;
    public const int UNION = 20;

    private const array KINDS = [
        'unit' => self::NONE, 'bool' => self::BOOL, 'int' => self::INT, 'bigint' => self::BIGINT,
        'bigrat' => self::BIGRAT, 'float' => self::FLOAT, 'string' => self::STRING, 'time' => self::TIME,
        'duration' => self::DURATION, 'list' => self::VECTOR, 'set' => self::SET, 'map' => self::MAP,
        'omap' => self::OMAP, 'fun' => self::CLOSURE, 'any' => self::ANY, 'optional' => self::OPTIONAL,
    ];

    public private(set) int $kind = self::HANDLE;
    public private(set) string $name;
    public private(set) int $rank = -1;
    public private(set) bool $isAgent = false;
    public private(set) bool $hasPlainKeys = false;
    public private(set) bool $changes = false;

    /** @var list<string> the texts of its arguments, its fields' types or its variants */
    public private(set) array $parts = [];

    /** @var list<string> its fields' names in Mochi */
    public private(set) array $labels = [];

    /** @var list<string> and in PHP */
    public private(set) array $properties = [];

    /** @var array<string, self> */
    private static array $known = [];

    private function __construct(public readonly string $text)
    {
        $this->name = \substr($text, 0, \strcspn($text, '<'));
        if (\str_contains($this->name, '\\') && \is_subclass_of($text, Record::class)) {
            $this->readClass($text);
            return;
        }
        $this->kind = self::KINDS[$this->name] ?? self::HANDLE;
        for ($start = $at = \strlen($this->name) + 1, $depth = 0; $at < \strlen($text); ++$at) {
            $at += \strcspn($text, '<,>', $at);
            if ($depth === 0 && $text[$at] !== '<') {
                $this->parts[] = \substr($text, $start, $at - $start);
                $start = $at + 1;
            }
            $depth += ['<' => 1, ',' => 0, '>' => -1][$text[$at]];
        }
        $this->hasPlainKeys = \in_array($this->parts[0] ?? '', ['int', 'string'], true);
        $this->changes = \in_array($this->kind, [self::VECTOR, self::SET, self::MAP, self::OMAP, self::ANY], true)
            || ($this->kind === self::OPTIONAL && $this->part(0)->changes);
    }

    public static function of(string $text): self
    {
        return self::$known[$text] ??= new self($text);
    }

    public function part(int $position): self
    {
        return self::$known[$this->parts[$position]] ?? self::of($this->parts[$position]);
    }

    /** @param class-string<Record> $class */
    private function readClass(string $class): void
    {
        $reflection = new \ReflectionClass($class);
        $this->kind = self::RECORD;
        $this->changes = $class::CHANGES;
        if (\is_subclass_of($class, Variant::class)) {
            if ($reflection->isInterface()) {
                [$this->kind, $this->name, $this->parts] = [self::UNION, $class::UNION, $class::VARIANTS];
                return;
            }
            $this->kind = self::VARIANT;
            $this->rank = (int) \array_search($class, $class::VARIANTS, true);
        }
        $this->name = $class::NAME;
        $this->parts = \array_values($class::FIELDS);
        $this->labels = \array_map(\strval(...), \array_keys($class::FIELDS));
        $this->properties = $this->parts === [] ? [] : \array_column($reflection->getProperties(), 'name');
        $this->isAgent = ($this->parts[\count($this->parts) - 1] ?? '') === 'mailbox';
    }
}
