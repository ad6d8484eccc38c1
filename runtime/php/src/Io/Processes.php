<?php

declare(strict_types=1);

namespace Mochi\Runtime\Io;

use Mochi\Runtime\Console;
use Mochi\Runtime\Panic;
use Mochi\Runtime\Text;
use Mochi\Runtime\Vector;

/** Runs other programs. */
final class Processes
{
    private const int CHUNK = 65_536;

    /**
     * @param Vector<string> $command
     * @return Vector<string>
     */
    public static function run(Vector $command, string $input): Vector
    {
        $name = $command->items[0];
        if ($name === '' || \str_contains(\implode('', $command->items), "\0")) {
            throw new Panic(Panic::OTHER, "cannot run {$name}: " . ($name === '' ? 'no such file or directory' : 'Invalid argument'));
        }
        Console::flush();
        $pipes = [];
        $process = System::attempt("run {$name}", static function () use ($command, &$pipes) {
            return \proc_open($command->items, [['pipe', 'r'], ['pipe', 'w'], ['pipe', 'w']], $pipes);
        });
        [$output, $errors] = self::converse($pipes, $input);
        $state = \proc_get_status($process);
        while ($state['running']) {
            \usleep(500);
            $state = \proc_get_status($process);
        }
        \proc_close($process);
        // As a shell gives it.
        $status = $state['signaled'] ? 128 + $state['termsig'] : $state['exitcode'];
        return new Vector('list<string>', [(string) $status, Text::decoded($output), Text::decoded($errors)]);
    }

    /**
     * It may wait to write before it reads, and may end without reading.
     *
     * @param array<int, resource> $pipes
     * @return list<string>
     */
    private static function converse(array $pipes, string $input): array
    {
        foreach ($pipes as $pipe) {
            \stream_set_blocking($pipe, false);
        }
        $said = [1 => '', 2 => ''];
        for ($sent = 0; $pipes !== [];) {
            [$reading, $writing, $none] = [\array_intersect_key($pipes, $said), \array_diff_key($pipes, $said), []];
            @\stream_select($reading, $writing, $none, null, null);
            foreach (($writing ?? []) + ($reading ?? []) as $number => $pipe) {
                if ($number === 0) {
                    $written = @\fwrite($pipe, \substr($input, $sent, self::CHUNK));
                    $isDone = $written === false || ($sent += $written) === \strlen($input);
                } else {
                    $said[$number] .= (string) \fread($pipe, self::CHUNK);
                    $isDone = \feof($pipe);
                }
                if ($isDone) {
                    \fclose($pipe);
                    unset($pipes[$number]);
                }
            }
        }
        return \array_values($said);
    }
}
