"""The formatter. It sets spacing and indentation, sorts imports, and wraps lines that are too long.

It prints the file's own tokens and comments, so none can be lost; the tree only says what part
each token plays. It keeps the author's line breaks.
"""

from __future__ import annotations

from collections.abc import Callable

from transpiler.diagnostics import CompileError, Diagnostic, edited
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.format.imports import sort_imports
from transpiler.syntax.format.layout import lay_out
from transpiler.syntax.format.roles import Marked
from transpiler.syntax.format.wrapping import WIDTH, line_breaks
from transpiler.syntax.lexer import Tokens
from transpiler.syntax.parser import parse_tokens


def format_source(
    source: SourceFile, has_effects: Callable[[tree.Import], bool] = lambda _: False
) -> str:
    """Raises `CompileError` if the file does not parse.

    Imports run in the order written, so those whose top levels have effects keep theirs.
    """
    original = _marked(source.path, source.text)
    tidy = _rewritten(original, lay_out(original.tokens))
    if tidy is None or (changed := _first_change(original.file, tidy.file)):
        start = changed.start if tidy and changed else 0
        message = "formatting would change the meaning of this code, so the file is left as it is"
        hint = "rename the variable or function that is spelled like a keyword, or add parentheses"
        raise CompileError([Diagnostic(source, start, start, message, hint)])
    for improve in (_wrapped, lambda each: _rewritten(each, sort_imports(each.file, has_effects))):
        # Spacing can decide whether a word is a keyword, so each result is read back.
        better = improve(tidy)
        if better and not _first_change(tidy.file, better.file):
            tidy = better
    return tidy.text


def _marked(path: str, text: str) -> Marked:
    tokens = Tokens(SourceFile(path, text))
    return Marked(tokens, parse_tokens(tokens))


def _rewritten(before: Marked, text: str) -> Marked | None:
    try:
        return before if text == before.text else _marked(before.file.source.path, text)
    except CompileError:
        return None


def _wrapped(tidy: Marked) -> Marked | None:
    """Each round breaks the outermost construct of each line that is too long."""
    while max(map(len, tidy.text.split("\n"))) > WIDTH:
        broken = _rewritten(tidy, edited(tidy.text, line_breaks(tidy)))
        if broken is tidy:
            break
        better = broken and _rewritten(tidy, lay_out(broken.tokens))
        if better is None or better is tidy:
            return better
        tidy = better
    return tidy


def _first_change(before: tree.File, after: tree.File) -> tree.Node | None:
    if before is after:
        return None
    old, new = (
        [*filter(None, [file.package]), *file.mavens, *file.statements] for file in (before, after)
    )
    pairs = zip(old, new, strict=False)
    changed = next((a for a, b in pairs if tree.dump(a) != tree.dump(b)), None)
    same_imports = sorted(map(tree.dump, before.imports)) == sorted(map(tree.dump, after.imports))
    return changed or (None if same_imports and len(old) == len(new) else before)
