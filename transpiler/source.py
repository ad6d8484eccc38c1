"""Source files, and the mapping from offsets to lines and columns."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

# How the path of a file under `runtime/std` starts, when it is a part of a program.
STANDARD_PREFIX = "<std>/"
MODULES_PREFIX = f"{STANDARD_PREFIX}modules/"
# What the name of each standard module's library starts with.
MODULE_LIBRARIES = "mochi_std/"


def is_standard(path: str) -> bool:
    return path.startswith(STANDARD_PREFIX)


def is_rule(path: str) -> bool:
    """Whether the file is compiled into the runtimes, and not into the programs that import it."""
    return is_standard(path) and not path.startswith(MODULES_PREFIX)


class SourceFile:
    """A file's text, without a byte-order mark and with LF line endings.

    Offsets count code points of `text`. Lines and columns start at 1.
    """

    __slots__ = ("_last_line", "_line_starts", "path", "text")

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        self._line_starts: list[int] = []
        # The start, end and number of the line last asked for, which is often asked for again.
        self._last_line = 0, 0, 0

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> SourceFile:
        """Bytes that are not UTF-8 are kept as surrogates, for the lexer to point at."""
        return cls(path, data.decode("utf-8", "surrogateescape"))

    def line(self, offset: int) -> int:
        start, end, line = self._last_line
        if not start <= offset < end:
            starts = self._line_starts or self._index_lines()
            line = bisect_right(starts, offset)
            if 0 < line < len(starts):
                self._last_line = starts[line - 1], starts[line], line
        return line

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset."""
        line = self.line(offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        starts = self._line_starts or self._index_lines()
        end = starts[line] - 1 if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end]

    def _index_lines(self) -> list[int]:
        lengths = [len(line) + 1 for line in self.text.split("\n")[:-1]]
        self._line_starts = list(accumulate(lengths, initial=0))
        return self._line_starts
