"""Between the compiler's offsets and the protocol's lines and columns."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable

from lsprotocol import types as lsp

from transpiler.diagnostics import Edit

# To the protocol a CR alone ends a line too, and none of Unicode's other separators does.
_LINE_END = re.compile(r"\r\n|\r|\n")
_SHORT_LINE_END = re.compile(r"[\r\n]")
# For each of the protocol's encodings: Python's name for it, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """Of an editor's text. Or else of the compiler's, which has lost the byte-order mark and the
    CR of each CRLF that the editor's `original` has."""

    def __init__(self, text: str, encoding: str, original: str | None = None) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]
        breaks = list((_LINE_END if original is None else _SHORT_LINE_END).finditer(text))
        self._starts = [0, *(each.end() for each in breaks)]
        self._ends = [*(each.start() for each in breaks), len(text)]
        first_line = (original or "").partition("\n")[0]
        self._mark = self._units("\ufeff") * first_line.startswith("\ufeff")
        self._newline = "\r\n" if first_line.endswith("\r") else "\n"

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        column = self._units(self._text[self._starts[line] : offset])
        return lsp.Position(line, column if line else column + self._mark)

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(min(end, len(self._text))))

    def offset(self, position: lsp.Position) -> int:
        """A position past the end of its line, or of the text, is at that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        start, end = self._starts[position.line], self._ends[position.line]
        column = position.character - (0 if position.line else self._mark)
        if self._text[start:end].isascii():
            return min(start + max(column, 0), end)
        while start < end and (column := column - self._units(self._text[start])) >= 0:
            start += 1
        return start

    def span(self, range_: lsp.Range) -> tuple[int, int]:
        return self.offset(range_.start), self.offset(range_.end)

    def edits(self, edits: Iterable[Edit]) -> list[lsp.TextEdit]:
        return [
            lsp.TextEdit(self.range(start, end), text.replace("\n", self._newline))
            for start, end, text in edits
        ]
