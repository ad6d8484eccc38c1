<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Whatever ends Mochi code early. Once it is located, its file and line are Mochi's. */
abstract class Failure extends \RuntimeException
{
    public const int OTHER = 1;
    public const int CAST = 3;
    public const int INDEX = 4;
    public const int DIVISION = 5;
    public const int OVERFLOW = 6;
    public const int FOREIGN = 7;

    /** Null until it has been looked for. */
    private ?bool $hasPlace = null;

    /**
     * Generated code ends each line with Mochi's, under a docblock with the file.
     *
     * @param array<mixed>|null $frames in the place of its own
     */
    public function locate(?array $frames = null): bool
    {
        if ($frames === null && $this->hasPlace !== null) {
            return $this->hasPlace;
        }
        $sources = [];
        foreach ($frames ?? [['file' => $this->file, 'line' => $this->line], ...$this->getTrace()] as $frame) {
            /** @var array{file?: string, line?: int} $frame */
            $file = $frame['file'] ?? '';
            if (!\str_ends_with($file, 'Module.php')) {
                continue;
            }
            $lines = $sources[$file] ??= \file($file, \FILE_IGNORE_NEW_LINES) ?: [];
            $at = ($frame['line'] ?? 0) - 1;
            if (\preg_match('~^ // line (\d+)$~', \substr($lines[$at] ?? '', (int) \strrpos($lines[$at] ?? '', ' //')), $line)) {
                while ($at >= 0 && !\preg_match('~^    (?:/\*\*| \*) From (.*?)(?: \*/)?$~', $lines[$at], $name)) {
                    --$at;
                }
                $this->file = \rawurldecode($name[1] ?? '');
                $this->line = (int) $line[1];
                return $this->hasPlace = true;
            }
        }
        return $this->hasPlace = false;
    }

    /** One of the constants, or what the program gave to `panic`. */
    public function code(): int
    {
        return (int) $this->getCode();
    }

    public function isAt(self $other): static
    {
        $this->hasPlace = $other->locate();
        $this->file = $other->file;
        $this->line = $other->line;
        return $this;
    }

    public function describe(): string
    {
        return ($this->locate() ? "{$this->file}:{$this->line}: " : '') . $this->summary();
    }

    public function summary(): string
    {
        return $this->getMessage();
    }
}
