<?php

declare(strict_types=1);

namespace Mochi\Runtime\Data;

/** The structure of YAML 1.2, for which PHP has no parser of its own. */
final class Yaml extends YamlScalars
{
    private const array HANDLES = ['!' => '!', '!!' => 'tag:yaml.org,2002:'];

    /** @var array<string, string> */
    private array $handles = self::HANDLES;

    /** @var array<int> the number of each name's latest anchor in this document */
    private array $anchors = [];
    private int $anchorCount = 0;

    /** Of the value that is being read. */
    private ?string $anchor = null;
    private ?string $tag = null;

    #[\Override]
    protected function read(): void
    {
        $this->text = \str_replace(["\r\n", "\r"], "\n", $this->text);
        $this->at = $this->lineStart = \str_starts_with($this->text, "\u{feff}") ? 3 : 0;
        for ($this->skipBlanks(); $this->next() !== ''; $this->skipBlanks()) {
            if ($this->marker() === '...') {
                $this->at += 3;
                $this->endLine();
                continue;
            }
            $this->directives();
            $this->at += $this->marker() === '---' ? 3 : 0;
            $this->blockValue(-1, false, false);
            $this->skipBlanks();
            if (!$this->endsDocument()) {
                $this->refuse('the document should have ended');
            }
        }
    }

    private function directives(): void
    {
        [$this->anchors, $this->handles, $versions] = [[], self::HANDLES, 0];
        for ($hasAny = false; $this->next() === '%' && $this->at === $this->lineStart; $hasAny = true) {
            $line = \substr($this->text, $this->at, \strcspn($this->text, "\n", $this->at));
            if (\preg_match('/^%TAG[ \t]++(\S++)[ \t]++(\S++)/', $line, $words)) {
                $this->handles[$words[1]] = $words[2];
            } elseif (\preg_match('/^%YAML(?![^ \t])([ \t]++\d++\.\d++(?:[ \t]++#.*+|[ \t]*+)$)?/D', $line, $words)) {
                if (!isset($words[1]) || ++$versions > 1) {
                    $this->refuse('a document has one `%YAML`, with only a version after it');
                }
            }
            $this->at += \strlen($line);
            $this->skipBlanks();
        }
        if ($hasAny && $this->marker() !== '---') {
            $this->refuse('`---` must follow a directive');
        }
    }

    /**
     * @param bool $isCompact whether a collection may start on this very line
     * @param bool $isInMapping whether a sequence may be as little indented as its key
     */
    private function blockValue(int $outer, bool $isCompact, bool $isInMapping): void
    {
        for ($line = $this->line;; $isCompact = false) {
            $this->skipBlanks();
            $startsLine = $this->startsLine();
            $isItem = $this->isIndicator('-');
            if ($this->endsDocument() || ($startsLine && $this->indentation() + (int) ($isItem && $isInMapping) <= $outer)) {
                $this->scalar('=', '', $line);
                return;
            }
            if (($startsLine || $isCompact) && ($isItem || $this->isIndicator('?') || $this->isKey(false))) {
                $this->blockCollection($isItem, $startsLine);
                return;
            }
            if (!$this->property()) {
                break;
            }
        }
        if ($this->next() === '|' || $this->next() === '>') {
            $line = $this->line;
            $this->scalar('|', $this->block($outer), $line);
            return;
        }
        $this->flowValue($outer, false);
        $this->endLine();
    }

    private function blockCollection(bool $isSequence, bool $startsLine): void
    {
        $column = $this->at - $this->lineStart;
        if (!$startsLine && \strcspn($this->text, "\t", $this->lineStart, $column) < $column) {
            $this->refuse('a tab cannot indent');
        }
        $this->begin($isSequence ? '[' : '{');
        do {
            if ($startsLine && ($this->indentation() !== $column || $this->at - $this->lineStart !== $column)) {
                $this->refuse($this->text[$this->at - 1] === "\t" ? 'a tab cannot indent' : 'this line is indented too far');
            }
            if ($isSequence) {
                ++$this->at;
                $this->blockValue($column, true, false);
            } else {
                $this->blockEntry($column);
            }
            $this->skipBlanks();
            $startsLine = true;
            $isOver = $this->indentation() < $column + (int) ($isSequence && !$this->isIndicator('-'));
        } while (!$isOver && !$this->endsDocument());
        $this->close();
    }

    private function blockEntry(int $column): void
    {
        if ($this->isIndicator('?')) {
            ++$this->at;
            $this->blockValue($column, true, true);
            $this->skipBlanks();
            if ($this->at - $this->lineStart === $column && $this->isIndicator(':')) {
                ++$this->at;
                $this->blockValue($column, true, true);
            } else {
                $this->scalar('=', '', $this->line);
            }
            return;
        }
        if (!$this->isKey(false)) {
            $this->refuse('a key and `:` were expected');
        }
        $this->flowValue($column, false);
        $this->at += \strspn($this->text, " \t", $this->at) + 1;
        $this->blockValue($column, false, true);
    }

    /** Whether a scalar or an alias is here, and then a colon on the same line. */
    private function isKey(bool $inFlow): bool
    {
        $at = $this->at;
        while (\str_contains('&!*', $this->text[$at] ?? ' ')) {
            $at = $this->nameEnd($at);
            $at += \strspn($this->text, " \t", $at);
        }
        $first = $this->text[$at] ?? ' ';
        if ($first === '"' || $first === "'") {
            do {
                $at += 1 + \strcspn($this->text, $first === '"' ? "\"\\\n" : "'\n", \min($at + 1, \strlen($this->text)));
                $isEscape = ($this->text[$at] ?? '') === '\\' || ($first === "'" && \substr($this->text, $at, 2) === "''");
            } while ($isEscape && ($this->text[++$at] ?? "\n") !== "\n");
            if (($this->text[$at++] ?? '') !== $first) {
                return false;
            }
            $at += \strspn($this->text, " \t", $at);
            return ($this->text[$at] ?? '') === ':' && ($inFlow || $this->breaksAt($at + 1));
        }
        return !\str_contains('[{|>#', $first) && ($this->text[$this->plainEnd($at, $inFlow)] ?? '') === ':';
    }

    /** Of an anchor, an alias or a tag. */
    private function nameEnd(int $at): int
    {
        $isVerbatim = \substr($this->text, $at, 2) === '!<';
        $end = $at + \strcspn($this->text, $isVerbatim ? " \t\n>" : " \t\n" . self::BRACKETS, $at);
        return $end + (int) ($isVerbatim && ($this->text[$end] ?? '') === '>');
    }

    private function name(): string
    {
        $name = \substr($this->text, $this->at, $this->nameEnd($this->at) - $this->at);
        if ($name === '&' || $name === '*') {
            $this->refuse('a name was expected');
        }
        $this->at += \strlen($name);
        return $name;
    }

    /** Reads an anchor or a tag, and tells whether there was one. */
    private function property(): bool
    {
        $mark = $this->next();
        if ($mark !== '&' && $mark !== '!') {
            return false;
        }
        if (($mark === '&' ? $this->anchor : $this->tag) !== null) {
            $this->refuse('a value has at most one anchor and one tag');
        }
        $name = $this->name();
        if ($mark === '&') {
            $this->anchor = \substr($name, 1);
        } elseif (\str_starts_with($name, '!<')) {
            $this->tag = \substr($name, 2, -1);
        } else {
            $handle = \substr($name, 0, (int) \strrpos($name, '!') + 1);
            $this->tag = ($this->handles[$handle] ?? $this->refuse('no `%TAG` has this handle')) . \substr($name, \strlen($handle));
        }
        return true;
    }

    /** One that needs no indentation: a scalar, an alias, or a collection in brackets. */
    private function flowValue(int $outer, bool $inFlow): void
    {
        while ($this->property()) {
            if ($inFlow) {
                $this->skipInFlow($outer);
            } else {
                $this->skipInLine();
            }
        }
        [$next, $line] = [$this->next(), $this->line];
        $hasProperty = $this->anchor !== null || $this->tag !== null;
        if ($next === '[' || $next === '{') {
            $this->flowCollection($outer, $next === '[' ? ']' : '}');
        } elseif ($next === '"' || $next === "'") {
            $this->scalar('"', $this->quoted($next), $line);
        } elseif ($next === '*') {
            if ($hasProperty) {
                $this->refuse('an alias can have no anchor or tag');
            }
            $this->add('*', (string) ($this->anchors[\substr($this->name(), 1)] ?? ''));
        } else {
            $isEmpty = $this->isIndicator(':', $inFlow) || ($hasProperty && \str_contains(',]}', $next));
            $this->scalar('=', $isEmpty ? '' : $this->plain($outer, $inFlow), $line);
        }
    }

    private function flowCollection(int $outer, string $end): void
    {
        $this->begin($this->next());
        ++$this->at;
        for ($this->skipInFlow($outer); $this->next() !== $end; $this->skipInFlow($outer)) {
            if ($end === '}') {
                $this->flowEntry($outer);
            } elseif ($this->isIndicator('?', true) || $this->isKey(true)) {
                $this->begin('{');
                $this->flowEntry($outer);
                $this->close();
            } else {
                $this->flowValue($outer, true);
            }
            $this->skipInFlow($outer);
            if ($this->next() === ',') {
                ++$this->at;
            } elseif ($this->next() !== $end) {
                $this->refuse("`,` or `{$end}` was expected");
            }
        }
        ++$this->at;
        $this->close();
    }

    private function flowEntry(int $outer): void
    {
        if ($this->isIndicator('?', true)) {
            $this->afterMark($outer);
        } else {
            $this->flowValue($outer, true);
        }
        $this->skipInFlow($outer);
        if ($this->next() !== ':') {
            $this->scalar('=', '', $this->line);
        } elseif ($this->startsLine() && $this->indentation() <= $outer) {
            $this->refuse('this `:` must follow its key, or be indented');
        } else {
            $this->afterMark($outer);
        }
    }

    /** What follows a `?` or a `:`, which may be nothing. */
    private function afterMark(int $outer): void
    {
        ++$this->at;
        $this->skipInFlow($outer);
        if (\str_contains(',]}', $this->next())) {
            $this->scalar('=', '', $this->line);
        } else {
            $this->flowValue($outer, true);
        }
    }

    private function skipInFlow(int $outer): void
    {
        $line = $this->line;
        $this->skipBlanks();
        if ($this->endsDocument()) {
            $this->refuse('a bracket is not closed');
        }
        if ($this->line > $line && $this->indentation() <= $outer && $this->text[$this->lineStart + $this->indentation()] === "\t") {
            $this->refuse('a tab cannot indent');
        }
    }

    private function begin(string $kind): void
    {
        $this->addAnchor($this->line);
        $this->tag = null;
        $this->open($kind);
    }

    private function scalar(string $kind, string $text, int $line): void
    {
        $this->addAnchor($line);
        if ($this->tag !== null) {
            $this->add('t', $this->tag, $line);
            $this->tag = null;
        }
        $this->add($kind, $text, $line);
    }

    private function addAnchor(int $line): void
    {
        if ($this->anchor !== null) {
            $this->add('&', (string) ($this->anchors[$this->anchor] = ++$this->anchorCount), $line);
            $this->anchor = null;
        }
    }
}
