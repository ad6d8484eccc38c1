<?php

declare(strict_types=1);

require __DIR__ . '/vendor/autoload.php';
require __DIR__ . '/autoload.php';

$host = new Mochi\Runtime\Net\Host(EXTENSIONS, ENTRY_MODULE::startUp(...));
$worker = new Spiral\RoadRunner\Http\HttpWorker(Spiral\RoadRunner\Worker::create());
$reply = static fn (int $status, array $headers, string $body) => $worker->respond($status, $body, $headers);

while (($asked = $worker->waitRequest()) !== null) {
    $target = (string) preg_replace('~^https?://[^/?]*~', '', $asked->uri);
    $host->serve($asked->method, $target, $asked->remoteAddr, $asked->headers, $asked->body, $reply);
}
