<?php

declare(strict_types=1);

namespace Mochi\Runtime\Net;

use Mochi\Runtime\Console;
use Mochi\Runtime\Io\System;
use Mochi\Runtime\Map;
use Mochi\Runtime\Tasks\Scheduler;
use Mochi\Runtime\Text;

/** One HTTP request and its response, with curl. A problem never holds a header's value or the URL. */
final class Client
{
    private const int MOST_BODY_BYTES = 1 << 30;
    private const int LONGEST_NAP = 5_000_000;
    private const array AUTHORITIES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
    private const array CHARSETS = [
        'iso-8859-1' => 'Windows-1252', 'latin1' => 'Windows-1252', 'windows-1252' => 'Windows-1252',
        'us-ascii' => 'Windows-1252', 'utf-16' => 'UTF-16LE', 'utf-16le' => 'UTF-16LE', 'utf-16be' => 'UTF-16BE',
    ];

    /** Keeps connections open between requests. */
    private static ?\CurlShareHandle $connections = null;

    private string $body = '';

    /** @var array<string> */
    private array $headers = [];

    /**
     * @param Map<string, string> $headers
     * @return Map<string, mixed>
     */
    public static function exchange(string $method, string $url, Map $headers, ?string $body, float $seconds, bool $takesTurns = false): Map
    {
        Console::flush();
        $start = \hrtime(true);
        $client = new self();
        $curl = \curl_init();
        $error = \CURLE_URL_MALFORMAT;
        if (!\str_contains($url, "\0") && \curl_setopt_array($curl, $client->options($method, $url, $headers, $body, $seconds))) {
            if ($takesTurns) {
                self::performInTurns($curl);
            } else {
                \curl_exec($curl);
            }
            $error = \curl_errno($curl);
        }
        /** @var Map<string, mixed> */
        return new Map('map<string,any>', ['seconds' => (\hrtime(true) - $start) / 1e9] + ($error !== 0
            ? ['problem' => self::explained($error)]
            : [
                'status' => \curl_getinfo($curl, \CURLINFO_RESPONSE_CODE),
                'headers' => new Map('map<string,string>', $client->headers),
                'body' => $client->decodedBody(),
            ]));
    }

    /**
     * @param Map<string, string> $headers
     * @return array<int, mixed>
     */
    private function options(string $method, string $url, Map $headers, ?string $body, float $seconds): array
    {
        if (self::$connections === null) {
            \curl_share_setopt(self::$connections = \curl_share_init(), \CURLSHOPT_SHARE, \CURL_LOCK_DATA_CONNECT);
        }
        $lines = [];
        foreach ($headers->items as $name => $value) {
            // A name with only a colon would take the header away.
            $lines[] = $value === '' ? "{$name};" : "{$name}: {$value}";
        }
        $body ??= \in_array($method, ['POST', 'PUT', 'PATCH'], true) ? '' : null;
        return \array_filter([
            \CURLOPT_URL => $url,
            \CURLOPT_PROTOCOLS => \CURLPROTO_HTTP | \CURLPROTO_HTTPS,
            \CURLOPT_CUSTOMREQUEST => $method,
            \CURLOPT_HTTPHEADER => [...$lines, 'Expect:', 'Content-Type:'],
            \CURLOPT_POSTFIELDS => $body,
            \CURLOPT_NOBODY => $method === 'HEAD' ?: null,
            \CURLOPT_CAINFO => System::env('SSL_CERT_FILE') ?? self::authorities(),
            \CURLOPT_CAPATH => System::env('SSL_CERT_DIR'),
            \CURLOPT_TIMEOUT_MS => $seconds < 2e6 ? (int) ($seconds * 1000) + 1 : 0,
            \CURLOPT_NOSIGNAL => true,
            \CURLOPT_PATH_AS_IS => true,
            \CURLOPT_SUPPRESS_CONNECT_HEADERS => true,
            \CURLOPT_USERAGENT => 'mochi',
            \CURLOPT_ENCODING => 'gzip',
            \CURLOPT_SHARE => self::$connections,
            \CURLOPT_WRITEFUNCTION => $this->onBody(...),
            \CURLOPT_HEADERFUNCTION => $this->onHeader(...),
        ], static fn (mixed $value): bool => $value !== null);
    }

    /** A PHP that has been moved, as the rules' own is, looks for them where it was built. */
    private static function authorities(): ?string
    {
        $own = \ini_get('openssl.cafile') ?: \ini_get('curl.cainfo') ?: \curl_getinfo(\curl_init(), \CURLINFO_CAINFO);
        return !\is_string($own) || @\is_file($own) ? null : \array_find(self::AUTHORITIES, static fn (string $file): bool => @\is_file($file));
    }

    /** PHP does not show curl's sockets, so this looks again and again, ever less often. */
    private static function performInTurns(\CurlHandle $curl): void
    {
        $transfers = \curl_multi_init();
        \curl_multi_add_handle($transfers, $curl);
        try {
            for ($nap = 50_000; \curl_multi_exec($transfers, $running) === \CURLM_OK && $running > 0;) {
                Scheduler::sleep(\curl_multi_select($transfers, 0) > 0 ? 0 : $nap = \min(2 * $nap, self::LONGEST_NAP));
            }
            \curl_multi_info_read($transfers, $queued);
        } finally {
            \curl_multi_remove_handle($transfers, $curl);
        }
    }

    private function onBody(\CurlHandle $curl, string $bytes): int
    {
        $this->body .= $bytes;
        return \strlen($this->body) > self::MOST_BODY_BYTES ? 0 : \strlen($bytes);
    }

    /** Of a repeated header it keeps the first, and of several responses the last. */
    private function onHeader(\CurlHandle $curl, string $line): int
    {
        $parts = \explode(':', Text::decoded($line), 2);
        if (\str_starts_with($line, 'HTTP/')) {
            $this->headers = [];
        } elseif (isset($parts[1])) {
            $this->headers[\strtolower($parts[0])] ??= \trim($parts[1]);
        }
        return \strlen($line);
    }

    private function decodedBody(): string
    {
        \preg_match('/charset="?([^"; ]*)/', \strtolower($this->headers['content-type'] ?? ''), $charset);
        return Text::decoded($this->body, self::CHARSETS[$charset[1] ?? ''] ?? 'UTF-8');
    }

    private static function explained(int $error): string
    {
        return match ($error) {
            \CURLE_OPERATION_TIMEDOUT => 'timed out',
            \CURLE_COULDNT_CONNECT => 'cannot connect',
            \CURLE_URL_MALFORMAT => 'this is not a URL',
            \CURLE_WRITE_ERROR => 'the body is over 1 GiB',
            \CURLE_SSL_CONNECT_ERROR, \CURLE_SSL_CACERT => 'TLS failed: ' . (string) \curl_strerror($error),
            default => (string) \curl_strerror($error),
        };
    }
}
