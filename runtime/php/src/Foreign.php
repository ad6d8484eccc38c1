<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** `extern fun`, through the FFI extension. */
final class Foreign
{
    /** @var array<string, \FFI> */
    private static array $bound = [];

    /** @var array<string, string> for a library inside a Phar, its copy on the disk */
    private static array $copies = [];

    /**
     * @param string|null $library null for those that PHP has loaded, such as C's own
     * @param list<int|float|bool> $arguments
     */
    public static function call(?string $library, string $declaration, string $symbol, array $arguments): int|float|bool|null
    {
        try {
            $code = self::$bound["{$library}{$declaration}"] ??= \FFI::cdef(
                "{$declaration} int fflush(void *);",
                $library === null ? null : self::onDisk($library),
            );
        } catch (\FFI\Exception $error) {
            throw new Panic(Panic::FOREIGN, "cannot call the C function `{$symbol}`: {$error->getMessage()}");
        }
        // Each side has its own buffer for standard output.
        Console::flush();
        /** @var int|float|bool|null $result */
        $result = $code->$symbol(...$arguments);
        // @mago-expect analysis:non-existent-method
        $code->fflush(null);
        return $result;
    }

    private static function onDisk(string $library): string
    {
        if (!\str_starts_with($library, 'phar://')) {
            return $library;
        }
        if (!isset(self::$copies[$library])) {
            $copy = @\tempnam(\sys_get_temp_dir(), 'mochi');
            if ($copy === false || !\copy($library, $copy)) {
                throw new Panic(Panic::FOREIGN, 'cannot copy the program\'s C to ' . \sys_get_temp_dir() . ': set TMPDIR');
            }
            self::$copies[$library] = $copy;
            \register_shutdown_function(static fn (): bool => \unlink($copy));
        }
        return self::$copies[$library];
    }
}
