"""Makes the statement that is being typed whole, so that the checker can be asked about it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator

from transpiler.diagnostics import edited
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.parser.cursor import CLOSERS, OPENERS
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File
from transpiler.workspace.names import Names
from transpiler.workspace.outline import nodes_around, token_at, word_at

# It stands for the name that has not been typed yet, or goes on with the one that has been begun.
BLANK = "ǂblankǂ"
_REST_OF_WORD = re.compile(r"\w*")


class Cursor:
    """`nodes` are those around the offset, outermost first, in a copy of the file that parses."""

    def __init__(self, workspace: Workspace, variant: File, offset: int) -> None:
        self.nodes = nodes_around(variant.tree, offset)
        self.names = Names(workspace, variant, workspace.probe(variant, offset))
        self.probe = self.names.analysis.probe


def mended(
    file: File, offset: int, blank: str, is_of_use: Callable[[list[tree.Node]], bool]
) -> File | None:
    """Of the copies whose nodes around the offset are of use, the one with the fewest errors."""
    best = None
    for text in _guesses(file, offset, blank):
        variant = File(SourceFile(file.path, text))
        nodes = nodes_around(variant.tree, offset + bool(blank))
        if is_of_use(nodes):
            if nodes[1:] and nodes[1] not in variant.parsed.damaged:
                return variant
            if best is None or len(variant.parsed.errors) < len(best.parsed.errors):
                best = variant
    return best


def _guesses(file: File, offset: int, blank: str) -> Iterator[str]:
    text = file.source.text
    word_end = offset + len(_REST_OF_WORD.match(text, offset)[0])  # type: ignore[index]
    line_end = (text + "\n").index("\n", offset)
    # Before any comment.
    code_end = min(max(word_at(file, line_end - 1)[1], word_end), line_end)
    closers = _missing_closers(file, line_end)
    brackets, brace, outer = closers.partition("}")
    tails = [brackets + middle + brace + outer for middle in ("", " {}", " => 0")]
    guesses = [("", ""), *(("", tail) for tail in tails), ("", f" select 0{closers}")]
    guesses += [(head, closers) for head in (": 0", " => 0", ", ")]
    for head, tail in dict.fromkeys(guesses):
        middle = blank + text[offset:word_end] + head + text[word_end:code_end] + tail
        yield edited(text, [(offset, code_end, middle)])


def _missing_closers(file: File, offset: int) -> str:
    """For the innermost of the brackets that are open at the offset, while the file lacks any."""
    kinds = file.tokens.kinds
    lacking = Counter(OPENERS[kind] for kind in kinds if kind in OPENERS)
    lacking.subtract(kind for kind in kinds if kind in CLOSERS)
    pending: list[str] = []
    for kind in kinds[: token_at(file, offset - 1) + 1]:
        if kind in OPENERS:
            pending.append(OPENERS[kind])
        elif kind in pending:
            del pending[len(pending) - 1 - pending[::-1].index(kind) :]
    closers = ""
    while pending and lacking[pending[-1]] > 0:
        lacking[pending[-1]] -= 1
        closers += pending.pop()
    return closers
