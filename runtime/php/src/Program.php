<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** The start and the end of a program. */
final class Program
{
    /** PHP frees a long chain of objects by recursion, on these. Only what is used takes memory. */
    private const string OWN_STACK = '256M';
    private const string TASK_STACK = '64M';

    public static ?Concurrency $tasks = null;

    /** Where `exit` may not end the process, these words say why. */
    public static ?string $exitIsRefused = 'in a library';

    /** @var array<string, true> */
    private static array $started = [];

    private static bool $ownsCollector = false;

    /** For a library that can make a value hold itself. Without one, looking for cycles only costs time. */
    public static function collectCycles(): void
    {
        if (self::$ownsCollector) {
            \gc_enable();
        }
    }

    /** Tells whether the library's top level is still to run. */
    public static function starts(string $library): bool
    {
        $isFirst = !isset(self::$started[$library]);
        self::$started[$library] = true;
        return $isFirst;
    }

    /** Every top level will run again, and so give each global a new value. */
    public static function reset(): void
    {
        self::$started = [];
        self::$tasks = null;
        Stack::$depth = 0;
    }

    /** With its register allocator, the tracing JIT of PHP 8.4 and 8.5 gets some loops wrong. */
    public static function restrainJit(): void
    {
        $mode = \strtolower((string) \ini_get('opcache.jit'));
        if (\in_array($mode, ['tracing', 'on', '1'], true) || \preg_match('/^\d?[12]5\d$/D', $mode)) {
            // It is refused where OPcache is off.
            @\ini_set('opcache.jit', '1054');
        }
    }

    /**
     * @param list<string> $extensions
     * @return string|null a message, if one is missing
     */
    public static function lacks(array $extensions): ?string
    {
        $missing = \array_filter($extensions, static fn (string $name): bool => $name === '' || !\extension_loaded($name));
        return $missing === [] ? null : \sprintf(
            'this program needs PHP\'s %s, which %s lacks. Install or enable it.',
            \implode(' and ', \array_map(static fn (string $name): string => "extension {$name}", $missing)),
            \PHP_BINARY ?: 'this PHP',
        );
    }

    /**
     * @param list<string> $extensions
     * @param \Closure(): void $topLevel
     */
    public static function run(array $extensions, \Closure $topLevel): never
    {
        self::takeOver($extensions);
        self::$exitIsRefused = null;
        self::end(self::deeply(static function () use ($topLevel): void {
            $topLevel();
            self::$tasks?->close();
        }));
    }

    /**
     * Sets all of php.ini that a result could depend on.
     *
     * @param list<string> $extensions
     */
    public static function takeOver(array $extensions): void
    {
        Console::takeOver();
        if (($message = self::lacks($extensions)) !== null) {
            Console::report($message);
            exit(1);
        }
        \error_reporting(-1);
        \ini_set('display_errors', 'stderr');
        \ini_set('log_errors', '0');
        \ini_set('memory_limit', '-1');
        \ini_set('max_execution_time', '0');
        \ini_set('zend.exception_ignore_args', '1');
        \gc_disable();
        self::$ownsCollector = true;
        self::restrainJit();
        \register_shutdown_function(static function (): void {
            Console::flush();
            $error = \error_get_last();
            if ($error !== null && $error['type'] === \E_ERROR) {
                exit(1);
            }
        });
    }

    /**
     * Runs a test or a library's call, and then its messages, even if it has failed.
     *
     * @template T
     * @param \Closure(): T $body
     * @return T
     */
    public static function settling(\Closure $body): mixed
    {
        try {
            try {
                $result = $body();
            } catch (Panic | Abort $own) {
                $result = null;
            }
            self::$tasks?->settle();
        } catch (Failure $late) {
            self::$tasks = $late instanceof Halt ? null : self::$tasks;
            throw $own ?? $late;
        }
        return isset($own) ? throw $own : $result;
    }

    /** @param \Closure(): void $body */
    public static function deeply(\Closure $body): ?Failure
    {
        Stack::prepare();
        \ini_set('fiber.stack_size', self::OWN_STACK);
        try {
            (new \Fiber(static function () use ($body): void {
                \ini_set('fiber.stack_size', self::TASK_STACK);
                $body();
            }))->start();
            return null;
        } catch (Failure $failure) {
            return $failure;
        }
    }

    public static function end(?Failure $failure, int $status = 0): never
    {
        $hasFailed = self::$tasks?->reportUnawaited() || $failure !== null;
        if ($failure !== null) {
            Console::report($failure->describe());
        }
        Console::flush();
        exit($status ?: (int) $hasFailed);
    }

    public static function exit(int $status): never
    {
        if (self::$exitIsRefused !== null) {
            throw new Abort("exit({$status}) was called " . self::$exitIsRefused);
        }
        self::end(null, $status & 255);
    }
}
