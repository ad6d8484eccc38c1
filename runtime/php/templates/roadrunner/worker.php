<?php

declare(strict_types=1);

require __DIR__ . '/vendor/autoload.php';
require __DIR__ . '/autoload.php';

$host = new Mochi\Runtime\Net\Host(EXTENSIONS, ENTRY_MODULE::startUp(...));
$worker = new Spiral\RoadRunner\Http\HttpWorker(Spiral\RoadRunner\Worker::create());

while (($asked = $worker->waitRequest()) !== null) {
    $given = [];
    foreach ($asked->headers as $name => $values) {
        foreach ($values as $value) {
            array_push($given, strtolower((string) $name), $value);
        }
    }
    $target = (string) preg_replace('~^https?://[^/?]*~', '', $asked->uri);
    $host->serve(
        new Mochi\Runtime\Net\Request($asked->method, $target, $asked->remoteAddr, $given, $asked->body),
        static function (int $status, array $headers, string $body) use ($worker): void {
            $byName = [];
            foreach (array_chunk($headers, 2) as [$name, $value]) {
                $byName[$name][] = $value;
            }
            $worker->respond($status, $body, $byName);
        },
    );
}
