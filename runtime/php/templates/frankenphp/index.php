<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

$host = new Mochi\Runtime\Net\Host(EXTENSIONS, ENTRY_MODULE::startUp(...));

// Under PHP-FPM and `php -S`, this script runs once for each request.
if (!isset($_SERVER['FRANKENPHP_WORKER'])) {
    $host->serveCurrent();
    return;
}
ignore_user_abort(true);
while (frankenphp_handle_request($host->serveCurrent(...))) {
    gc_collect_cycles();
}
