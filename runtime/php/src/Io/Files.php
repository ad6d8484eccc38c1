<?php

declare(strict_types=1);

namespace Mochi\Runtime\Io;

use Mochi\Runtime\Console;
use Mochi\Runtime\Panic;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** Reads and writes whole files. */
final class Files
{
    public const string MARK = "\u{feff}";

    private const array STREAMS = ['/dev/stdin' => 0, '/dev/stdout' => 1, '/dev/stderr' => 2];

    /** @return resource */
    public static function open(string $path, string $mode)
    {
        // PHP follows these links by itself, and finds no file where one leads to a pipe.
        $number = self::STREAMS[$path] ?? (\preg_match('~^/(?:dev|proc/self)/fd/(\d+)$~D', $path, $found) ? $found[1] : null);
        $name = System::path($path);
        $name = $number !== null && \PHP_SAPI === 'cli' && \realpath($name) === false ? "php://fd/{$number}" : $name;
        Console::flush();
        return System::attempt(($mode === 'r' ? 'read ' : 'write ') . $path, static fn () => \fopen($name, "{$mode}be"));
    }

    public static function read(string $path): string
    {
        $bytes = self::contents($path);
        $line = self::faultyLine($bytes);
        return $line === null ? self::withoutMark($bytes) : self::undecodable($path, $line);
    }

    /** @return Vector<string> */
    public static function readText(string $path, string $encoding): Vector
    {
        try {
            $bytes = $path === '-' ? Input::rest() : self::contents($path);
        } catch (Panic $panic) {
            return new Vector('list<string>', ['', 'unreadable', $panic->getMessage()]);
        }
        if ($encoding !== 'utf-8' && !\str_starts_with($bytes, self::MARK)) {
            // A byte-order mark knows better than the program does.
            $name = ["\xFF\xFE" => 'UTF-16LE', "\xFE\xFF" => 'UTF-16BE'][\substr($bytes, 0, 2)]
                ?? ($encoding === 'utf-16' ? 'UTF-16LE' : 'Windows-1252');
            if (!\mb_check_encoding($bytes, $name)) {
                return new Vector('list<string>', ['', 'undecodable', '1']);
            }
            $bytes = Text::decoded($bytes, $name);
        }
        $line = self::faultyLine($bytes);
        return new Vector('list<string>', $line === null ? [self::withoutMark($bytes), '', ''] : ['', 'undecodable', (string) $line]);
    }

    public static function withoutMark(string $text): string
    {
        return \str_starts_with($text, self::MARK) ? \substr($text, \strlen(self::MARK)) : $text;
    }

    public static function undecodable(string $path, int $line): never
    {
        throw new Panic(Panic::OTHER, "{$path}, line {$line}: this is not UTF-8 text; save it as UTF-8");
    }

    /** Through a new file beside it, unless it is a device, a pipe, or in a directory that takes none. */
    public static function write(string $path, string $bytes): void
    {
        $name = System::path($path);
        $exists = \file_exists($name);
        $target = $exists ? (string) \realpath($name) : $name;
        $isSpecial = $exists ? !\is_file($name) || \preg_match('~^/(proc/|dev/(?!shm/))~', $name) : \is_link($name);
        if ($isSpecial || !\is_writable(\dirname($target))) {
            self::fill($path, self::open($path, 'w'), $bytes);
            return;
        }
        if ($exists) {
            self::open($path, 'a');
        }
        $draft = \dirname($target) . '/.mochi-draft-' . \bin2hex(\random_bytes(6));
        $file = System::attempt("write {$path}", static fn () => \fopen($draft, 'xbe'));
        try {
            if ($exists) {
                System::attempt("write {$path}", static fn (): bool => \chmod($draft, (int) \fileperms($name) & 0o7777));
            }
            self::fill($path, $file, $bytes);
            try {
                System::attempt("write {$path}", static fn (): bool => \rename($draft, $target));
            } catch (Panic) {
                // A file that is mounted by itself cannot be renamed over.
                self::fill($path, self::open($path, 'w'), $bytes);
            }
        } finally {
            if (\file_exists($draft)) {
                \unlink($draft);
            }
        }
    }

    public static function append(string $path, string $text): void
    {
        self::fill($path, self::open($path, 'a'), $text);
    }

    public static function writeText(string $path, string $text, string $encoding): void
    {
        $bytes = match ($encoding) {
            'utf-16' => (string) \mb_convert_encoding(self::MARK . $text, 'UTF-16LE', 'UTF-8'),
            'windows-1252' => (string) \mb_convert_encoding($text, 'Windows-1252', 'UTF-8'),
            default => $text,
        };
        if ($encoding === 'windows-1252' && Text::decoded($bytes, 'Windows-1252') !== $text) {
            throw new Panic(Panic::OTHER, "cannot write {$path}: {$encoding} lacks one of its characters");
        }
        if ($path === '-') {
            Console::write($bytes);
        } else {
            self::write($path, $bytes);
        }
    }

    public static function contents(string $path): string
    {
        $file = self::open($path, 'r');
        return System::attempt("read {$path}", static fn () => \stream_get_contents($file));
    }

    /** @param resource $file */
    private static function fill(string $path, $file, string $bytes): void
    {
        System::attempt("write {$path}", static fn (): bool => \fwrite($file, $bytes) === \strlen($bytes) && \fclose($file));
    }

    private static function faultyLine(string $bytes): ?int
    {
        $isFaulty = static fn (string $text): bool => !\mb_check_encoding($text, 'UTF-8');
        return $isFaulty($bytes) ? 1 + (int) \array_find_key(\explode("\n", $bytes), $isFaulty) : null;
    }
}
