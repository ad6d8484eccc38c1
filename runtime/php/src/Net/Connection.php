<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Std\Http_wire\Module as Wire;
use Mochi\Runtime\Tasks\Scheduler;
use Mochi\Runtime\Tasks\Waiters;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** One client's socket, which a task of its own reads and writes as the standard library's HTTP says. */
final class Connection
{
    /** What has come. The bytes before `$start` have been used. */
    private string $input = '';
    private int $start = 0;
    private int $deadline = 0;

    /** @param resource $socket */
    public function __construct(private readonly Server $server, private readonly mixed $socket, private readonly string $client)
    {
        \stream_set_blocking($socket, false);
        \stream_set_read_buffer($socket, 0);
    }

    public function converse(): void
    {
        $wire = Wire::open($this->server->mostBytes);
        try {
            while ($this->serveOne($wire)) {
                continue;
            }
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

    /** Tells whether there was a request. */
    private function serveOne(mixed $wire): bool
    {
        $this->deadline = (int) \hrtime(true) + Server::PATIENCE;
        $line = $body = '';
        do {
            /** @var array{string, int, int, Vector<string>} $orders */
            $orders = Wire::step($wire, $line)->items;
            [$output, $bodyBytes, $lineBytes, $request] = $orders;
            $this->send($output);
            $body .= $this->bytes($bodyBytes);
        } while ($lineBytes > 0 && ($line = $this->line($lineBytes)) !== '');
        if ($request->items === [] || $this->server->isClosed) {
            return false;
        }
        [$reply, $waiters] = ['', new Waiters()];
        $answer = static function (int $status, Vector $headers, string $body) use (&$reply, $waiters, $wire): void {
            /** @var Vector<string> $headers */
            $reply = Wire::reply($wire, $status, $headers, $body, \strlen($body));
            $waiters->wakeAll();
        };
        $this->server->arrive($request->items, $this->client, $body, $answer);
        while ($reply === '') {
            Scheduler::get()->await($waiters);
        }
        try {
            $this->send($reply);
        } finally {
            --$this->server->unanswered;
        }
        return true;
    }

    private function line(int $mostBytes): string
    {
        while (($end = \strpos($this->input, "\n", $this->start)) === false || $end - $this->start >= $mostBytes) {
            if (\strlen($this->input) - $this->start >= $mostBytes || !$this->receive()) {
                throw new \UnderflowException();
            }
        }
        return Text::decoded($this->bytes($end + 1 - $this->start), 'ISO-8859-1');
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

    private function send(string $bytes): void
    {
        for ($sent = 0, $written = 1; $sent < \strlen($bytes); $sent += $written) {
            if ($written > 0) {
                $this->deadline = (int) \hrtime(true) + Server::PATIENCE;
            } else {
                Scheduler::get()->awaitAlarm($this->deadline, $this->socket, true);
            }
            $written = @\fwrite($this->socket, \substr($bytes, $sent, 1 << 20));
            if ($written === false || \hrtime(true) > $this->deadline) {
                throw new \UnderflowException();
            }
        }
    }
}
