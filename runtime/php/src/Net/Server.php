<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Panic;
use Mochi\Runtime\Tasks\Scheduler;
use Mochi\Runtime\Tasks\Waiters;
use Mochi\Runtime\Vector;

/**
 * The operations `server.*`. Under a web server they listen on no port, and serve its one request.
 *
 * @phpstan-type Reply \Closure(int, Vector<string>, string): void
 */
final class Server
{
    public const int PATIENCE = 30_000_000_000;

    private const int MOST_CONNECTIONS = 1000;

    /** @var array{list<string>, string, string, Reply}|null what a web server has handed over for `arrive` */
    public static ?array $hosted = null;

    /** @var array<int, self> */
    private static array $open = [];

    /** @var array<int, array{self, Reply}> who replies, by ticket */
    private static array $owed = [];
    private static int $numbers = 0;

    public private(set) bool $isClosed = false;

    /** A request counts from its arrival until its reply is sent. */
    public int $unanswered = 0;

    /** @var array<int, Connection> */
    private array $connections = [];

    /** @var \SplQueue<list<string>> */
    private readonly \SplQueue $arrivals;
    private readonly Waiters $acceptors;

    /** @param resource|null $socket */
    private function __construct(private readonly mixed $socket, public readonly int $mostBytes)
    {
        $this->arrivals = new \SplQueue();
        $this->acceptors = new Waiters();
    }

    /** @return Vector<int> */
    public static function listen(string $host, int $port, int $mostBytes): Vector
    {
        $socket = Host::$isServing ? null : self::bind($host, $port);
        $server = self::$open[$number = ++self::$numbers] = new self($socket, $mostBytes);
        if ($socket !== null) {
            $port = (int) \substr((string) \strrchr((string) \stream_socket_get_name($socket, false), ':'), 1);
            Scheduler::get()->enqueue(static fn () => $server->takeConnections($socket));
        }
        return new Vector('list<int>', [$number, $port]);
    }

    /** @return Vector<string> */
    public static function accept(int $number): Vector
    {
        $request = (self::$open[$number] ?? null)?->nextRequest();
        if ($request === null) {
            unset(self::$open[$number]);
        }
        return new Vector('list<string>', $request ?? []);
    }

    /** @param Vector<string> $headers */
    public static function reply(int $ticket, int $status, Vector $headers, string $body): void
    {
        [$server, $reply] = self::$owed[$ticket] ?? [null, null];
        unset(self::$owed[$ticket]);
        if ($server !== null && $reply !== null) {
            $reply($status, $headers, $body);
            if ($server->socket === null) {
                --$server->unanswered;
                $server->acceptors->wakeAll();
            }
        }
    }

    public static function close(int $number): void
    {
        $server = self::$open[$number] ?? null;
        if ($server !== null && !$server->isClosed) {
            $server->isClosed = true;
            if ($server->socket !== null) {
                \fclose($server->socket);
            }
            $server->acceptors->wakeAll();
        }
    }

    /** Of all that an earlier request has left. */
    public static function forget(): void
    {
        [self::$open, self::$owed, self::$hosted, self::$numbers] = [[], [], null, 0];
    }

    /**
     * @param list<string> $request as `wire.step` gives it
     * @param Reply $reply
     */
    public function arrive(array $request, string $client, string $body, \Closure $reply): void
    {
        self::$owed[$ticket = ++self::$numbers] = [$this, $reply];
        ++$this->unanswered;
        [, $problem, $method, $target] = $request;
        $problem = match (true) {
            $problem !== '' || \strlen($body) > $this->mostBytes => 'too large',
            default => \mb_check_encoding($body, 'UTF-8') ? '' : 'undecodable',
        };
        \array_splice($request, 0, 6, [(string) $ticket, $problem, $method, $target, $client, $problem === '' ? $body : '']);
        $this->arrivals->enqueue($request);
        $this->acceptors->wakeAll();
    }

    /** @return list<string>|null */
    private function nextRequest(): ?array
    {
        if ($this->socket === null && !$this->isClosed) {
            if (self::$hosted !== null) {
                $this->arrive(...self::$hosted);
            }
            self::$hosted = null;
            $this->isClosed = true;
        }
        // Under a web server, that one sets the time. A handler that dies unanswered ends this wait.
        while ($this->arrivals->isEmpty() && ($this->socket === null ? $this->unanswered > 0 : !$this->isClosed)) {
            Scheduler::get()->await($this->acceptors);
        }
        if (!$this->arrivals->isEmpty()) {
            return $this->arrivals->dequeue();
        }
        for ($end = \hrtime(true) + self::PATIENCE; $this->unanswered > 0 && \hrtime(true) < $end;) {
            Scheduler::sleep(1_000_000);
        }
        foreach ($this->connections as $connection) {
            $connection->hangUp();
        }
        return null;
    }

    /** @return resource */
    private static function bind(string $host, int $port)
    {
        $address = 'tcp://' . (\str_contains($host, ':') ? "[{$host}]" : $host) . ":{$port}";
        $context = \stream_context_create(['socket' => ['backlog' => 4096, 'tcp_nodelay' => true]]);
        return @\stream_socket_server($address, $code, $reason, context: $context)
            ?: throw new Panic(Panic::OTHER, "cannot listen on {$host}:{$port}: {$reason}");
    }

    /** @param resource $listener */
    private function takeConnections($listener): void
    {
        $scheduler = Scheduler::get();
        while (!$this->isClosed) {
            $socket = @\stream_socket_accept($listener, 0, $peer);
            if ($socket === false) {
                $scheduler->awaitAlarm(\PHP_INT_MAX, $listener);
            } elseif (\count($this->connections) < self::MOST_CONNECTIONS) {
                $client = (string) \preg_replace('/^\[(::ffff:(?=\d+\.))?|\]?:\d+$/', '', (string) $peer);
                $connection = $this->connections[$number = (int) $socket] = new Connection($this, $socket, $client);
                $scheduler->enqueue(function () use ($connection, $number): void {
                    $connection->converse();
                    unset($this->connections[$number]);
                });
            }
            $socket = null;
        }
    }
}
