<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Standard output and standard error. */
final class Console
{
    /** So many writes in one period go out at once. Only a flood of them is gathered. */
    private const int DIRECT_WRITES = 200;
    private const int PERIOD = 50_000_000;
    private const int BUFFER_SIZE = 16_384;
    private const int CLOSED_PIPE_STATUS = 141;

    /** Under a web server, what is printed is no part of the response. */
    public static bool $logs = false;

    /** Otherwise this is a library, and prints with `echo` as its caller does. */
    private static bool $ownsStreams = false;
    private static string $waiting = '';
    private static int $writes = 0;
    private static int $periodEnd = 0;

    public static function takeOver(): void
    {
        self::$ownsStreams = true;
    }

    public static function line(string $text): void
    {
        self::write("{$text}\n");
    }

    public static function write(string $text): void
    {
        if (!self::$ownsStreams) {
            self::$logs ? \file_put_contents('php://stderr', $text) : print $text;
            return;
        }
        self::$waiting .= $text;
        if (($now = (int) \hrtime(true)) > self::$periodEnd) {
            self::$periodEnd = $now + self::PERIOD;
            self::$writes = 0;
        }
        if (++self::$writes <= self::DIRECT_WRITES || \strlen(self::$waiting) > self::BUFFER_SIZE) {
            self::flush();
        }
    }

    public static function flush(): void
    {
        $text = self::$waiting;
        self::$waiting = '';
        while ($text !== '') {
            $written = @\fwrite(\STDOUT, $text);
            if ($written === false) {
                self::giveUp(\error_get_last()['message'] ?? '');
            }
            $text = \substr($text, $written);
        }
    }

    /** A line on standard error. */
    public static function report(string $text): void
    {
        self::flush();
        if (!self::$ownsStreams) {
            \file_put_contents('php://stderr', "{$text}\n");
        } elseif (@\fwrite(\STDERR, "{$text}\n") === false) {
            exit(1);
        }
    }

    private static function giveUp(string $error): never
    {
        // A reader such as `head` that has seen enough is no error to report.
        if (\str_contains($error, 'errno=32 ')) {
            exit(self::CLOSED_PIPE_STATUS);
        }
        self::report('cannot write to standard output: ' . (string) \preg_replace('/.*errno=\d+ /', '', $error));
        exit(1);
    }
}
