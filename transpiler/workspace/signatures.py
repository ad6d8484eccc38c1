"""A declaration's head as text, in pieces that say which type each names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from transpiler.check.model.lattice import settled
from transpiler.ir import types as ty
from transpiler.syntax import tree
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import File
from transpiler.workspace.graph import name_of
from transpiler.workspace.names import Names, declared_in, prelude
from transpiler.workspace.outline import Declaration, Kind, token_at

_WIDTH = 80
_TYPE_WORDS = {tree.StreamDecl: "stream", tree.AgentDecl: "agent"}
_HOLE = "\x01"


class Piece(NamedTuple):
    text: str
    names: Declaration | None = None


Pieces = Iterator[Piece | str]


def as_text(pieces: Iterable[Piece | str]) -> str:
    return "".join(each if isinstance(each, str) else each.text for each in pieces)


def _joined(items: Iterable[Pieces], separator: str = ", ") -> Pieces:
    for at, item in enumerate(items):
        yield separator * bool(at)
        yield from item


def type_pieces(workspace: Workspace, file: File, type_: ty.Type) -> Pieces:
    """As that file would write it."""
    type_ = settled(type_)
    parts = [type_pieces(workspace, file, part) for part in type_.parts]
    if isinstance(type_, ty.FunctionType):
        yield from ("fun(", *_joined(parts[:-1]), ")")
        yield from () if type_.result is ty.UNIT else (": ", *parts[-1])
    elif isinstance(type_, ty.RecordType) and not type_.name:
        pairs = zip(type_.fields, parts, strict=True)
        yield from ("{", *_joined(iter([f"{f.name}: ", *part]) for f, part in pairs), "}")
    else:
        before, _, after = type_.spell(_HOLE * bool(parts)).partition(_HOLE)
        if isinstance(type_, ty.NamedType):
            declaration = declared_in(workspace, type_.library, type_.name, True)
            yield Piece(_qualifier(workspace, file, type_.library) + type_.name, declaration)
            before = before.removeprefix(type_.name)
        yield from (before, *_joined(parts), after)


def _qualifier(workspace: Workspace, file: File, library: str) -> str:
    for node in file.tree.imports:
        imported = workspace.graph.imported(file.path, node)
        if imported and name_of(imported) == library:
            return f"{node.binds(imported.package)}."
    return ""


class Signature:
    """With `checked`, it has the types that were inferred, and its pieces lead to declarations."""

    def __init__(self, workspace: Workspace, declaration: Declaration, checked: bool) -> None:
        self._workspace = workspace
        self._declaration = declaration
        self._file = declaration.file
        self._is_checked = checked and self._file is not prelude()
        self.infers = True

    @cached_property
    def _names(self) -> Names:
        return Names(self._workspace, self._file)

    def __str__(self) -> str:
        return as_text(self.pieces())

    def parameters(self) -> list[str]:
        """Those of a function, or the fields of a variant."""
        node = self._declaration.node
        nodes = node.fields if isinstance(node, tree.Variant) else getattr(node, "params", ())
        return [as_text(self._parameter(each)) for each in nodes]

    def pieces(self, wrap: bool = False) -> Pieces:
        """With `wrap`, a long one takes several lines."""
        tall = wrap and len(str(self)) > _WIDTH
        declaration = self._declaration
        node, name = declaration.node, declaration.name
        params = getattr(node, "type_params", ())
        name += f"<{', '.join(each.name for each in params)}>" if params else ""
        if isinstance(node, tree.FunDecl | tree.ExternFun | tree.ExternJavaFun):
            word = "intent" if isinstance(declaration.holder, tree.AgentDecl) else "fun"
            yield f"{'' if isinstance(node, tree.FunDecl) else 'extern '}{word} {name}"
            yield from self._listed("()", node.params, tall)
            yield from self._annotation(node.result)
        elif isinstance(node, tree.UnionDecl):
            yield f"type {name} =" + ("\n  " if tall else " ")
            yield from _joined(map(self._variant, node.variants), "\n  | " if tall else " | ")
        elif isinstance(node, tree.AliasDecl):
            yield from (f"type {name} = ", *self._written(node.type))
        elif declaration.kind is Kind.TYPE:
            yield f"{_TYPE_WORDS.get(type(node), 'type')} {name}"
            if isinstance(node, tree.RecordDecl | tree.StreamDecl):
                yield from (" ", *self._listed("{}", node.fields, tall))
        elif isinstance(node, tree.Variant):
            yield from self._variant(node)
        elif isinstance(node, tree.Import):
            yield self._file.source.text[node.start : node.end]
        else:
            if isinstance(node, tree.Let):
                yield "var " if node.mutable else "let "
            yield "supervisor " * isinstance(node, tree.SupervisorDecl) + name
            yield from self._annotation(getattr(node, "type", None))

    def inferred(self) -> ty.Type | None:
        """A variable's type, or a function's result. In generic code it differs by instance."""
        declaration = self._declaration
        if not (self._is_checked and self.infers) or declaration.is_in_generic:
            return None
        findings, word = self._names.findings, (self._file.path, declaration.start)
        if isinstance(declaration.node, tree.FunDecl):
            variable, function = findings.variables.get(word), findings.functions.get(word)
            result = variable.type.parts[-1] if variable else function.result if function else None
            return None if result is ty.UNIT else result
        if declaration.kind is Kind.FIELD and (value := getattr(declaration.node, "value", None)):
            return findings.types.get((self._file.path, value.start, value.end))
        return findings.variables[word].type if word in findings.variables else None

    def _annotation(self, written: tree.Type | None) -> Pieces:
        if written:
            yield from (": ", *self._written(written))
        elif inferred := self.inferred():
            yield from (": ", *type_pieces(self._workspace, self._file, inferred))

    def _listed(self, brackets: str, nodes: Iterable[tree.Node], tall: bool = False) -> Pieces:
        items = list(map(self._parameter, nodes))
        space = " " * (brackets == "{}" and bool(items))
        before, between, after = (
            ("\n  ", ",\n  ", ",\n") if tall and items else (space, ", ", space)
        )
        yield from (brackets[0], before, *_joined(items, between), after, brackets[1])

    def _variant(self, node: tree.Variant) -> Pieces:
        yield node.name
        yield from self._listed("()", node.fields) if node.fields else ()

    def _parameter(self, node: tree.Node) -> Pieces:
        if isinstance(node, tree.Param | tree.FieldDecl):
            yield node.name
            yield from (": ", *self._written(node.type)) if node.type else ()
        else:
            yield from self._written(node)

    def _written(self, node: tree.Node) -> Pieces:
        if isinstance(node, tree.NamedType):
            yield Piece(".".join(node.parts), self._named_by(node))
            yield from ("<", *_joined(map(self._written, node.args)), ">") if node.args else ()
        elif isinstance(node, tree.OptionalType):
            inner = self._written(node.inner)
            yield from (
                ("(", *inner, ")?") if isinstance(node.inner, tree.FunType) else (*inner, "?")
            )
        elif isinstance(node, tree.FunType):
            yield from ("fun", *self._listed("()", node.params))
            yield from (": ", *self._written(node.result)) if node.result else ()
        elif isinstance(node, tree.RecordType):
            yield from ("{", *_joined(map(self._parameter, node.fields)), "}")

    def _named_by(self, node: tree.NamedType) -> Declaration | None:
        if not self._is_checked:
            return None
        last = token_at(self._file, node.start) + 2 * (len(node.parts) - 1)
        meaning = self._names.used_at(self._file.tokens.starts[last])
        return meaning if isinstance(meaning, Declaration) else None
