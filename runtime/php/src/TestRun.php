<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Runs the `test` blocks of a library, each by itself, after its top level. */
final class TestRun
{
    private const string USAGE = 'arguments: [--list] [--filter TEXT]... [--file FILE] [--results FILE]';

    private function __construct(private readonly ?string $results)
    {
    }

    /**
     * @param list<string> $extensions
     * @param list<Test> $tests
     */
    public static function run(array $extensions, Test $topLevel, array $tests): never
    {
        Program::takeOver($extensions);
        $given = self::options(Io\System::args()->items);
        $selected = \array_filter($tests, static fn (Test $test): bool => self::selects($given, $test));
        if ($given['--list'] !== []) {
            \array_walk($selected, static fn (Test $test) => Console::line($test->title));
            Program::end(null);
        }
        $run = new self($given['--results'][0] ?? null);
        Program::$exitIsRefused = 'during the tests';
        ++Moves::$guards;
        $outcomes = $run->passes($topLevel, false) ? \array_map($run->passes(...), $selected) : [false];
        $passed = \count(\array_filter($outcomes));
        $failed = \count($outcomes) - $passed;
        Console::report("{$passed} passed, {$failed} failed");
        Program::$exitIsRefused = null;
        Program::end($failed > 0 ? null : Program::deeply(static fn () => Program::$tasks?->close()), \min($failed, 1));
    }

    /**
     * @param list<string> $words
     * @return array<string, list<string>>
     */
    private static function options(array $words): array
    {
        $given = ['--list' => [], '--filter' => [], '--file' => [], '--results' => []];
        while (($word = \array_shift($words)) !== null) {
            $value = $word === '--list' ? '' : \array_shift($words);
            if ($value === null || !isset($given[$word])) {
                Console::report("unexpected {$word}\n" . self::USAGE);
                exit(2);
            }
            $given[$word][] = $value;
        }
        return $given;
    }

    /** @param array<string, list<string>> $given */
    private static function selects(array $given, Test $test): bool
    {
        $isNamed = static fn (string $text): bool => \str_contains($test->title, $text);
        return \array_diff($given['--file'], [$test->file]) === []
            && \array_any($given['--filter'] ?: [''], $isNamed);
    }

    private function passes(Test $test, bool $reportsSuccess = true): bool
    {
        $start = \hrtime(true);
        $failure = Program::deeply($test->body);
        if ($failure instanceof Halt) {
            Program::$tasks = null;
            Stack::$depth = 0;
        }
        if ($failure === null && !$reportsSuccess) {
            return true;
        }
        $message = $failure?->describe();
        Console::report($message === null
            ? "PASS {$test->title}"
            : \str_replace("\n", "\n  ", "FAIL {$test->title}\n{$message}"));
        if ($this->results !== null) {
            $record = [
                'name' => $test->title,
                'file' => $test->file,
                'line' => $test->line,
                'status' => $message === null ? 'passed' : 'failed',
                'message' => $message ?? '',
                'seconds' => (\hrtime(true) - $start) / 1e9,
            ];
            Io\Files::append($this->results, (string) \json_encode($record, \JSON_INVALID_UTF8_SUBSTITUTE) . "\n");
        }
        return $failure === null;
    }
}
