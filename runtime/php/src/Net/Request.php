<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Text;

/** What a client has sent. */
final readonly class Request
{
    /**
     * @param list<string> $headers names and values in turn
     * @param string|null $body null if it was too large
     */
    public function __construct(
        public string $method,
        public string $target,
        public string $client,
        public array $headers,
        public ?string $body,
    ) {
    }

    /** @return list<string> as `server.accept` gives it */
    public function arrival(int $ticket, int $mostBytes): array
    {
        $problem = match (true) {
            $this->body === null || \strlen($this->body) > $mostBytes => 'too large',
            default => \mb_check_encoding($this->body, 'UTF-8') ? '' : 'undecodable',
        };
        $latin = static fn (string $bytes): string => Text::decoded($bytes, 'ISO-8859-1');
        $head = \array_map($latin, [$this->method, $this->target, $this->client]);
        return [(string) $ticket, $problem, ...$head, $problem === '' ? (string) $this->body : '', ...\array_map($latin, $this->headers)];
    }
}
