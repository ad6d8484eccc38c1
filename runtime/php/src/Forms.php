<?php

declare(strict_types=1);

namespace Mochi\Runtime;

use Mochi\Runtime\Std\Float_text\Module as FloatText;
use Mochi\Runtime\Std\Text_forms\Module as TextForms;

/** The text forms of values, which the standard library gives for all but the plainest. */
final class Forms
{
    public static function float(float $number): string
    {
        // PHP writes these as Mochi does.
        $size = \abs($number);
        return $size >= 1e-4 && $size < 1e6 ? \sprintf('%.*h', -1, $number) : FloatText::alone($number);
    }

    /** What `str` gives. */
    public static function plain(mixed $value): string
    {
        return \is_string($value) || \is_int($value) ? (string) $value : TextForms::plain($value);
    }

    /** What `print` writes. */
    public static function printed(mixed ...$values): string
    {
        $texts = [];
        foreach ($values as $value) {
            $texts[] = match (true) {
                \is_string($value), \is_int($value) => $value,
                \is_float($value) => self::float($value),
                \is_bool($value) => $value ? 'true' : 'false',
                default => TextForms::printed($value),
            };
        }
        return \implode(' ', $texts);
    }
}
