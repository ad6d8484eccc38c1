<?php

declare(strict_types=1);

namespace Mochi\Runtime\Io;

use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** What is in a directory, and changes to that. */
final class Directories
{
    public static function kind(string $path, bool $followsLinks): string
    {
        $name = System::path($path);
        return match (true) {
            !$followsLinks && \is_link($name) => 'link',
            \is_dir($name) => 'directory',
            \is_file($name) => 'file',
            default => \file_exists($name) ? 'other' : '',
        };
    }

    public static function size(string $path): int
    {
        // Unlike `filesize`, `fopen` tells why a file cannot be reached.
        $name = System::path($path);
        return System::attempt("measure {$path}", static fn () => \file_exists($name) || \fopen($name, 'rb') ? \filesize($name) : false);
    }

    /** @return Vector<string> */
    public static function list(string $path): Vector
    {
        $names = System::attempt("list {$path}", static fn () => \scandir(System::path($path), \SCANDIR_SORT_NONE));
        return new Vector('list<string>', \array_map(Text::decoded(...), \array_values(\array_diff($names, ['.', '..']))));
    }

    public static function makeDirectories(string $path): void
    {
        $name = System::path($path);
        if ($path !== '' && !\is_dir($name)) {
            System::attempt("make the directory {$path}", static fn (): bool => \mkdir($name, recursive: true));
        }
    }

    public static function remove(string $path): void
    {
        $remove = self::kind($path, false) === 'directory' ? \rmdir(...) : \unlink(...);
        System::attempt("remove {$path}", static fn (): bool => $remove(System::path($path)));
    }

    public static function rename(string $from, string $to): void
    {
        System::attempt("rename {$from}", static fn (): bool => \rename(System::path($from), System::path($to)));
    }
}
