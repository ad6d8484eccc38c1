"""What the checker has learned of a library, by position, for the tools that ask about it.

A function is checked again for each attempt and each generic instance, and the last is kept.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from transpiler.check.model.symbols import (
    FunSymbol,
    Local,
    Member,
    Namespace,
    Origin,
    Scope,
    Symbol,
    TypeSymbol,
    VariantSymbol,
)
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.syntax import tree

# A file's path, and an offset inside one of its words.
Word = tuple[str, int]
Span = tuple[str, int, int]

_NEXT_PART = re.compile(r"\.\s*")
# These bind names of their own, so what a name inside them means takes a check to tell.
_BINDERS = (
    *(tree.Block, tree.BlockExpr, tree.Lambda, tree.FunDecl, tree.MatchArm, tree.Query),
    *(tree.Update, tree.Atom, tree.Comparison, tree.MapEntry),
)


class Here(NamedTuple):
    """What this library declares at a word, or else the member of it that `members` lead to."""

    word: Word
    members: tuple[str, ...] = ()


class Elsewhere(NamedTuple):
    """What another library declares at its top level. An interface has no positions."""

    library: str
    name: str
    is_type: bool
    members: tuple[str, ...] = ()


class Unplaced(Enum):
    BUILT_IN = "built-in function"
    TYPE_PARAMETER = "type parameter"


# A symbol stands for itself if it is a member of a Java class.
Target = Here | Elsewhere | Unplaced | Symbol


class Findings:
    def __init__(
        self, library: str, type_symbols: dict[ty.Type, TypeSymbol], probed: Word | None
    ) -> None:
        self._library = library
        self._type_symbols = type_symbols
        self.types: dict[Span, ty.Type] = {}
        self.uses: dict[Word, Target] = {}
        # In `Point { x }`, the word that declares a variable also names a field.
        self.shorthands: dict[Word, Target] = {}
        # By the word that declares each.
        self.variables: dict[Word, ir.Variable] = {}
        self.functions: dict[Word, Function] = {}
        self.imports: dict[Word, Symbol] = {}
        # The expressions that stand as statements.
        self.discarded: dict[Span, tree.Expr] = {}
        # For each function's body: the result that it can end without, if there is one.
        self.open_ends: dict[Span, ty.Type | None] = {}
        self._closest: tree.Node | None = None
        self._probed = probed
        self._declarations: dict[object, Word] = {}

    def is_closest(self, origin: Origin, node: tree.Node) -> bool:
        """Whether no node so far has been as close around the probed position."""
        if self._probed is None or origin.source.path != self._probed[0]:
            return False
        best = self._closest or node
        if best.start <= node.start <= self._probed[1] <= node.end <= best.end:
            self._closest = node
        return self._closest is node

    def declared(self, thing: ir.Variable | Symbol, origin: Origin, node: tree.Node) -> None:
        word = origin.source.path, getattr(node, "name_start", node.start)
        self._declarations[thing] = word
        if isinstance(thing, ir.Variable):
            self.variables[word] = thing
        elif isinstance(node, tree.Import):
            self.imports[word] = thing

    def same(self, variable: ir.Variable, original: ir.Variable) -> None:
        if original in self._declarations:
            self._declarations[variable] = word = self._declarations[original]
            self.variables[word] = variable

    def named(
        self, origin: Origin, node: tree.Name | tree.Field, symbol: Symbol, owner: Symbol | None
    ) -> None:
        self._use(origin, node.end - 1, self.target_of(symbol, node.name, owner))

    def built_in(self, origin: Origin, callee: tree.Node) -> None:
        self._use(origin, callee.end - 1, Unplaced.BUILT_IN)

    def written(
        self, origin: Origin, scope: Scope, node: tree.NamedType, symbol: TypeSymbol | Symbol
    ) -> None:
        """The name of a type or a variant, and the library or union that qualifies it."""
        dots = _NEXT_PART.finditer(origin.source.text, node.start, node.end)
        starts = [node.start, *(dot.end() for dot in dots)][: len(node.parts)]
        if len(starts) > 1:
            first = scope.value(node.parts[0])
            qualifier = first if isinstance(first, Namespace) else scope.type(node.parts[0])
            if qualifier:
                self._use(origin, node.start, self.target_of(qualifier, node.parts[0]))
        self._use(origin, starts[-1], self.target_of(symbol, node.parts[-1]))

    def member(self, origin: Origin, offset: int, owner: ty.Type | TypeSymbol, *names: str) -> None:
        self._use(origin, offset, self.member_of(owner, *names))

    def fields(
        self,
        origin: Origin,
        nodes: Iterable[tree.FieldInit | tree.FieldPattern],
        owner: ty.Type | TypeSymbol,
        *variant: str,
    ) -> None:
        for node in nodes:
            is_short = isinstance(node, tree.FieldPattern) and node.pattern.start == node.start
            if target := self.member_of(owner, *variant, node.name):
                table = self.shorthands if is_short else self.uses
                table[origin.source.path, node.start] = target

    def salvage(self, origin: Origin, scope: Scope, refused: tree.Node) -> None:
        """Looks up the names that an error has kept the check from reaching."""
        path, pending = origin.source.path, [refused]
        while pending:
            node = pending.pop()
            pending += [each for each in tree.children(node) if not isinstance(each, _BINDERS)]
            if not isinstance(node, tree.Name | tree.Field) or (path, node.end - 1) in self.uses:
                continue
            owner, symbol = None, None
            if isinstance(node, tree.Name):
                symbol = scope.value(node.name)
            elif isinstance(node.target, tree.Name):
                owner = scope.value(node.target.name)
                symbol = owner.members.value(node.name) if isinstance(owner, Namespace) else None
            if symbol:
                self.named(origin, node, symbol, owner)

    def target_of(
        self, symbol: Symbol | TypeSymbol, name: str, owner: Symbol | None = None
    ) -> Target | None:
        """`owner` is the library in which `name` was looked up, if it was."""
        if isinstance(symbol, TypeSymbol):
            return (
                self.target_of(symbol.foreign, name) if symbol.foreign else self.member_of(symbol)
            )
        if isinstance(symbol, VariantSymbol):
            return self.member_of(symbol.union, symbol.name)
        if isinstance(symbol, Member):
            return self.member_of(symbol.receiver.variable.type, name)
        if isinstance(owner, Namespace) and owner.library is not None:
            return Elsewhere(owner.library, name, False)
        if isinstance(symbol, FunSymbol) and symbol.declaration:
            return Here((symbol.origin.source.path, symbol.declaration.name_start))
        if word := self._declarations.get(symbol.variable if isinstance(symbol, Local) else symbol):
            return Here(word)
        return None if isinstance(symbol, Local) else symbol

    def member_of(self, owner: ty.Type | TypeSymbol, *names: str) -> Target | None:
        symbol = owner if isinstance(owner, TypeSymbol) else self._type_symbols.get(owner)
        if symbol is None:
            return None
        origin = symbol.origin
        if origin.library != self._library:
            return Elsewhere(origin.library, symbol.name, True, names)
        if symbol.declaration is None or origin.template:
            return Unplaced.TYPE_PARAMETER
        return Here((origin.source.path, symbol.declaration.name_start), names)

    def _use(self, origin: Origin, offset: int, target: Target | None) -> None:
        if target is not None:
            self.uses[origin.source.path, offset] = target
