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

    /**
     * A `try` that tells all that is known of the panic.
     *
     * @return Vector<string>
     */
    public static function attempt(\Closure $body): Vector
    {
        ++Moves::$guards;
        try {
            $body();
            return new Vector('list<string>', []);
        } catch (Panic $panic) {
            $place = $panic->locate() ? [$panic->getFile(), (string) $panic->getLine()] : ['', '0'];
            return new Vector('list<string>', [(string) $panic->getCode(), $panic->getMessage(), ...$place]);
        } finally {
            --Moves::$guards;
        }
    }

    #[\Override]
    public function summary(): string
    {
        return "panic: {$this->getMessage()} (code {$this->getCode()})";
    }
}
