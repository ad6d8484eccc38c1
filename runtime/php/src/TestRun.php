<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Test_runs\Module as Rules;

/** Runs the `test` blocks of a library, each by itself, after its top level. */
final class TestRun
{
    /** @param Vector<string> $words */
    private function __construct(private readonly Vector $words)
    {
    }

    /**
     * @param list<string> $extensions
     * @param list<Test> $tests
     */
    public static function run(array $extensions, Test $topLevel, array $tests): never
    {
        Program::takeOver($extensions);
        $run = new self(Io\System::args());
        $titles = new Vector('list<string>', \array_map(static fn (Test $test): string => $test->title, $tests));
        $files = new Vector('list<string>', \array_map(static fn (Test $test): string => $test->file, $tests));
        $chosen = Rules::chosen($run->words, $titles, $files);
        $selected = \array_map(static fn (int $at): Test => $tests[$at], $chosen->items);
        Program::$exitIsRefused = 'during the tests';
        ++Moves::$guards;
        $outcomes = $run->passes($topLevel, false) ? \array_map($run->passes(...), $selected) : [false];
        $passed = \count(\array_filter($outcomes));
        $failed = \count($outcomes) - $passed;
        Console::report("{$passed} passed, {$failed} failed");
        Program::$exitIsRefused = null;
        Program::end($failed > 0 ? null : Program::deeply(static fn () => Program::$tasks?->close()), \min($failed, 1));
    }

    private function passes(Test $test, bool $reportsSuccess = true): bool
    {
        $start = \hrtime(true);
        $failure = Program::deeply(static fn () => Program::settling($test->body));
        Stack::$depth = 0;
        if ($failure !== null || $reportsSuccess) {
            $nanoseconds = (int) (\hrtime(true) - $start);
            Rules::report($this->words, $test->title, $test->file, $test->line, $failure?->describe(), $nanoseconds);
        }
        return $failure === null;
    }
}
