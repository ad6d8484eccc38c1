"""Doc comments: those directly above a declaration, or else at the end of its line."""

from __future__ import annotations

import re
from itertools import groupby
from textwrap import dedent

from transpiler.source import is_standard
from transpiler.syntax import tree
from transpiler.syntax.lexer import COMMENT
from transpiler.workspace.files import File
from transpiler.workspace.outline import Declaration, Kind, token_at

_COMMENTS = re.compile(f"({COMMENT})", re.DOTALL)
_NOT_PROSE = re.compile(r"#!|(//|#|/\*) *lint: *allow\b")


def comment_of(declaration: Declaration) -> str:
    """As Markdown."""
    file, node = declaration.file, declaration.node
    if declaration.kind in (Kind.PARAMETER, Kind.TYPE_PARAMETER) or isinstance(node, tree.Name):
        return ""
    tokens, first = file.tokens, token_at(file, node.start)
    first -= isinstance(node, tree.Variant) and tokens.texts[first - 1] == "|"
    *_, above = _paragraphs(tokens.gaps[first], opens_file=not first)
    following = token_at(file, node.end - 1) + 1
    following += tokens.texts[following] == ","
    beside = _COMMENTS.match(tokens.gaps[following].lstrip(" \t;"))
    return _as_markdown(file, above or ([beside[0]] if beside else []))


def introduction_of(file: File) -> str:
    """The comment that opens a file, unless it is on the first declaration."""
    first, *others = _paragraphs(file.tokens.gaps[0], opens_file=True)
    opens_header = not file.tree.statements or file.tree.statements[0].start > file.tokens.starts[0]
    return _as_markdown(file, first) if others or opens_header else ""


def _paragraphs(gap: str, opens_file: bool) -> list[list[str]]:
    """The runs of comments that start lines. The last touches what follows, and may be empty."""
    *pieces, last_space = _COMMENTS.split(gap)
    runs: list[list[str]] = [[]]
    for at, (space, comment) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        if space.count("\n") > 1 and runs[-1]:
            runs.append([])
        if "\n" in space or (opens_file and not at):
            runs[-1].append(comment)
    return runs + [[]] * (last_space.count("\n") > 1)


def _as_markdown(file: File, comments: list[str]) -> str:
    lines: list[str] = []
    for comment in comments:
        if comment.startswith("/*") and not _NOT_PROSE.match(comment):
            first, _, rest = comment[2:-2].strip("*").partition("\n")
            rest = dedent(re.sub(r"(?m)^[ \t]*\*( |$)", "", rest))
            lines += [first.strip(), *rest.split("\n")]
        elif not _NOT_PROSE.match(comment):
            lines.append(re.sub(r"^(//+|#) ?", "", comment))
    return "\n".join(_with_examples(lines) if is_standard(file.path) else lines).strip()


def _with_examples(lines: list[str]) -> list[str]:
    """In the standard library, `>` starts a line of an example, and what it prints follows."""
    prose, *parts = ([*run] for _, run in groupby(["", *lines], lambda each: each[:2] == "> "))
    for part in parts:
        is_code = part[0].startswith("> ")
        prose += [
            f"```{'mochi' if is_code else 'output'}",
            *(x[2 * is_code :] for x in part),
            "```",
        ]
    # Its links lead to other pages of the manual.
    return [re.sub(r"\[([^]]+)\]\([\w-]+\.md[#\w-]*\)", r"\1", line) for line in prose]
