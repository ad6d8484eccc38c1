"""Splits a file into tokens.

One regular expression cuts the whole text, and each distinct token is then looked at once, so no
Python code runs per token.
"""

from __future__ import annotations

import re
from itertools import accumulate

from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.source import SourceFile
from transpiler.syntax.limits import MAX_FILE_CHARACTERS, MAX_NAME_CHARACTERS, MAX_SYNTAX_ERRORS
from transpiler.syntax.literals import BadToken, number_value, string_value, unicode_name

# The kind of a reserved word or of punctuation is its text. These are the other kinds.
NAME = "a name"
INT = "an integer"
FLOAT = "a float"
STRING = "a string"
INVALID = "an invalid token"
END = "the end of the file"

RESERVED = frozenset(
    {"let", "var", "fun", "if", "else", "for", "in", "while", "match", "return", "break"}
    | {"continue", "true", "false", "none", "nil", "null"}
)
# With the words that are keywords only where they start or go on with their construct.
KEYWORDS = RESERVED.union(
    """package import export as type record stream agent intent supervisor test expect extern elif
    then when try catch from join inner left right outer on where group by into having sort order
    skip take select distinct union all except intersect update set omap spawn async await scope
    emit load save to with fetch generate fact rule not query""".split()  # noqa: SIM905
)
_PAIRS = ("==", "!=", "<=", ">=", "&&", "||", "??", "?.", "?[", "=>", "..")
_FIXED = RESERVED | {*_PAIRS, *"+-*/%<>=!?.,:|@()[]{}"}

COMMENT = r"//[^\n]*|\#[^\n]*|/\*.*?\*/"
_SPACE = r"[ \t\n\r\f;]*"
# The classes for names are negated because a range up to U+10FFFF is slow to compile. A repeated
# group is slow to enter, so the lookahead passes it by where no comment can start.
_TOKEN = re.compile(
    rf"""({_SPACE}(?:(?![/\#])|(?:(?:{COMMENT}){_SPACE})*))
    ( [^\x00-@\[-^`{{-\x7f][^\x00-/:-@\[-^`{{-\x7f]*
    | [(),\[\]{{}}:]
    | [0-9]+(?:\.[0-9]+)?(?:[eE][-+][0-9])?\w*
    | "[^"\\]*(?:\\.[^"\\]*)*"
    | {"|".join(map(re.escape, _PAIRS))}
    | /\*.* | ".* | '[^'\n]*' | . | \Z
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_CHARACTER_HINTS = {
    "'": 'strings use double quotes: "text"',
    "`": 'strings use double quotes: "text"',
    "&": "write `&&` for `and`; there are no bitwise operators",
    "^": "write `pow(a, b)` for a power; there are no bitwise operators",
}
_LOOKAHEAD = 4


class Tokens:
    """Parallel lists, which end with several `END` tokens so that looking ahead is always safe.

    `gaps[i]` is the white space, semicolons and comments before token `i`.
    """

    __slots__ = ("ends", "errors", "gaps", "kinds", "source", "starts", "texts", "values")

    def __init__(self, source: SourceFile) -> None:
        _check_text(source)
        parts = _TOKEN.split(source.text) + [""] * (3 * _LOOKAHEAD)
        # Nothing lies between one match and the next.
        del parts[::3]
        offsets = list(accumulate(map(len, parts)))
        self.source = source
        self.gaps: list[str] = parts[::2]
        self.texts: list[str] = parts[1::2]
        self.starts = offsets[::2]
        self.ends = offsets[1::2]
        self.values: dict[str, int | float | str] = {}
        self.errors: list[Diagnostic] = []
        self.kinds = self._classify()

    def _classify(self) -> list[str]:
        kinds = {"": END}
        problems: dict[str, BadToken] = {}
        composed: dict[str, str] = {}
        for text in set(self.texts) - {""}:
            try:
                kinds[text] = kind = self._kind(text)
                if kind is NAME and not text.isascii():
                    composed[text] = unicode_name(text)
            except BadToken as problem:
                kinds[text] = INVALID
                problems[text] = problem
        result = list(map(kinds.__getitem__, self.texts))
        if problems:
            self._report(problems)
        if composed:
            self.texts = list(map(composed.get, self.texts, self.texts))
        return result

    def _kind(self, text: str) -> str:
        if text in _FIXED:
            return text
        first = text[0]
        if first.isalpha() or first == "_" or first > "\x7f":
            if len(text) > MAX_NAME_CHARACTERS:
                message = f"a name may have at most {MAX_NAME_CHARACTERS:,} characters"
                raise BadToken(0, 1, message, "choose a shorter one")
            return NAME
        if first.isdigit():
            self.values[text] = value = number_value(text)
            return INT if isinstance(value, int) else FLOAT
        if first == '"':
            if not _is_closed(text):
                raise BadToken(0, 1, "this string is never closed", 'end it with `"`')
            self.values[text] = string_value(text)
            return STRING
        if first == "/":
            raise BadToken(0, 2, "this comment is never closed", "end it with `*/`")
        raise BadToken(0, len(text), f"unexpected character `{first}`", _CHARACTER_HINTS.get(first))

    def _report(self, problems: dict[str, BadToken]) -> None:
        # A missing quote turns the rest of the file inside out. The first string that runs over a
        # line ending is then the one to blame, and nothing after it means anything.
        unclosed = next((p for t, p in problems.items() if t[0] == '"' and not _is_closed(t)), None)
        for text, start in zip(self.texts, self.starts, strict=True):
            runs_on = unclosed is not None and text[:1] == '"' and "\n" in text
            problem = unclosed if runs_on else problems.get(text)
            if problem:
                start += problem.offset
                end = start + problem.length
                self.errors.append(
                    Diagnostic(self.source, start, end, problem.message, problem.hint)
                )
                if runs_on or len(self.errors) == MAX_SYNTAX_ERRORS:
                    return


def _is_closed(string: str) -> bool:
    body = string[:-1]
    backslashes = len(body) - len(body.rstrip("\\"))
    return len(string) > 1 and string[-1] == '"' and backslashes % 2 == 0


def _check_text(source: SourceFile) -> None:
    text = source.text
    if len(text) > MAX_FILE_CHARACTERS:
        message = f"a file may have at most {MAX_FILE_CHARACTERS:,} characters"
        hint = "split it, or read the data at run time with `load`"
        raise CompileError([Diagnostic(source, 0, 0, message, hint)])
    offset, message = text.find("\0"), "this file holds a NUL byte, as UTF-16 and binary files do"
    if offset < 0:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            offset, message = error.start, "this file is not UTF-8"
    if offset < 0 and "\n" not in text:
        offset, message = text.find("\r"), "this file ends its lines with CR alone"
    if offset >= 0:
        hint = "save it as UTF-8, with LF or CRLF line endings"
        raise CompileError([Diagnostic(source, offset, offset + 1, message, hint)])
