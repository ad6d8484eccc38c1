#!/usr/bin/env -S php -dopcache.enable_cli=1 -dopcache.jit=tracing -dopcache.jit_buffer_size=64M -dopcache.interned_strings_buffer=4
<?php

if (!extension_loaded('phar')) {
    fwrite(STDERR, "this program needs PHP's extension phar. Install or enable it.\n");
    exit(1);
}
Phar::mapPhar('program.phar');
require 'phar://program.phar/main.php';
