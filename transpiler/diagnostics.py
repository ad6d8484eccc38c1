"""The one type for everything that the compiler says about a program."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.source import SourceFile

MAX_SHOWN = 50
_EXCERPT_WIDTH = 120
_MAX_MESSAGE_LINE = 400


# The start and the end of a span, and the text to put there.
Edit = tuple[int, int, str]


class Fix:
    """Edits of a diagnostic's file. A `safe` one leaves what the program does as it was."""

    __slots__ = ("edits", "safe", "title")

    def __init__(self, title: str, edits: list[Edit], safe: bool = False) -> None:
        self.title = title
        self.edits = edits
        self.safe = safe


class Suggestion(str):
    """A hint that an editor can act on: the word `wrong`, in the diagnostic's span, is a slip."""

    __slots__ = ("right", "wrong")
    wrong: str
    right: str


class Diagnostic:
    """A sentence about the span `start:end` of a file. A hint may have several lines."""

    __slots__ = ("end", "fix", "hint", "message", "severity", "source", "start")

    def __init__(
        self,
        source: SourceFile,
        start: int,
        end: int,
        message: str,
        hint: str | None = None,
        severity: str = "error",
        fix: Fix | None = None,
    ) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.message = message
        self.hint = hint
        self.severity = severity
        self.fix = fix

    def __str__(self) -> str:
        line, column = self.source.position(self.start)
        excerpt, marker = _mark(self.source.line_text(line), column - 1, self.end - self.start)
        gutter = " " * len(str(line))
        place = f"{_visible(self.source.path)}:{line}:{column}"
        lines = [
            f"{place}: {self.severity}: {_one_line(self.message)}",
            f" {line} | {excerpt}".rstrip(),
            f" {gutter} | {marker}",
        ]
        for index, text in enumerate(self.hint.split("\n") if self.hint else ()):
            lines.append(f" {gutter} {'       ' if index else '= hint:'} {_one_line(text)}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<{str(self).splitlines()[0]}>"


class CompileError(Exception):
    """The program is refused. `str(error)` is the text to show."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return render(self.diagnostics)


def render(diagnostics: Iterable[Diagnostic], limit: int | None = MAX_SHOWN) -> str:
    """The diagnostics in file order, each once."""
    unique = {(d.source.path, d.start, d.message): d for d in diagnostics}
    ordered = sorted(unique.values(), key=lambda d: (d.source.path, d.start))
    parts = [str(diagnostic) for diagnostic in ordered[:limit]]
    if len(ordered) > len(parts):
        parts.append(f"... and {len(ordered) - len(parts)} more")
    return "\n".join(parts)


def near_miss(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a slip for."""
    from difflib import get_close_matches

    by_lower_case = {c.lower(): c for c in sorted(candidates) if c != name}
    matches = get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.7)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(name: str, candidates: Iterable[str]) -> str | None:
    """A hint that names the near miss, if there is one."""
    match = near_miss(name, candidates)
    return suggestion(name, match) if match else None


def suggestion(wrong: str, right: str, text: str = "") -> Suggestion:
    hint = Suggestion(text or f"did you mean `{right}`?")
    hint.wrong, hint.right = wrong, right
    return hint


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, new in sorted(edits):
        parts += text[done:start], new
        done = end
    return "".join(parts) + text[done:]


def _mark(line: str, column: int, length: int) -> tuple[str, str]:
    """The part of a line around a span, and the carets to print under it."""
    fits = len(line) <= _EXCERPT_WIDTH
    first = 0 if fits else max(0, column - _EXCERPT_WIDTH // 3)
    last = first + _EXCERPT_WIDTH
    span_end = min(column + max(length, 1), last)
    before = ("..." if first else "") + _visible(line[first:column])
    span = _visible(line[column:span_end])
    after = _visible(line[span_end:last]) + ("..." if len(line) > last else "")
    return before + span + after, " " * _width(before) + "^" * max(_width(span), 1)


def _one_line(text: str) -> str:
    if len(text) > _MAX_MESSAGE_LINE:
        half = _MAX_MESSAGE_LINE // 2
        text = f"{text[:half]}...{text[-half:]}"
    return _visible(text)


def _visible(text: str) -> str:
    """Escapes control characters, so that a source file cannot drive the terminal."""
    text = text.replace("\t", "    ")
    return "".join(c if c.isprintable() else _escape(c) for c in text)


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return ascii(char)[1:-1]


def _width(text: str) -> int:
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
