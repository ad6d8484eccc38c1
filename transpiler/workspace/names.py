"""What each name of a file stands for: the checker's findings, joined to the declarations."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from transpiler.check.library import Analysis
from transpiler.check.model.context import BUILTINS
from transpiler.check.model.findings import Elsewhere, Here, Target, Unplaced
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.statements.declarations import PRELUDE, PRELUDE_TEXT
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File
from transpiler.workspace.outline import Declaration, Kind, nodes_around, outline_of, token_at

Meaning = Declaration | Unplaced | ForeignSymbol


class Occurrence(NamedTuple):
    start: int
    end: int
    meaning: Meaning
    # Whether it is the `x` of the pattern `Point { x }`, which is a field and a variable at once.
    is_shorthand: bool = False


@cache
def prelude() -> File:
    return File(SourceFile("<prelude>", PRELUDE_TEXT))


class Names:
    """Of one file, in the analysis of a library that holds it."""

    def __init__(self, workspace: Workspace, file: File, analysis: Analysis | None = None) -> None:
        self.workspace = workspace
        self.file = file
        self.analysis = analysis or workspace.analysis(workspace.graph.library_of(file.path))
        self.findings = self.analysis.findings

    def occurrences(self) -> list[Occurrence]:
        """In the order of the text, declarations included."""
        path, shorthands = self.file.path, self.findings.shorthands
        uses = (self._occurrence(at, t) for (p, at), t in self.findings.uses.items() if p == path)
        found = {each.start: each for each in uses if each}
        for each in outline_of(self.file).at.values():
            if not (isinstance(each.node, tree.NamePattern) and each.start in found):
                is_short = (path, each.start) in shorthands
                found[each.start] = Occurrence(each.start, each.end, each, is_short)
        fields = (self._occurrence(at, t) for (p, at), t in shorthands.items() if p == path)
        both = [each._replace(is_shorthand=True) for each in fields if each]
        return sorted([*found.values(), *both], key=lambda each: each.start)

    def at(self, offset: int) -> Occurrence | None:
        """The name that holds the offset, or else one that ends there."""
        around = [each for each in self.occurrences() if each.start <= offset <= each.end]
        return min(around, key=lambda each: each.end == offset, default=None)

    def used_at(self, offset: int) -> Meaning | None:
        target = self.findings.uses.get((self.file.path, offset))
        occurrence = target and self._occurrence(offset, target)
        return occurrence.meaning if occurrence else None

    def _occurrence(self, offset: int, target: Target) -> Occurrence | None:
        """The checker also looks up names that it has made up, at the places of others."""
        tokens, at = self.file.tokens, token_at(self.file, offset)
        text, start, end = tokens.texts[at], tokens.starts[at], tokens.ends[at]
        if target is Unplaced.TYPE_PARAMETER:
            meaning: Meaning | None = self._type_parameter(text, offset)
        else:
            meaning = self.meaning_of(target)
        if isinstance(meaning, Declaration) and meaning.kind is not Kind.IMPORT:
            if text == f'"{meaning.name}"':
                return Occurrence(start + 1, end - 1, meaning)
            meaning = meaning if text == meaning.name else None
        elif meaning is Unplaced.BUILT_IN and text not in BUILTINS:
            return None
        return Occurrence(start, end, meaning) if meaning and offset < end else None

    def _type_parameter(self, name: str, offset: int) -> Declaration | None:
        for node in reversed(nodes_around(self.file.tree, offset)):
            for each in getattr(node, "type_params", ()):
                if each.name == name:
                    return outline_of(self.file).at[each.start]
        return None

    def meaning_of(self, target: Target | None) -> Meaning | None:
        if isinstance(target, Here):
            path, offset = target.word
            file = self.file if path == self.file.path else self.workspace.files[path]
            found = outline_of(file).at.get(offset)
        elif isinstance(target, Elsewhere):
            found = declared_in(self.workspace, target.library, target.name, target.is_type)
        else:
            return target if isinstance(target, Unplaced | ForeignSymbol) else None
        for name in target.members:
            found = found and found.members.get(name)
        return found


def declared_in(workspace: Workspace, library: str, name: str, is_type: bool) -> Declaration | None:
    found = workspace.graph.named.get(library)
    files = [workspace.files[path] for path in found.files] if found else []
    outlines = map(outline_of, [prelude()] if library == PRELUDE else files)
    return next(filter(None, (each.named(name, is_type) for each in outlines)), None)
