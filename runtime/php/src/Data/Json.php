<?php

declare(strict_types=1);

namespace Mochi\Runtime\Data;

/** PHP's own decoder loses the digits of numbers, and tells no place of an error. */
final class Json extends Reader
{
    protected const string FORMAT = 'JSON';

    private const string STRING_ENDS = "\"\\\x00\x01\x02\x03\x04\x05\x06\x07\x08\t\n\v\f\r\x0E\x0F"
        . "\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1A\x1B\x1C\x1D\x1E\x1F";

    #[\Override]
    protected function read(): void
    {
        $this->value();
        if ($this->next() !== '') {
            $this->refuse('there is more after the value');
        }
    }

    /** The character after any space, or none at the end. */
    private function next(): string
    {
        $this->at += \strspn($this->text, " \t\r", $this->at);
        while (($next = $this->text[$this->at] ?? '') === "\n") {
            ++$this->line;
            $this->lineStart = ++$this->at;
            $this->at += \strspn($this->text, " \t\r", $this->at);
        }
        return $next;
    }

    private function value(): void
    {
        $first = $this->next();
        if ($first === '"') {
            $this->string();
        } elseif ($first === '[' || $first === '{') {
            $this->container($first, $first === '[' ? ']' : '}');
        } else {
            $word = \substr($this->text, $this->at, \strspn($this->text, '0123456789+-.Eeaflnrstu', $this->at));
            if (!\preg_match('/^(?:-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?|true|false|null)$/D', $word)) {
                $this->refuse($first === '' ? 'the text ends too soon' : 'a value was expected');
            }
            $this->add($word === 'null' ? '~' : '=', $word === 'null' ? '' : $word);
            $this->at += \strlen($word);
        }
    }

    private function container(string $start, string $end): void
    {
        $this->open($start);
        ++$this->at;
        for ($hasMore = $this->next() !== $end; $hasMore; $hasMore = $this->takes(',')) {
            if ($start === '{') {
                $this->key();
            }
            $this->value();
        }
        if (!$this->takes($end)) {
            $this->refuse("`,` or `{$end}` was expected");
        }
        $this->close();
    }

    private function key(): void
    {
        if ($this->next() !== '"') {
            $this->refuse('a key in double quotes was expected');
        }
        $this->string();
        if (!$this->takes(':')) {
            $this->refuse('`:` was expected');
        }
    }

    private function takes(string $mark): bool
    {
        $isHere = $this->next() === $mark;
        $this->at += (int) $isHere;
        return $isHere;
    }

    private function string(): void
    {
        $start = $this->at++;
        for ($isPlain = true;; $isPlain = false, $this->at = \min($this->at + 2, \strlen($this->text))) {
            $this->at += \strcspn($this->text, self::STRING_ENDS, $this->at);
            if (($next = $this->text[$this->at] ?? '') !== '\\') {
                break;
            }
        }
        if ($next !== '"') {
            $this->refuse($next === '' ? 'a string is not closed' : 'a control character must be an escape');
        }
        $length = ++$this->at - $start;
        $text = $isPlain ? \substr($this->text, $start + 1, $length - 2) : \json_decode(\substr($this->text, $start, $length));
        if (!\is_string($text)) {
            $this->at = $start;
            $this->refuse('this string has an unknown escape');
        }
        $this->add('"', $text);
    }
}
