"""`mochi_php_phar`, `mochi_composer_package`, `mochi_php_server`, and tests on PHP."""
