<?php

declare(strict_types=1);

namespace Mochi\Runtime\Data;

use Mochi\Runtime\Vector;

/** Turns text into the events that `json.events` in the compiler's `ir/intrinsics.py` describes. */
abstract class Reader
{
    protected const string FORMAT = '';

    /** The standard library refuses far less. */
    private const int DEEPEST = 600;

    protected int $at = 0;
    protected int $line = 1;
    protected int $lineStart = 0;

    /** @var list<string> */
    private array $kinds = [];

    /** @var list<string> */
    private array $texts = [];

    /** @var list<int> */
    private array $lines = [];
    private int $depth = 0;

    final protected function __construct(protected string $text)
    {
    }

    /** @return Vector<mixed> */
    public static function events(string $text): Vector
    {
        $reader = new static($text);
        try {
            $reader->read();
        } catch (\UnexpectedValueException) {
            // The events say why.
        }
        return new Vector('list<any>', [
            new Vector('list<string>', $reader->kinds),
            new Vector('list<string>', $reader->texts),
            new Vector('list<int>', $reader->lines),
        ]);
    }

    abstract protected function read(): void;

    protected function add(string $kind, string $text = '', ?int $line = null): void
    {
        $this->kinds[] = $kind;
        $this->texts[] = $text;
        $this->lines[] = $line ?? $this->line;
    }

    protected function open(string $kind): void
    {
        $this->add($kind);
        if (++$this->depth > self::DEEPEST) {
            throw new \UnexpectedValueException();
        }
    }

    protected function close(): void
    {
        $this->add(']');
        --$this->depth;
    }

    protected function refuse(string $problem): never
    {
        $column = \mb_strlen(\substr($this->text, $this->lineStart, $this->at - $this->lineStart), 'UTF-8') + 1;
        $this->add('!', "column {$column}: invalid " . static::FORMAT . ": {$problem}");
        throw new \UnexpectedValueException();
    }
}
