"""Pieces of PHP: expressions that know how tightly they bind, literals, and marks of lines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from math import isinf, isnan

LOOSE, OR, AND, BITS, COMPARISON, JOIN, SHIFT, SUM, PRODUCT, UNARY, ATOM = range(11)
INDENT = "    "
# No literal holds this as it stands.
_MARK = "\0"
_PLAIN_TEXT = re.compile(r"[^\x00-\x1f\x7f'\\\ud800-\udfff]*")
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\", "$": "\\$"}
_LIMITS = {-(2**63): "\\PHP_INT_MIN", 2**63 - 1: "\\PHP_INT_MAX"}


class Code:
    __slots__ = ("binds", "text")

    def __init__(self, text: str, binds: int = ATOM) -> None:
        self.text = text
        self.binds = binds

    def __str__(self) -> str:
        return self.text

    def within(self, binds: int) -> str:
        return self.text if self.binds >= binds else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.within(ATOM)

    @property
    def operand(self) -> str:
        return self.within(UNARY)


def infix(left: Code, operator: str, right: Code, binds: int) -> Code:
    if binds == SHIFT:
        # Few readers know how loosely a shift binds.
        return Code(f"{left.operand} {operator} {right.operand}", SHIFT)
    first = left.within(binds + (binds in (COMPARISON, BITS)))
    return Code(f"{first} {operator} {right.within(binds + 1)}", binds)


def choice(test: Code | str, then: Code | str, otherwise: Code | str) -> Code:
    parts = (it if isinstance(it, str) else it.within(OR) for it in (test, then, otherwise))
    return Code("{} ? {} : {}".format(*parts), LOOSE)


def listed(parts: Iterable[Code | str]) -> str:
    return ", ".join(map(str, parts))


def quote(text: str) -> str:
    """A backslash is always doubled, so no text is ever taken for a qualified name."""
    if _PLAIN_TEXT.fullmatch(text):
        return f"'{text}'"
    whole = re.sub(r"[\ud800-\udfff]", "\ufffd", text)
    escaped = re.sub(
        r'[\x00-\x1f\x7f"\\$]', lambda it: _ESCAPES.get(it[0]) or f"\\x{ord(it[0]):02x}", whole
    )
    return f'"{escaped}"'


def number(value: float) -> Code:
    if isinstance(value, int) and value in _LIMITS:
        return Code(_LIMITS[value])
    text = repr(value)
    if isinstance(value, float) and (isnan(value) or isinf(value)):
        text = text.replace("nan", "\\NAN").replace("inf", "\\INF")
    return Code(text, UNARY if text[0] == "-" else ATOM)


def in_comment(text: str) -> str:
    """The runtime reads it back with `rawurldecode`."""
    return re.sub(
        r"[\x00-\x1f\x7f%*?\\\ud800-\udfff]",
        lambda it: "".join(f"%{byte:02X}" for byte in it[0].encode(errors="surrogateescape")),
        text,
    )


def indented(lines: Iterable[str]) -> list[str]:
    return [f"{INDENT}{line}" if line else "" for each in lines for line in each.split("\n")]


def mark(line: int) -> str:
    """What follows it comes from that line of Mochi."""
    return f"{_MARK}{line}{_MARK}"


def with_line_comments(lines: Iterable[str]) -> list[str]:
    """Each line of PHP gets one line of Mochi, in a comment, where a panic's trace finds it."""
    out = []
    for line in lines:
        text, *rest = line.split(_MARK)
        continued = " " * (len(text) - len(text.lstrip())) + INDENT
        current = rest[0] if rest else ""
        for at, following in zip(rest[::2], rest[1::2], strict=True):
            if at != current and text.strip():
                out.append(f"{text.rstrip()} // line {current}")
                text = continued
            text, current = text + following, at
        out.append(f"{text} // line {current}" if current else text)
    return out
