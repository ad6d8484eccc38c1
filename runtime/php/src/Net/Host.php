<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Console;
use Mochi\Runtime\Program;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/**
 * Serves a program's `http.serve` under a web server. Each request runs the program from its start,
 * with new globals and no tasks, so nothing of one is left for the next.
 */
final class Host
{
    public static bool $isServing = false;

    /**
     * @param list<string> $extensions
     * @param \Closure(): void $topLevel
     */
    public function __construct(private readonly array $extensions, private readonly \Closure $topLevel)
    {
    }

    /**
     * @param array<string|list<string>> $headers by name
     * @param \Closure(int, array<list<string>>, string): void $reply is called once, with the status, headers and body
     */
    public function serve(string $method, string $target, string $client, array $headers, string $body, \Closure $reply): void
    {
        $head = ['', '', $method, $target, '', ''];
        foreach ($headers as $name => $values) {
            foreach ((array) $values as $value) {
                \array_push($head, \strtolower((string) $name), $value);
            }
        }
        $latin = static fn (string $bytes): string => Text::decoded($bytes, 'ISO-8859-1');
        $hasReplied = false;
        Program::restrainJit();
        Console::$logs = self::$isServing = true;
        Program::$exitIsRefused = 'under a web server';
        $answer = static function (int $status, Vector $headers, string $body) use ($reply, &$hasReplied): void {
            [$hasReplied, $byName] = [true, []];
            foreach (\array_chunk($headers->items, 2) as [$name, $value]) {
                $byName[(string) $name][] = (string) $value;
            }
            $reply($status, $byName, $body);
        };
        Server::$hosted = [\array_map($latin, $head), $latin($client), $body, $answer];
        try {
            $problem = Program::lacks($this->extensions) ?? Program::deeply(function (): void {
                ($this->topLevel)();
                Program::$tasks?->close();
            })?->describe();
            Program::$tasks?->reportUnawaited();
        } finally {
            Program::reset();
            Server::forget();
        }
        if ($problem !== null || !$hasReplied) {
            Console::report($problem ?? 'the program ended without an answer: it must call `http.serve`');
        }
        if (!$hasReplied) {
            $reply(500, ['content-type' => ['text/plain; charset=utf-8']], "internal server error\n");
        }
    }

    /** The request that PHP is handling, under PHP-FPM, FrankenPHP or `php -S`. */
    public function serveCurrent(): void
    {
        $given = static fn (string $name): string => \is_string($_SERVER[$name] ?? null) ? $_SERVER[$name] : '';
        $body = (string) \file_get_contents('php://input');
        if (\strlen($body) < (int) $given('CONTENT_LENGTH')) {
            Console::report('PHP has taken the body of a request for itself: set enable_post_data_reading=0');
            \http_response_code(500);
            return;
        }
        $headers = \getallheaders() ?: [];
        $this->serve($given('REQUEST_METHOD'), $given('REQUEST_URI'), $given('REMOTE_ADDR'), $headers, $body, self::send(...));
    }

    /** @param array<list<string>> $headers */
    private static function send(int $status, array $headers, string $body): void
    {
        // PHP would add a type, a charset and its own name.
        \ini_set('default_mimetype', '');
        \ini_set('default_charset', '');
        \header_remove();
        foreach ($headers as $name => $values) {
            \array_walk($values, static fn (string $value) => \header("{$name}: {$value}", false));
        }
        \http_response_code($status);
        echo $body;
    }
}
