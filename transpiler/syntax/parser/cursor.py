"""A position among the tokens, with the errors and limits that every part of the grammar shares."""

from __future__ import annotations

from collections.abc import Iterator

from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.syntax import tree
from transpiler.syntax.lexer import END, NAME, RESERVED, STRING, Tokens
from transpiler.syntax.limits import MAX_CHAIN, MAX_NESTING, MAX_SYNTAX_ERRORS

WORDS = RESERVED | {NAME}
OPENERS = {"(": ")", "[": "]", "?[": "]", "{": "}"}
CLOSERS = frozenset(OPENERS.values())
# Shorter chains are not counted towards `MAX_CHAIN`, which keeps ordinary code fast.
SHORT_CHAIN = 16

_HABIT_HINTS = {
    "and": "write `&&`",
    "or": "write `||`",
    "=": "write `==` to compare",
    "?": "write `if c { a } else { b }` for a conditional value",
    "|": "write `||` for `or`; there are no bitwise operators",
}


class Mismatch(Exception):
    """A syntax error. Parsing goes on at the next statement."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.source = tokens.source
        self.kinds = tokens.kinds
        self.texts = tokens.texts
        self.starts = tokens.starts
        self.ends = tokens.ends
        self.at = 0
        self.depth = 0
        self.errors: list[Diagnostic] = []
        # The words of the statements that were passed over for an error.
        self.lost_names: set[str] = set()
        # Set once an error has been blamed for reaching the end of the file.
        self.ran_out = False
        self._closers: dict[int, int] | None = None
        self._long_chains: list[tuple[int, int]] = []

    def accept(self, text: str) -> bool:
        if self.texts[self.at] == text:
            self.at += 1
            return True
        return False

    def expect(self, text: str, hint: str | None = None) -> int:
        """Takes a token and returns its end."""
        at = self.at
        if self.texts[at] != text:
            raise self.expected(f"`{text}`", hint)
        self.at = at + 1
        return self.ends[at]

    def advance(self) -> int:
        """Takes a token and returns its start."""
        self.at += 1
        return self.starts[self.at - 1]

    def last_end(self) -> int:
        return self.ends[self.at - 1]

    def name(self) -> tree.Name:
        at = self.at
        kind = self.kinds[at]
        if kind is not NAME:
            raise self.expected(NAME, f"`{kind}` is reserved" if kind in RESERVED else None)
        self.at = at + 1
        return tree.Name(self.starts[at], self.ends[at], self.texts[at])

    def word(self) -> str:
        """The name of a field or method, which may be a reserved word."""
        at = self.at
        if self.kinds[at] not in WORDS:
            raise self.expected(NAME)
        self.at = at + 1
        return self.texts[at]

    def string(self) -> str:
        if self.kinds[self.at] is not STRING:
            raise self.expected(STRING)
        self.at += 1
        return str(self.tokens.values[self.texts[self.at - 1]])

    def items(self, opener: str, *, commas_optional: bool = False) -> Iterator[None]:
        """Yields where the caller is to parse each item of a bracketed list."""
        opened = self.at
        closer = OPENERS[opener]
        self.expect(opener)
        while not self.accept(closer):
            yield
            if not self.accept(",") and not commas_optional and self.kinds[self.at] != closer:
                raise self.unclosed(opened, f"`,` or `{closer}`")

    def touches(self, at: int) -> bool:
        """Whether nothing stands between a token and the one before it."""
        return not self.tokens.gaps[at]

    def separated(self, at: int) -> bool:
        """Whether a token follows a line ending or a semicolon."""
        gap = self.tokens.gaps[at]
        return "\n" in gap or ";" in gap

    def closer(self, opened: int) -> int:
        """The token that closes a bracket; the bracket itself if none does."""
        if self._closers is None:
            self._closers = {}
            pending: dict[str, list[int]] = {closer: [] for closer in CLOSERS}
            for at, kind in enumerate(self.kinds):
                if kind in OPENERS:
                    pending[OPENERS[kind]].append(at)
                elif pending.get(kind):
                    self._closers[pending[kind].pop()] = at
        return self._closers.get(opened, opened)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.too_deep()

    def too_deep(self) -> CompileError:
        message = f"this is nested more than {MAX_NESTING} levels deep"
        error = self.error(self.at, message, "move the inner part into a variable or a function")
        return CompileError([*self.errors, error.diagnostic])

    def count_chain(self, start: int, links: int) -> None:
        """Refuses a chain that is too long, together with the longest chain inside it."""
        inner = 0
        while self._long_chains and self._long_chains[-1][0] >= start:
            inner = max(inner, self._long_chains.pop()[1])
        self._long_chains.append((start, links + inner))
        if links + inner > MAX_CHAIN:
            message = f"more than {MAX_CHAIN:,} operators, calls or branches are chained here"
            hint = "split the chain into several statements"
            raise CompileError([*self.errors, Diagnostic(self.source, start, start, message, hint)])

    def report(self, mismatch: Mismatch) -> None:
        if not self.ran_out:
            self.errors.append(mismatch.diagnostic)
        if len(self.errors) >= MAX_SYNTAX_ERRORS:
            raise CompileError(self.errors)

    def error(self, at: int, message: str, hint: str | None = None) -> Mismatch:
        return Mismatch(Diagnostic(self.source, self.starts[at], self.ends[at], message, hint))

    def error_on(self, node: tree.Node, message: str, hint: str | None = None) -> Mismatch:
        return Mismatch(Diagnostic(self.source, node.start, node.end, message, hint))

    def expected(self, wanted: str, hint: str | None = None) -> Mismatch:
        at = self.at
        kind = self.kinds[at]
        found = kind if kind in (END, STRING) else f"`{self.texts[at]}`"
        message = f"expected {wanted}, found {found}"
        hint = hint or self._habit_hint()
        if at and (kind is END or "\n" in self.tokens.gaps[at]):
            # What is missing belongs at the end of the line before.
            end = self.last_end()
            return Mismatch(Diagnostic(self.source, end, end, message, hint))
        return self.error(at, message, hint)

    def unclosed(self, opened: int, wanted: str) -> Mismatch:
        line = self.source.line(self.starts[opened])
        if line == self.source.line(self.last_end()):
            return self.expected(wanted)
        return self.expected(wanted, f"the `{self.texts[opened]}` on line {line} is still open")

    def _habit_hint(self) -> str | None:
        """Help with what other languages would accept here."""
        before, text, after = (self.texts[self.at + step] for step in (-1, 0, 1))
        if text == "=" and before in ("+", "-", "*", "/", "%"):
            return f"write `x = x {before} y`; there is no `{before}=`"
        if text == before == "+":
            return "write `x = x + 1`; there is no `++`"
        if text == before == "*":
            return "write `pow(a, b)` for a power"
        if text + after == "->":
            return "a result type follows a colon: `fun f(): int`"
        if before == "not":
            return "write `!` for `not`"
        return _HABIT_HINTS.get(text)
