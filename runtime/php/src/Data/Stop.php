<?php

declare(strict_types=1);

namespace Mochi\Runtime\Data;

/** Ends the reading of a document, after its last event. */
final class Stop extends \Exception
{
}
