<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** It ends the program, the test or the library's call, from whichever task. */
final class Halt extends Failure
{
    public static function over(Failure $cause, string $more = ''): self
    {
        $text = $cause instanceof Panic ? new Panic($cause->code(), $cause->getMessage() . $more) : $cause;
        return (new self($text->summary(), $cause->code()))->isAt($cause);
    }
}
