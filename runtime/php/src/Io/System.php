<?php

declare(strict_types=1);

namespace Mochi\Runtime\Io;

use Mochi\Runtime\Ints;
use Mochi\Runtime\Panic;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** What a program can ask of its process, and what PHP's calls into the system have in common. */
final class System
{
    /** False if `now` tells the real time. */
    private static int|false|null $seed = null;

    /** @return Vector<string> */
    public static function args(): Vector
    {
        // Under a web server, PHP may make these of the request's query.
        $words = \PHP_SAPI === 'cli' ? \array_slice((array) ($_SERVER['argv'] ?? $GLOBALS['argv'] ?? []), 1) : [];
        return new Vector('list<string>', \array_map(Text::decoded(...), \array_values($words)));
    }

    public static function env(string $name): ?string
    {
        // The process's own, and not those that a web server makes of a request's headers.
        $value = \str_contains($name, "\0") ? false : \getenv($name, true);
        return $value === false ? null : Text::decoded($value);
    }

    public static function now(): int
    {
        self::$seed ??= Ints::read(\trim(self::env('MOCHI_NOW_SEED') ?? ''), 10) ?? false;
        if (self::$seed !== false) {
            return self::$seed = Ints::add(Ints::multiply(self::$seed, 1664525), 1013904223) % 2147483647;
        }
        return (int) new \DateTimeImmutable('now', new \DateTimeZone('UTC'))->format('Uu') * 1000;
    }

    /** @return Vector<int> */
    public static function randomBytes(int $count): Vector
    {
        return Text::utf8($count > 0 ? \random_bytes($count) : '');
    }

    /** As PHP must be given it, which would take `http://...` or `data:...` for more than a file's name. */
    public static function path(string $path): string
    {
        \clearstatcache(true);
        if ($path === '' || \str_contains($path, "\0")) {
            return '/proc/self/no such file';
        }
        return $path[0] === '/' ? $path : "./{$path}";
    }

    /**
     * It panics if the call gives false or a warning, and no handler of the host's sees that.
     *
     * @template T
     * @param \Closure(): (T|false) $call
     * @return T
     */
    public static function attempt(string $action, \Closure $call): mixed
    {
        $warning = null;
        \set_error_handler(static function (int $level, string $message) use (&$warning): bool {
            $warning ??= $message;
            return true;
        });
        try {
            $result = $call();
        } finally {
            \restore_error_handler();
        }
        if ($result !== false && $warning === null) {
            return $result;
        }
        $reason = (string) \preg_replace('/^.*(errno=\d+|:) /s', '', $warning ?? 'it failed');
        $reason = match ($reason) {
            'Operation not permitted', 'Permission denied' => 'permission denied',
            'No such file or directory' => 'no such file or directory',
            default => $reason,
        };
        throw new Panic(Panic::OTHER, Text::decoded("cannot {$action}: {$reason}"));
    }
}
