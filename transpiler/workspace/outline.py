"""What a file declares, and where, from its syntax alone."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum

from transpiler.check.model.symbols import TypeDecl
from transpiler.syntax import tree
from transpiler.workspace.files import File

Function = tree.FunDecl | tree.ExternFun | tree.ExternJavaFun
_BINDING = (tree.For, tree.ForRange, tree.Try, tree.On)
_CLAUSES = (tree.FromClause, tree.JoinClause, tree.GroupClause)


class Kind(Enum):
    FUNCTION = "function"
    METHOD = "method"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    TYPE = "type"
    TYPE_PARAMETER = "type parameter"
    FIELD = "field"
    VARIANT = "variant"
    IMPORT = "import"


@dataclass(eq=False)
class Declaration:
    file: File
    kind: Kind
    name: str
    node: tree.Node
    # Where its name starts. For an import without `as`, that is its path.
    start: int
    # The node that it is directly inside, and the nearest declaration around it.
    holder: tree.Node
    parent: Declaration | None
    members: dict[str, Declaration] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return word_at(self.file, self.start)[1]

    @property
    def is_top_level(self) -> bool:
        return isinstance(self.holder, tree.File)

    @property
    def is_exported(self) -> bool:
        return bool(getattr(self.node, "exported", False))

    @property
    def around(self) -> list[Declaration]:
        """Itself, and then each declaration that it is inside."""
        chain = [self]
        while parent := chain[-1].parent:
            chain.append(parent)
        return chain

    @property
    def is_in_generic(self) -> bool:
        return any(getattr(each.node, "type_params", ()) for each in self.around)


class Outline:
    def __init__(self, file: File) -> None:
        # By the offset at which the checker knows each.
        self.at: dict[int, Declaration] = {}
        pending: list[tuple[tree.Node, Declaration | None]] = [(file.tree, None)]
        while pending:
            holder, parent = pending.pop()
            for node in tree.children(holder):
                kind = _kind_of(node, holder)
                pending.append((node, self._add(file, kind, node, holder, parent) or parent))
        self.top_level = [each for each in self.at.values() if each.is_top_level]

    def _add(
        self,
        file: File,
        kind: Kind | None,
        node: tree.Node,
        holder: tree.Node,
        parent: Declaration | None,
    ) -> Declaration | None:
        if kind is None:
            return None
        offset = start = getattr(node, "name_start", node.start)
        if isinstance(node, tree.Import):
            name, start = node.binds(), node.alias.start if node.alias else node.path_start
        else:
            name = node.name  # type: ignore[attr-defined]
        self.at[offset] = found = Declaration(file, kind, name, node, start, holder, parent)
        if parent and parent.node is holder and kind in (Kind.FIELD, Kind.METHOD, Kind.VARIANT):
            parent.members.setdefault(name, found)
        return found

    def named(self, name: str, is_type: bool) -> Declaration | None:
        """At the top level. Of two variables with one name, others see the later."""
        kinds = (Kind.TYPE,) if is_type else (Kind.FUNCTION, Kind.VARIABLE)
        found = [each for each in self.top_level if each.name == name and each.kind in kinds]
        return found[-1] if found else None


def outline_of(file: File) -> Outline:
    if not isinstance(outline := file.derived.get(Outline), Outline):
        outline = file.derived[Outline] = Outline(file)
    return outline


def _kind_of(node: tree.Node, holder: tree.Node) -> Kind | None:
    if isinstance(node, Function):
        return Kind.METHOD if isinstance(holder, TypeDecl) else Kind.FUNCTION
    if isinstance(node, tree.Let):
        return Kind.FIELD if isinstance(holder, tree.AgentDecl) else Kind.VARIABLE
    if isinstance(node, TypeDecl):
        return Kind.TYPE
    if isinstance(node, tree.Name):
        if node in getattr(holder, "type_params", ()):
            return Kind.TYPE_PARAMETER
        binds = isinstance(holder, _BINDING + _CLAUSES)
        bound = (getattr(holder, "variable", None), getattr(holder, "second", None))
        return Kind.VARIABLE if binds and node in bound else None
    return _KINDS.get(type(node))


_KINDS = {
    tree.Param: Kind.PARAMETER,
    tree.FieldDecl: Kind.FIELD,
    tree.Variant: Kind.VARIANT,
    tree.Import: Kind.IMPORT,
    tree.SupervisorDecl: Kind.VARIABLE,
    # Unless the checker finds that it names a variant.
    tree.NamePattern: Kind.VARIABLE,
}


def token_at(file: File, offset: int) -> int:
    """The last token that starts at or before the offset."""
    return max(bisect_right(file.tokens.starts, offset) - 1, 0)


def word_at(file: File, offset: int) -> tuple[int, int]:
    at = token_at(file, offset)
    return file.tokens.starts[at], file.tokens.ends[at]


def nodes_around(root: tree.Node, offset: int) -> list[tree.Node]:
    """From the root inwards. An offset at the end of a node counts as inside it."""
    path = [root]
    while inner := [each for each in tree.children(path[-1]) if each.start <= offset <= each.end]:
        path.append(inner[-1])
    return path
