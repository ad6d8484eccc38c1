"""From generated PHP to a directory, a Phar, a Composer package or a server's bundle."""
