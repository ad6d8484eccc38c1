<?php

declare(strict_types=1);

require __DIR__ . '/autoload.php';

Mochi\Runtime\Program::run(EXTENSIONS, static function (): void {
    ENTRY_MODULE::startUp();
});
