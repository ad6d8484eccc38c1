<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** What Mochi's `try` catches, and what a library throws at its caller. */
final class Panic extends Failure
{
    public function __construct(int $code, string $message)
    {
        parent::__construct($message, $code);
    }

    public static function absent(): never
    {
        throw new self(self::CAST, 'a value is needed here, but there is none');
    }

    #[\Override]
    public function summary(): string
    {
        return "panic: {$this->getMessage()} (code {$this->getCode()})";
    }
}
