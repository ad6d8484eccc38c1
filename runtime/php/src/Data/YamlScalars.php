<?php

declare(strict_types=1);

namespace Mochi\Runtime\Data;

/** YAML's spaces, comments and scalars. An `$outer` is the indentation of the enclosing block, or -1. */
abstract class YamlScalars extends Reader
{
    protected const string FORMAT = 'YAML';
    protected const string BRACKETS = ',[]{}';

    private const array ESCAPES = [
        '0' => "\0", 'a' => "\x07", 'b' => "\x08", 't' => "\t", "\t" => "\t", 'n' => "\n", 'v' => "\v",
        'f' => "\f", 'r' => "\r", 'e' => "\e", ' ' => ' ', '"' => '"', '/' => '/', '\\' => '\\',
        'N' => "\u{85}", '_' => "\u{a0}", 'L' => "\u{2028}", 'P' => "\u{2029}",
    ];
    private const array ESCAPE_DIGITS = ['x' => 2, 'u' => 4, 'U' => 8];

    protected function next(): string
    {
        return $this->text[$this->at] ?? '';
    }

    /** Whether a word ends before that place. */
    protected function breaksAt(int $at, bool $inFlow = false): bool
    {
        return \str_contains($inFlow ? " \t\n" . self::BRACKETS : " \t\n", $this->text[$at] ?? ' ');
    }

    protected function isIndicator(string $mark, bool $inFlow = false): bool
    {
        return $this->next() === $mark && $this->breaksAt($this->at + 1, $inFlow);
    }

    protected function indentation(): int
    {
        return \strspn($this->text, ' ', $this->lineStart);
    }

    protected function startsLine(): bool
    {
        return \strspn($this->text, " \t", $this->lineStart) >= $this->at - $this->lineStart;
    }

    /** `---` or `...`, if one is here. */
    protected function marker(): ?string
    {
        $mark = $this->at === $this->lineStart ? \substr($this->text, $this->at, 3) : '';
        return ($mark === '---' || $mark === '...') && $this->breaksAt($this->at + 3) ? $mark : null;
    }

    protected function endsDocument(): bool
    {
        return $this->next() === '' || $this->marker() !== null;
    }

    /** To the end of the line, if that has only spaces and a comment. */
    protected function skipInLine(): void
    {
        $this->at += \strspn($this->text, " \t", $this->at);
        if ($this->next() === '#') {
            if ($this->at > $this->lineStart && !$this->breaksAt($this->at - 1)) {
                $this->refuse('a comment needs a space before it');
            }
            $this->at += \strcspn($this->text, "\n", $this->at);
        }
    }

    protected function skipBlanks(): void
    {
        for ($this->skipInLine(); $this->next() === "\n"; $this->skipInLine()) {
            $this->nextLine();
        }
    }

    protected function endLine(): void
    {
        $this->skipInLine();
        if (!$this->breaksAt($this->at)) {
            $this->refuse($this->next() === ':' ? 'a key cannot start here' : 'the line should have ended');
        }
    }

    /** Where the part of a plain scalar that is on this line ends, with any spaces after it. */
    protected function plainEnd(int $at, bool $inFlow): int
    {
        while (true) {
            $at += \strcspn($this->text, $inFlow ? ":#\n" . self::BRACKETS : ":#\n", $at);
            $next = $this->text[$at] ?? '';
            if ($next === ':' ? $this->breaksAt($at + 1, $inFlow) : $next !== '#' || $this->breaksAt($at - 1)) {
                return $at;
            }
            ++$at;
        }
    }

    protected function plain(int $outer, bool $inFlow): string
    {
        $first = $this->next();
        if (\str_contains('-?:', $first) ? $this->breaksAt($this->at + 1, $inFlow) : \str_contains(',[]{}#&*!|>%@`', $first)) {
            $this->refuse("a value cannot start with `{$first}` here");
        }
        $text = '';
        while (true) {
            $part = \rtrim(\substr($this->text, $this->at, $this->plainEnd($this->at, $inFlow) - $this->at), " \t");
            if (\str_contains($part, "\u{feff}")) {
                $this->refuse('a byte-order mark is inside the text');
            }
            $text .= $part;
            $end = [$this->at += \strlen($part), $this->line, $this->lineStart];
            $fold = $this->fold();
            $isOutside = $this->endsDocument() || (!$inFlow && $this->indentation() <= $outer);
            if ($fold === null || $isOutside || $this->plainEnd($this->at, $inFlow) === $this->at) {
                [$this->at, $this->line, $this->lineStart] = $end;
                return $text;
            }
            $text .= $fold;
        }
    }

    protected function quoted(string $quote): string
    {
        $text = '';
        ++$this->at;
        while (true) {
            $part = \substr($this->text, $this->at, \strcspn($this->text, $quote === '"' ? "\"\\\n" : "'\n", $this->at));
            $this->at += \strlen($part);
            $next = $this->next();
            $text .= $next === "\n" ? \rtrim($part, " \t") . (string) $this->fold() : $part;
            if ($next === '\\') {
                $text .= $this->escape();
            } elseif ($next === $quote) {
                if (($this->text[++$this->at] ?? '') !== "'" || $quote === '"') {
                    return $text;
                }
                $text .= $this->text[$this->at++];
            }
            if ($this->endsDocument()) {
                $this->refuse('a quotation is not closed');
            }
        }
    }

    /** One that starts with `|` or `>`. */
    protected function block(int $outer): string
    {
        \preg_match('/^.(?|([1-9])([-+]?)|()([-+])([1-9]?)|()())/', \substr($this->text, $this->at, 3), $header);
        [$folds, $chomping, $digit] = [$this->next() === '>', $header[2] ?? '', (int) (($header[1] ?? '') . ($header[3] ?? ''))];
        $this->at += \strlen($header[0] ?? '');
        $this->endLine();
        $margin = $digit > 0 ? \max($outer, 0) + $digit : null;
        [$text, $breaks, $widest, $wasFoldable, $hasLine] = ['', 0, 0, false, false];
        while ($this->next() === "\n" && $this->at + 1 < \strlen($this->text)) {
            $end = [$this->at, $this->line, $this->lineStart];
            $this->nextLine();
            [$spaces, $length] = [$this->indentation(), \strcspn($this->text, "\n", $this->at)];
            if ($spaces === $length && $spaces <= ($margin ?? $spaces)) {
                $this->at += $length;
                $widest = \max($widest, $spaces);
                ++$breaks;
                continue;
            }
            if ($spaces < ($margin ??= \max($spaces, $outer + 1)) || $this->marker() !== null) {
                if (($this->text[$this->at + $spaces] ?? '') === "\t") {
                    $this->refuse('a tab cannot indent');
                }
                [$this->at, $this->line, $this->lineStart] = $end;
                break;
            }
            if ($widest > $margin) {
                $this->refuse('an empty line above is indented further than this text');
            }
            $line = \substr($this->text, $this->at + $margin, $length - $margin);
            $isFoldable = $folds && $line[0] !== ' ' && $line[0] !== "\t";
            $joins = $isFoldable && $wasFoldable;
            $text .= ($joins && $breaks === 0 ? ' ' : \str_repeat("\n", $breaks + (int) ($hasLine && !$joins))) . $line;
            [$breaks, $wasFoldable, $hasLine] = [0, $isFoldable, true];
            $this->at += $length;
        }
        return $text . \str_repeat("\n", ($chomping === '-' ? 0 : (int) $hasLine) + ($chomping === '+' ? $breaks : 0));
    }

    private function nextLine(): void
    {
        $this->lineStart = ++$this->at;
        ++$this->line;
    }

    /** Passes line breaks and the spaces around them, and gives what they stand for. */
    private function fold(): ?string
    {
        $this->at += \strspn($this->text, " \t", $this->at);
        for ($breaks = 0; $this->next() === "\n"; ++$breaks) {
            $this->nextLine();
            $this->at += \strspn($this->text, " \t", $this->at);
        }
        return $breaks === 0 ? null : (\str_repeat("\n", $breaks - 1) ?: ' ');
    }

    private function escape(): string
    {
        $letter = $this->text[++$this->at] ?? '';
        if ($letter === "\n") {
            return \ltrim((string) $this->fold(), ' ');
        }
        if (isset(self::ESCAPES[$letter])) {
            ++$this->at;
            return (string) self::ESCAPES[$letter];
        }
        $count = self::ESCAPE_DIGITS[$letter] ?? $this->refuse('this escape is not known');
        // JSON writes a character past U+FFFF as two escapes.
        if (\preg_match('/^\\\\ud[89ab][0-9a-f]{2}\\\\ud[c-f][0-9a-f]{2}/i', $pair = \substr($this->text, $this->at - 1, 12))) {
            $this->at += 11;
            return (string) \json_decode("\"{$pair}\"");
        }
        $isWhole = \strspn($this->text, '0123456789abcdefABCDEF', $this->at + 1, $count) === $count;
        $character = $isWhole ? \mb_chr(\intval(\substr($this->text, $this->at + 1, $count), 16), 'UTF-8') : false;
        if ($character === false) {
            $this->refuse('this escape is no character');
        }
        $this->at += 1 + $count;
        return $character;
    }
}
