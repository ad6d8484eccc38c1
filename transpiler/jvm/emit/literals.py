"""Java's literals, and the ways round its limits on their size."""

from __future__ import annotations

from transpiler.jvm.emit import tree
from transpiler.jvm.emit.unit import Unit

# A Java string literal holds 65,535 bytes, and a code point takes up to six of them.
_CHUNK = 10_000

_ESCAPES = {code: f"\\{code:03o}" for code in (*range(0x20), *range(0x7F, 0xA0))} | {
    ord(character): f"\\{letter}"
    for character, letter in zip('"\\\b\t\n\f\r', '"\\btnfr', strict=True)
}
# Invisible characters that would make the source read differently from how it runs.
_ESCAPES |= {code: f"\\u{code:04x}" for code in (*range(0x2028, 0x202F), *range(0x2066, 0x206A))}


def java_string(text: str) -> tree.Expr:
    return tree.Atom(f'"{text.translate(_ESCAPES)}"')


def chunks(text: str) -> list[tree.Expr]:
    return [java_string(text[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)]


def code_point(character: str) -> tree.Expr:
    if not character.isascii():
        return tree.Atom(hex(ord(character)))
    return tree.Atom("'\\''" if character == "'" else f"'{character.translate(_ESCAPES)}'")


def float_literal(unit: Unit, value: float) -> tree.Expr:
    text = repr(float(value))
    name = {"inf": "POSITIVE_INFINITY", "-inf": "NEGATIVE_INFINITY", "nan": "NaN"}.get(text)
    return tree.Atom(f"{unit.name_of('java.lang.Double')}.{name}" if name else text)


def new_string(unit: Unit, text: str) -> tree.Expr:
    if len(text) > _CHUNK:
        return unit.call("Literals.string", chunks(text))
    return unit.call("Str.of", [java_string(text)])


def string_constant(unit: Unit, text: str) -> tree.Expr:
    if not text:
        return tree.Atom(f"{unit.runtime('Str')}.EMPTY")
    return unit.constant(
        text, constant_name(text), unit.runtime("Str"), lambda: new_string(unit, text)
    )


def bigint_constant(unit: Unit, value: int) -> tree.Expr:
    big_integer = unit.name_of("java.math.BigInteger")
    if value.bit_length() < 64:
        name = f"BIG_{value}".replace("-", "MINUS_")
        made: tree.Expr = tree.Call(tree.Atom(big_integer), "valueOf", [tree.Atom(f"{value}L")])
    else:
        name = "BIG"
        made = unit.call("Literals.bigint", chunks(f"{value:x}"))
    return unit.constant(value, name, big_integer, lambda: made)


def packed(values: list[object]) -> list[tree.Expr]:
    """The items of a container, as `Literals.container` reads them."""
    texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    return chunks("".join(f"{len(text.encode('utf-16-le')) // 2}:{text}" for text in texts))


_SYMBOLS = {" ": "SPACE", "\n": "NEWLINE", ",": "COMMA", ", ": "COMMA_SPACE", "-": "DASH"}


def constant_name(text: str) -> str:
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in text[:32]).upper().split()
    if not words:
        return _SYMBOLS.get(text, "TEXT")
    name = "_".join(words[:4])
    return name if name[0].isalpha() and len(name) > 1 else f"TEXT_{name}"
