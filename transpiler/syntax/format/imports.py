"""Sorts each run of imports by path. A blank line, or any other code, ends a run."""

from __future__ import annotations

import re
from collections.abc import Callable

from transpiler.syntax import tree
from transpiler.syntax.lexer import Tokens

_REST_OF_LINE = re.compile(r"( (//|#).*)?\n")
_COMMENT_LINES = re.compile(r"\A( (//|#).*)?\n(?P<lines>((//|#).*\n)*)\Z")


def sort_imports(file: tree.File, has_effects: Callable[[tree.Import], bool]) -> str:
    """Of a file that is laid out. A comment moves with its import, unless it opens the run."""
    text = file.source.text
    if [each.path for each in file.imports] == sorted(each.path for each in file.imports):
        return text
    tokens = Tokens(file.source)
    gaps = dict(zip(tokens.starts, tokens.gaps, strict=False))
    runs: list[dict[tree.Import, slice]] = []
    end = -1
    for node in file.imports:
        rest = _REST_OF_LINE.match(text, node.end)
        if rest and text[node.start - 1 : node.start] in ("", "\n"):
            above = _COMMENT_LINES.match(gaps[node.start])
            if not (above and node.start - len(above["lines"]) == end):
                runs.append({})
                end = node.start
            runs[-1][node], end = slice(end, rest.end()), rest.end()
    for run in runs:
        places = list(run.values())
        ordered = "".join(text[run[each]] for each in _in_order(list(run), has_effects))
        text = text[: places[0].start] + ordered + text[places[-1].stop :]
    return text


def _in_order(
    imports: list[tree.Import], has_effects: Callable[[tree.Import], bool]
) -> list[tree.Import]:
    ordered = sorted(imports, key=lambda each: each.path)
    if ordered == imports:
        return ordered
    acting = [each for each in imports if each.binds() == "_" or has_effects(each)]
    turns = iter(acting)
    return [next(turns) if each in acting else each for each in ordered]
