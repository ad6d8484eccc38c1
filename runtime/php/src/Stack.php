<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Ends a recursion before it has used all memory. */
final class Stack
{
    public const int LIMIT = 1_500_000;

    /** How many closures that may recurse are running. */
    public static int $depth = 0;

    /** Made ahead, since a new exception would copy the whole stack. */
    private static ?Halt $overflow = null;

    public static function prepare(): Halt
    {
        $message = 'stack overflow: the recursion is too deep; check that it ends, or use a loop';
        return self::$overflow ??= new Halt($message, Failure::OTHER);
    }

    public static function overflow(): never
    {
        $halt = self::prepare();
        $halt->locate(\debug_backtrace(\DEBUG_BACKTRACE_IGNORE_ARGS, 100));
        throw $halt;
    }
}
