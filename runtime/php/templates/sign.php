<?php

// Signs standard input with the key in a file. It prints the signature in hex, and then the public key.

$refuse = static function (string $problem): never {
    fwrite(STDERR, $problem);
    exit(1);
};
extension_loaded('openssl') || $refuse('this PHP lacks the extension openssl. Install or enable it.');
$path = $argv[1][0] === '/' ? $argv[1] : "./{$argv[1]}";
$pem = is_file($path) && is_readable($path) ? file_get_contents($path) : $refuse('there is no such file to read.');
$key = openssl_pkey_get_private((string) $pem, '');
$details = $key === false ? false : openssl_pkey_get_details($key);
if ($key === false || $details === false || $details['type'] !== OPENSSL_KEYTYPE_RSA) {
    $refuse('it must be a private RSA key in PEM, without a passphrase.');
}
openssl_sign((string) stream_get_contents(STDIN), $signature, $key, OPENSSL_ALGO_SHA256) || $refuse('OpenSSL refused the key.');
echo bin2hex($signature), "\n", $details['key'];
