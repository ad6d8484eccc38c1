<?php

declare(strict_types=1);

namespace Mochi\Runtime\Io;

use Mochi\Runtime\Console;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** Reads lines, from standard input or a file. */
final class Input
{
    /** @var resource|null */
    private static $standard = null;

    public static function line(): ?string
    {
        $isFirst = self::$standard === null;
        $file = self::standard();
        $line = self::next($file, 'standard input');
        return $line === '' ? null : Text::decoded(self::withoutEnding($isFirst ? Files::withoutMark($line) : $line, false));
    }

    public static function rest(): string
    {
        $file = self::standard();
        return System::attempt('read -', static fn () => \stream_get_contents($file));
    }

    /** @return Vector<string> */
    public static function lines(string $path): Vector
    {
        $text = Files::read($path);
        $lines = $text === '' ? [] : \explode("\n", self::withoutEnding(\str_replace("\r\n", "\n", $text), \str_ends_with($text, "\n")));
        return new Vector('list<string>', $lines);
    }

    /** @param \Closure(string): bool $visit */
    public static function eachLine(string $path, bool $keepsReturn, \Closure $visit): void
    {
        $file = Files::open($path, 'r');
        $line = Files::withoutMark(self::next($file, $path));
        for ($number = 1; $line !== ''; ++$number, $line = self::next($file, $path)) {
            if (!\mb_check_encoding($line, 'UTF-8')) {
                Files::undecodable($path, $number);
            }
            if (!$visit(self::withoutEnding($line, $keepsReturn))) {
                return;
            }
        }
    }

    /** @return resource */
    private static function standard()
    {
        // Whoever is on the other end may be waiting to see a prompt.
        Console::flush();
        return self::$standard ??= System::attempt('read standard input', static fn () => \fopen('php://stdin', 'rb'));
    }

    /** @param resource $file */
    private static function next($file, string $name): string
    {
        return System::attempt("read {$name}", static fn (): string => (string) \fgets($file));
    }

    private static function withoutEnding(string $line, bool $keepsReturn): string
    {
        $line = \str_ends_with($line, "\n") ? \substr($line, 0, -1) : $line;
        return !$keepsReturn && \str_ends_with($line, "\r") ? \substr($line, 0, -1) : $line;
    }
}
