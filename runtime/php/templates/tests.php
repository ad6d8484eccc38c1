<?php

declare(strict_types=1);

require __DIR__ . '/autoload.php';

Mochi\Runtime\TestRun::run(
    EXTENSIONS,
    new Mochi\Runtime\Test('top level', ENTRY_FILE, 1, ENTRY_MODULE::startUp(...)),
    ENTRY_MODULE::testCases(),
);
