<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Strings, which are valid UTF-8, by their code points. */
final class Text
{
    /** Up to this many bytes, counting again is cheaper than remembering. */
    private const int SHORT = 64;
    private const int LEAST_ROOM = 4 << 20;
    private const int BYTES_FOR_A_POINT = 24;
    private const string SPACES = " \t\n\v\f\r\u{85}\u{a0}\u{1680}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}"
        . "\u{2006}\u{2007}\u{2008}\u{2009}\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}";

    /**
     * What is known of the latest strings, so that a loop over one is not quadratic. A string
     * keeps its hash, so finding it here takes no longer if it is long.
     *
     * @var array<int>
     */
    private static array $lengths = [];

    /** @var array<string|list<string>> generated code looks here first */
    public static array $points = [];
    private static int $rememberedBytes = 0;
    private static int $room = self::LEAST_ROOM;

    public static function length(string $text): int
    {
        if (\strlen($text) <= self::SHORT) {
            return \mb_strlen($text, 'UTF-8');
        }
        if (!isset(self::$lengths[$text])) {
            self::makeRoom(\strlen($text));
            self::$lengths[$text] = \mb_strlen($text, 'UTF-8');
        }
        return self::$lengths[$text];
    }

    /**
     * What an index finds a code point in: the string itself, if it is ASCII.
     *
     * @return string|list<string>
     */
    public static function points(string $text): string|array
    {
        if (!isset(self::$points[$text])) {
            $isAscii = self::length($text) === \strlen($text);
            self::makeRoom(\strlen($text) * ($isAscii ? 1 : self::BYTES_FOR_A_POINT));
            self::$points[$text] = $isAscii ? $text : \mb_str_split($text, 1, 'UTF-8');
        }
        return self::$points[$text];
    }

    /** @return list<string> */
    public static function characters(string $text): array
    {
        return \mb_strlen($text, 'UTF-8') === \strlen($text) ? \str_split($text) : \mb_str_split($text, 1, 'UTF-8');
    }

    public static function get(string $text, int $index): string
    {
        $points = self::$points[$text] ?? self::points($text);
        if (isset($points[$index])) {
            return $points[$index];
        }
        return \is_array($points) ? Lists::at($points, $index) : Lists::outOfRange($index, \strlen($text));
    }

    public static function character(string $text, int $index): string
    {
        return $index >= 0 ? (self::$points[$text] ?? self::points($text))[$index] ?? '' : self::slice($text, $index, $index + 1);
    }

    public static function codeAt(string $text, int $index): int
    {
        $point = self::get($text, $index);
        return \strlen($point) === 1 ? \ord($point) : (int) \mb_ord($point, 'UTF-8');
    }

    public static function slice(string $text, int $start, int $end): string
    {
        $length = self::length($text);
        $start = $start >= 0 ? $start : Lists::clamp($start, $length);
        $count = ($end >= 0 ? ($end < $length ? $end : $length) : Lists::clamp($end, $length)) - $start;
        if ($count <= 0 || $length === \strlen($text)) {
            return $count <= 0 ? '' : \substr($text, $start, $count);
        }
        // `mb_substr` walks from the start, so it is only for what is not far in.
        if ($start <= $count + self::SHORT) {
            return $start + $count === $length
                ? \substr($text, \strlen(\mb_substr($text, 0, $start, 'UTF-8')))
                : \mb_substr($text, $start, $count, 'UTF-8');
        }
        return \implode('', \array_slice((array) self::points($text), $start, $count));
    }

    public static function units(string $text, int $start, int $end): string
    {
        return \substr($text, $start, $end - $start);
    }

    public static function after(string $text, int $start, string $part): int
    {
        return \substr($text, $start, \strlen($part)) === $part ? $start + \strlen($part) : -1;
    }

    public static function find(string $text, string $part): int
    {
        $offset = \strpos($text, $part);
        return $offset === false ? -1 : \mb_strlen(\substr($text, 0, $offset), 'UTF-8');
    }

    /** @return Vector<string> */
    public static function split(string $text, string $separator): Vector
    {
        return new Vector('list<string>', $separator === '' ? self::characters($text) : \explode($separator, $text));
    }

    /** @param Vector<string> $parts */
    public static function join(Vector $parts, string $separator): string
    {
        return \implode($separator, $parts->items);
    }

    public static function trim(string $text): string
    {
        $text = \trim($text, " \t\n\v\f\r");
        $mayHaveMore = $text !== '' && (\ord($text[0]) | \ord($text[-1])) >= 0x80;
        return $mayHaveMore ? \mb_trim($text, self::SPACES, 'UTF-8') : $text;
    }

    public static function repeat(string $text, int $count): string
    {
        if (\strlen($text) * $count >= 1 << 31) {
            throw new Halt('out of memory', Failure::OTHER);
        }
        return $count > 0 ? \str_repeat($text, $count) : '';
    }

    public static function reverse(string $text): string
    {
        $points = self::points($text);
        return \is_string($points) ? \strrev($text) : \implode('', \array_reverse($points));
    }

    /** @return Vector<int> */
    public static function utf8(string $bytes): Vector
    {
        return new Vector('list<int>', \array_map(\ord(...), \str_split($bytes)));
    }

    /** @param Vector<int> $numbers of which only the low eight bits count */
    public static function bytes(Vector $numbers): string
    {
        $bytes = '';
        foreach ($numbers->items as $number) {
            $bytes .= \chr($number & 255);
        }
        return $bytes;
    }

    /** @param Vector<int> $points */
    public static function fromCodePoints(Vector $points): string
    {
        return \implode('', \array_map(static fn (int $point): string => (string) \mb_chr($point, 'UTF-8'), $points->items));
    }

    /** What is not valid in the encoding becomes U+FFFD. */
    public static function decoded(string $bytes, string $encoding = 'UTF-8'): string
    {
        if ($encoding === 'UTF-8' && \mb_check_encoding($bytes, $encoding)) {
            return $bytes;
        }
        $before = \mb_substitute_character();
        \mb_substitute_character(0xFFFD);
        $text = (string) \mb_convert_encoding($bytes, 'UTF-8', $encoding);
        \mb_substitute_character($before);
        return $text;
    }

    /** Once it is full, all is forgotten. There is always room for several of the largest. */
    private static function makeRoom(int $bytes): void
    {
        self::$room = \max(self::$room, 16 * $bytes);
        self::$rememberedBytes += $bytes + self::SHORT;
        if (self::$rememberedBytes > self::$room) {
            self::$lengths = self::$points = [];
            self::$rememberedBytes = $bytes;
        }
    }
}
