<?php

// An older PHP could not even read the classes.
if (PHP_VERSION_ID < 80400 || PHP_INT_SIZE < 8) {
    file_put_contents('php://stderr', 'this program needs a 64-bit PHP 8.4 or later, and this is ' . PHP_VERSION . "\n");
    exit(1);
}

spl_autoload_register(static function (string $class): void {
    $file = __DIR__ . '/src/' . strtr($class, '\\', '/') . '.php';
    if (is_file($file)) {
        require $file;
    }
});
