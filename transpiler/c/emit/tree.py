"""C's statements, and their printer, which keeps `#line` true to the Mochi source."""

from __future__ import annotations

from collections.abc import Iterable

_INDENT = "    "
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}


class Line:
    """`line` is its line in the Mochi file, or 0 if it has none."""

    __slots__ = ("line", "text")

    def __init__(self, text: str, line: int = 0) -> None:
        self.text = text
        self.line = line


class Compound:
    """Clauses such as `if (x)` and `else`, each with its block. A head may be empty."""

    __slots__ = ("clauses",)

    def __init__(self, *clauses: tuple[Line, list[Node]]) -> None:
        self.clauses = list(clauses)


Node = Line | Compound


def quote(text: str) -> str:
    """A string literal. Only scripts without invisible or reordering marks stay as they are."""
    out = []
    for position, each in enumerate(text):
        point = ord(each)
        if each in _ESCAPES:
            out.append(_ESCAPES[each])
        elif each == "?" and text[position - 1 : position] == "?":
            out.append("\\?")
        elif 0x20 <= point < 0x7F or 0xBF <= point < 0x590 or 0x3041 <= point < 0xD7A4:
            out.append(each)
        else:
            out += (f"\\{byte:03o}" for byte in each.encode(errors="replace"))
    return f'"{"".join(out)}"'


class Printer:
    __slots__ = ("_file", "_named", "_next", "lines")

    def __init__(self) -> None:
        self.lines: list[str] = []
        # The file of the function, the one that `#line` last named, and the line that C is at.
        self._file = self._named = ""
        self._next = 0

    def function(self, file: str, function: Compound) -> None:
        self._file = file
        self._add(Line(""), 0)
        self._nodes([function], 0)

    def _add(self, line: Line, depth: int, before: str = "", after: str = "") -> None:
        if line.line > 0 and (line.line != self._next or self._named != self._file):
            name = "" if self._named == self._file else f" {quote(self._file)}"
            self.lines.append(f"#line {line.line}{name}")
            self._named, self._next = self._file, line.line
        self.lines.append(f"{_INDENT * depth}{before}{line.text}{after}")
        self._next += 1

    def _nodes(self, nodes: Iterable[Node], depth: int) -> None:
        for node in nodes:
            if isinstance(node, Line):
                self._add(node, depth)
                continue
            for position, (head, body) in enumerate(node.clauses):
                self._add(head, depth, "} " if position else "", " {" if head.text else "{")
                self._nodes(body, depth + 1)
            self._add(Line("}"), depth)
