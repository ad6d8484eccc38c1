"""Turns the sections of interfaces into scopes."""

from __future__ import annotations

from transpiler.check.model.context import Unit
from transpiler.check.model.symbols import (
    FunSymbol,
    Local,
    Namespace,
    Origin,
    Scope,
    Traits,
    TypeDecl,
    TypeSymbol,
)
from transpiler.check.scoping import functions
from transpiler.check.statements import declarations
from transpiler.check.typing import resolution
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.ir.types import Type
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.parser import parse_leniently

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from transpiler.check.interface import Section

_SCALARS = resolution.SCALARS | {each.key: each for each in (ty.MAILBOX, ty.TYPE)}


class Loader:
    def __init__(self, unit: Unit, sections: dict[str, Section], prelude: Scope) -> None:
        self.unit = unit
        self.sections = sections
        self.prelude = prelude
        self._libraries: dict[str, _Library] = {}

    def library(self, name: str) -> _Library:
        if name not in self._libraries:
            self._libraries[name] = _Library(self, name)
            self._libraries[name].load()
        return self._libraries[name]

    def namespace(self, library: str, alias: str) -> Namespace:
        whole, members = self.library(library).scope, Scope(None)
        exported = self.sections[library]["exported"]
        members.values = {name: whole.values[name] for name in exported["values"]}
        members.types = {name: whole.types[name] for name in exported["types"]}
        return Namespace(alias, members, library)

    def type(self, encoded: Any) -> Type:
        if isinstance(encoded, str):
            return _SCALARS[encoded]
        kind, detail, *rest = encoded
        parts = [self.type(part) for part in rest]
        if kind == "anonymous":
            return ty.anonymous_record({name: self.type(part) for name, part in detail})
        if kind == "named":
            library, name = detail
            if library == declarations.PRELUDE:
                return resolution.instantiate(self.unit, self.prelude.types[name], parts)
            return resolution.instantiate(self.unit, self.library(library).declared[name], parts)
        if kind == "foreign":
            return ty.foreign_of(detail, parts)
        if kind == "function":
            return ty.function_of(parts[:-1], parts[-1])
        return (
            ty.optional_of(parts[0]) if kind == "optional" else resolution.built_in(detail, parts)
        )


class _Library:
    """Every name is bound before any type is resolved, since types refer to one another."""

    def __init__(self, loader: Loader, name: str) -> None:
        self.loader = loader
        self.name = name
        self.section = loader.sections[name]
        self.scope = Scope(loader.prelude)
        self.origin = Origin(name, SourceFile(name, ""))
        self.declared: dict[str, TypeSymbol] = {}

    def load(self) -> None:
        section, scope = self.section, self.scope
        for key, entry in section["declared"].items():
            self.declared[key] = self._declare(key, entry)
        for name, entry in section["types"].items():
            if "text" in entry:
                scope.types[name] = self._generic_type(entry)
            elif "symbol" in entry:
                symbol = self.declared[entry["symbol"]]
                declarations.name_type(scope, symbol)
                for variant, _ in section["declared"][entry["symbol"]].get("variants", ()):
                    declarations.name_variant(scope, variant, symbol)
            else:
                scope.types[name] = TypeSymbol(name, None, scope, self.origin)
        for name, entry in sorted(section["types"].items(), key=_is_generic_instance):
            if "type" in entry:
                scope.types[name].instances[()] = self.loader.type(entry["type"])
        for key, entry in section["declared"].items():
            if "text" not in entry:
                self._define(self.declared[key].instances[()], entry)
        for name, entry in section["values"].items():
            if "variable" in entry:
                variable = ir.Variable(
                    entry["variable"], self.loader.type(entry["type"]), self.name
                )
                variable.exported, variable.constant = True, not entry["mutable"]
                scope.values[name] = Local(variable, entry["mutable"], None)
            else:
                scope.values[name] = self._function(name, entry, None)

    def _declare(self, key: str, entry: Section) -> TypeSymbol:
        if "text" in entry:
            symbol = self._generic_type(entry)
        else:
            symbol = TypeSymbol(entry["name"], None, self.scope, self.origin)
            kind = ty.UnionType if "variants" in entry else ty.RecordType
            type_ = symbol.instances[()] = kind(self.name, entry["name"], key)
            type_.exported = True
            self.loader.unit.type_symbols[type_] = symbol
        symbol.symbol = key
        self.loader.unit.named_types[self.name, key] = symbol
        return symbol

    def _fields(self, encoded: list[Any]) -> list[ty.Field]:
        return [ty.Field(name, self.loader.type(type_)) for name, type_ in encoded]

    def _define(self, type_: Type, entry: Section) -> None:
        if isinstance(type_, ty.UnionType):
            for name, fields in entry["variants"]:
                type_.variants.append(ty.Variant(type_, name))
                type_.variants[-1].fields = self._fields(fields)
        elif isinstance(type_, ty.RecordType):
            type_.fields = self._fields(entry["fields"])
            traits = self.loader.unit.traits[type_] = Traits(entry["kind"])
            traits.methods = {n: self._function(n, e, type_) for n, e in entry["methods"].items()}
            traits.helpers = {n: self._function(n, e, None) for n, e in entry["helpers"].items()}

    def _template(self, entry: Section) -> tuple[tree.Stmt, Scope, Origin]:
        source = SourceFile(entry["file"], entry["text"])
        scope = Scope(self.scope)
        for alias, library in self.section["imports"].get(source.path, {}).items():
            scope.values[alias] = self.loader.namespace(library, alias)
        origin = Origin(self.name, source, self.section["strict_int"], (self.name, entry["key"]))
        node = parse_leniently(source).file.statements[0]
        for alias, path in self.section["java_imports"].get(source.path, {}).items():
            from transpiler.check.java.symbols import bind_class

            bind_class(self.loader.unit, origin, scope, node, path, alias)
        return node, scope, origin

    def _generic_type(self, entry: Section) -> TypeSymbol:
        node, scope, origin = self._template(entry)
        assert isinstance(node, TypeDecl)
        return TypeSymbol(node.name, node, scope, origin)

    def _function(self, name: str, entry: Section, receiver: ty.RecordType | None) -> FunSymbol:
        if "text" in entry:
            node, scope, origin = self._template(entry)
            assert isinstance(node, tree.FunDecl)
            symbol = FunSymbol(name, node, scope, origin)
            symbol.receiver = receiver
            return symbol
        params = [ir.Variable(param, self.loader.type(type_)) for param, type_ in entry["params"]]
        for param, borrowed in zip(params, entry["borrowed"], strict=True):
            param.borrowed = borrowed
        result = self.loader.type(entry["result"])
        function = Function(self.name, entry["function"], params, result, self.name, 0)
        function.exported = True
        function.resizes, function.uses_tasks, function.sharing = entry["effects"]
        if receiver is not None:
            function.receiver, function.method_name = receiver, name
        return functions.ready_made(name, function, self.origin)


def _is_generic_instance(item: tuple[str, Section]) -> bool:
    """An alias of one goes last, as the generic type's text may use the other names."""
    encoded = item[1].get("type")
    return isinstance(encoded, list) and len(encoded) > 2
