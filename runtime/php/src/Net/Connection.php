<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Tasks\Scheduler;
use Mochi\Runtime\Tasks\Waiters;

/** HTTP/1.1, as RFC 9112 has it, for one client. It is a task of its own. */
final class Connection
{
    private const int MOST_HEAD_BYTES = 65_536;
    private const string TOKEN = '[-!#$%&\'*+.^_`|~0-9A-Za-z]++';
    private const string MALFORMED = "HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

    /** What has come. The bytes before `$start` have been used. */
    private string $input = '';
    private int $start = 0;

    /** How many more bytes the lines that are being read may have. */
    private int $budget = 0;
    private int $deadline = 0;
    private bool $isLast = false;

    /** @param resource $socket */
    public function __construct(private readonly Server $server, private readonly mixed $socket, private readonly string $client)
    {
        \stream_set_blocking($socket, false);
        \stream_set_read_buffer($socket, 0);
    }

    public function converse(): void
    {
        try {
            while (!$this->isLast) {
                $this->answer($this->request());
            }
        } catch (\UnexpectedValueException) {
            $this->send(self::MALFORMED);
        } catch (\UnderflowException) {
            // The client has gone, or is too slow.
        }
        // To close with bytes unread would reset the connection, and lose the reply.
        @\stream_socket_shutdown($this->socket, \STREAM_SHUT_WR);
        do {
            $this->start = \strlen($this->input);
        } while ($this->receive());
        \fclose($this->socket);
    }

    public function hangUp(): void
    {
        @\stream_socket_shutdown($this->socket, \STREAM_SHUT_RDWR);
    }

    private function answer(Request $request): void
    {
        if ($this->server->isClosed) {
            throw new \UnderflowException();
        }
        $output = '';
        $waiters = new Waiters();
        $this->isLast = $this->isLast || $request->body === null;
        $this->server->arrive($request, function (int $status, array $headers, string $body) use (&$output, $waiters, $request): void {
            // A status line may leave out its words, but not the space before them.
            $output = "HTTP/1.1 {$status} " . ($status === 200 ? 'OK' : '') . "\r\n"
                . \vsprintf(\str_repeat("%s: %s\r\n", \count($headers) >> 1), $headers)
                . ($status === 204 || $status === 304 ? '' : 'content-length: ' . \strlen($body) . "\r\n")
                . ($this->isLast ? "connection: close\r\n\r\n" : "\r\n")
                . ($request->method === 'HEAD' ? '' : $body);
            $waiters->wakeAll();
        });
        while ($output === '') {
            Scheduler::get()->await($waiters);
        }
        $this->isLast = !$this->send($output) || $this->isLast;
        --$this->server->unanswered;
    }

    private function request(): Request
    {
        $this->deadline = (int) \hrtime(true) + Server::PATIENCE;
        $this->budget = self::MOST_HEAD_BYTES;
        do {
            $line = $this->line();
        } while ($line === '');
        [, $method, $target, $minor] = self::parts('/^(' . self::TOKEN . ') ([^ \t]++) HTTP\/1\.([01])$/D', $line);
        [$this->isLast, $headers, $length, $isChunked, $expects] = [$minor === '0', [], null, false, false];
        while (($line = $this->line()) !== '') {
            [, $name, $value] = self::parts('/^(' . self::TOKEN . '):(.*+)$/D', $line);
            \array_push($headers, $name = \strtolower($name), $value = \trim($value, " \t"));
            if ($name === 'content-length' || $name === 'transfer-encoding') {
                // Where a body's end is in doubt, a proxy might find another request than this server does.
                $isFirst = $length === null;
                $isChunked = $name === 'transfer-encoding';
                $length = (int) self::parts($isChunked ? '/^chunked$/Di' : '/^\d{1,18}$/D', $isFirst ? $value : '')[0];
            }
            $this->isLast = $this->isLast || ($name === 'connection' && \stripos($value, 'close') !== false);
            $expects = $expects || ($name === 'expect' && \strtolower($value) === '100-continue');
        }
        if (($length ?? 0) > $this->server->mostBytes) {
            return new Request($method, $target, $this->client, $headers, null);
        }
        if ($expects) {
            $this->send("HTTP/1.1 100 Continue\r\n\r\n");
        }
        return new Request($method, $target, $this->client, $headers, $isChunked ? $this->chunks() : $this->bytes($length ?? 0));
    }

    /** Null as soon as there will be too much. */
    private function chunks(): ?string
    {
        for ($body = '', $size = 1; $size > 0;) {
            $this->budget = self::MOST_HEAD_BYTES;
            $size = \intval(self::parts('/^[0-9a-f]{1,15}(?=[; \t]|$)/Di', $this->line())[0], 16);
            if (\strlen($body) + $size > $this->server->mostBytes) {
                return null;
            }
            $body .= $this->bytes($size);
            // After the last chunk come trailers, which are dropped.
            while ($this->line() !== '') {
                if ($size !== 0) {
                    throw new \UnexpectedValueException();
                }
            }
        }
        return $body;
    }

    /** @return array<string> */
    private static function parts(string $pattern, string $text): array
    {
        return \preg_match($pattern, $text, $parts) ? $parts : throw new \UnexpectedValueException();
    }

    /** Without its CRLF. */
    private function line(): string
    {
        while (\strpos($this->input, "\n", $this->start) === false) {
            if (\strlen($this->input) - $this->start >= $this->budget || !$this->receive()) {
                throw new \UnderflowException();
            }
        }
        $line = $this->bytes(\strcspn($this->input, "\n", $this->start) + 1);
        if (($this->budget -= \strlen($line)) < 0) {
            throw new \UnderflowException();
        }
        return self::parts('/^([^\x00-\x08\x0A-\x1F\x7F]*+)\r\n$/D', $line)[1];
    }

    private function bytes(int $count): string
    {
        while (\strlen($this->input) - $this->start < $count) {
            if (!$this->receive()) {
                throw new \UnderflowException();
            }
        }
        $this->start += $count;
        return \substr($this->input, $this->start - $count, $count);
    }

    private function receive(): bool
    {
        // A client that never stops sending must not keep the others waiting.
        Scheduler::get()->pause();
        [$this->input, $this->start] = [\substr($this->input, $this->start), 0];
        while (\hrtime(true) < $this->deadline && ($bytes = @\fread($this->socket, 65_536)) !== false) {
            $this->input .= $bytes;
            if ($bytes !== '' || \feof($this->socket)) {
                return $bytes !== '';
            }
            Scheduler::get()->awaitAlarm($this->deadline, $this->socket);
        }
        return false;
    }

    private function send(string $bytes): bool
    {
        for ($sent = 0, $written = 1; $sent < \strlen($bytes); $sent += $written) {
            if ($written > 0) {
                $this->deadline = (int) \hrtime(true) + Server::PATIENCE;
            } else {
                Scheduler::get()->awaitAlarm($this->deadline, $this->socket, true);
            }
            $written = @\fwrite($this->socket, \substr($bytes, $sent, 1 << 20));
            if ($written === false || \hrtime(true) > $this->deadline) {
                return false;
            }
        }
        return true;
    }
}
