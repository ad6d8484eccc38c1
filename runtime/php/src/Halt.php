<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** It ends the program, the test or the library's call, from whichever task. */
final class Halt extends Failure
{
}
