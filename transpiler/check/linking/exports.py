"""Finds all that other libraries can reach, marks it in the IR, and writes the interface."""

from __future__ import annotations

from transpiler.check.interface import Interface
from transpiler.check.linking.imports import Importer
from transpiler.check.model.context import Unit
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.lattice import settled
from transpiler.check.model.symbols import (
    Broken,
    FunSymbol,
    Local,
    Namespace,
    Origin,
    Scope,
    TypeDecl,
    TypeSymbol,
    VariantSymbol,
)
from transpiler.check.statements.declarations import PRELUDE
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.ir.types import Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.check.interface import Section


class Exports:
    def __init__(
        self, unit: Unit, importer: Importer, scope: Scope, files: list[tuple[tree.File, Scope]]
    ) -> None:
        self.unit = unit
        self.importer = importer
        self.scope = scope
        self.values: Section = {}
        self.types: Section = {}
        self.declared: Section = {}
        self.imports: dict[str, dict[str, str]] = {}
        self.java_imports: dict[str, dict[str, str]] = {}
        self.mentions: set[str] = set()
        self.signatures: list[tuple[Function, Section]] = []
        self.package = next((file.package.name for file, _ in files if file.package), None)
        self.exported: dict[str, list[str]] = {"values": [], "types": []}
        # What errors keep it from exporting. Only an editor asks for such a library's interface.
        self.lost: set[str] = set()
        for file, _ in files:
            for node in file.statements:
                if getattr(node, "exported", False):
                    self._export(node)

    def interface(self) -> Interface:
        for function, entry in self.signatures:
            entry["borrowed"] = [param.borrowed for param in function.params]
            entry["effects"] = [function.resizes, function.uses_tasks, function.sharing]
        name = self.unit.library.name
        sections: dict[str, Section] = {
            name: {
                "package": self.package,
                "strict_int": self.unit.options.strict_int,
                "mentions": sorted(self.mentions - {name, PRELUDE}),
                "exported": {kind: sorted(names) for kind, names in self.exported.items()},
                "values": dict(sorted(self.values.items())),
                "types": dict(sorted(self.types.items())),
                "declared": dict(sorted(self.declared.items())),
                "imports": self.imports,
                "java_imports": self.java_imports,
            }
        }
        if self.lost:
            sections[name]["lost"] = sorted(self.lost)
        pending = list(sections[name]["mentions"])
        while pending:
            other = pending.pop()
            if other not in sections:
                sections[other] = self.importer.sections[other]
                pending += sections[other]["mentions"]
        return Interface(name, dict(sorted(sections.items())))

    def _export(self, node: tree.Stmt) -> None:
        if isinstance(node, TypeDecl):
            variants = [each.name for each in getattr(node, "variants", ())]
            symbol = self.scope.type(node.name)
            if symbol is None or symbol.declaration is not node:
                self.lost.update(variants, [node.name])
                return
            self.exported["types"].append(node.name)
            self.exported["values"] += variants
            self._type_name(node.name)
        elif isinstance(node, tree.Let | tree.FunDecl | tree.ExternFun):
            self._value_name(node.name)
            self.exported["values"] += [node.name] * (node.name in self.values)

    def _value_name(self, name: str) -> None:
        if name in self.values:
            return
        symbol = self.scope.value(name)
        if isinstance(symbol, Local):
            variable = symbol.variable
            self.unit.make_global(variable)
            variable.exported, variable.constant = True, not symbol.mutable
            entry = {"variable": variable.name, "mutable": symbol.mutable}
            self.values[name] = entry | {"type": self._type(variable.type)}
        elif isinstance(symbol, FunSymbol):
            self.values[name] = {}
            self.values[name] = self._function(symbol, name)
        elif isinstance(symbol, VariantSymbol):
            self._type_name(symbol.union.name)
        elif isinstance(symbol, Broken):
            self.lost.add(name)

    def _type_name(self, name: str) -> None:
        symbol = self.scope.type(name)
        if name in self.types or symbol is None or symbol.origin.library == PRELUDE:
            return
        self.types[name] = {}
        node = symbol.declaration
        if not (symbol.type_params and node):
            own = isinstance(node, tree.UnionDecl)
            entry = {"type": self._type(symbol.instances.get((), ty.ANY))}
            self.types[name] = entry | ({"symbol": symbol.symbol} if own else {})
        elif isinstance(node, tree.AliasDecl):
            self.types[name] = self._template(f"alias {name}", node, symbol.origin, symbol.scope)
        else:
            self._declare_generic(symbol)
            self.types[name] = {"symbol": symbol.symbol}

    def _function(self, symbol: FunSymbol, key: str) -> Section:
        if symbol.type_params and symbol.declaration:
            return self._template(key, symbol.declaration, symbol.origin, symbol.scope)
        function = symbol.instances[()].function
        function.exported = True
        entry = {
            "function": function.name,
            "params": [[param.name, self._type(param.type)] for param in function.params],
            "result": self._type(function.result),
        }
        self.signatures.append((function, entry))
        return entry

    def _template(self, key: str, node: tree.Node, origin: Origin, scope: Scope) -> Section:
        source = origin.source
        self.unit.library.template_lines[key] = source.line(node.start)
        for part in tree.walk(node):
            if isinstance(part, tree.Name | tree.NamePattern | tree.NamedType):
                name = part.parts[0] if isinstance(part, tree.NamedType) else part.name
                library = scope.value(name)
                if isinstance(library, Namespace) and library.library is not None:
                    self.imports.setdefault(source.path, {})[name] = library.library
                    self.mentions.add(library.library)
                elif isinstance(library, ForeignSymbol):
                    self.java_imports.setdefault(source.path, {})[name] = library.path
                else:
                    self._value_name(name)
                    self._type_name(name)
        return {"key": key, "file": source.path, "text": source.text[node.start : node.end]}

    def _fields(self, fields: list[ty.Field]) -> list[object]:
        return [[field.name, self._type(field.type)] for field in fields]

    def _type(self, type_: Type) -> object:
        type_ = settled(type_)
        if isinstance(type_, ty.Scalar):
            return type_.key
        if isinstance(type_, ty.RecordType) and not type_.name:
            return ["anonymous", self._fields(type_.fields)]
        parts = [self._type(part) for part in type_.parts]
        if isinstance(type_, ty.NamedType):
            self.mentions.add(type_.library)
            if type_.library == self.unit.library.name:
                self._declare(type_, self.unit.type_symbols[type_])
            return ["named", [type_.library, type_.symbol], *parts]
        if isinstance(type_, ty.ForeignType):
            return ["foreign", type_.name, *parts]
        if isinstance(type_, ty.FunctionType):
            return ["function", None, *parts]
        if isinstance(type_, ty.OptionalType):
            return ["optional", None, *parts]
        return ["built-in", type_.key.partition("<")[0], *parts]

    def _declare_generic(self, symbol: TypeSymbol) -> None:
        key, node = symbol.symbol, symbol.declaration
        if node and key not in self.declared:
            self.declared[key] = {}
            self.declared[key] = self._template(f"type {key}", node, symbol.origin, symbol.scope)

    def _declare(self, type_: ty.NamedType, symbol: TypeSymbol) -> None:
        if type_.parts:
            self._declare_generic(symbol)
        if symbol.symbol in self.declared:
            return
        entry: Section = {"name": type_.name}
        self.declared[symbol.symbol] = entry
        type_.exported = True
        if isinstance(type_, ty.UnionType):
            entry["variants"] = [[v.name, self._fields(v.fields)] for v in type_.variants]
        elif isinstance(type_, ty.RecordType):
            traits = self.unit.traits[type_]
            entry |= {"kind": traits.kind, "fields": self._fields(type_.fields)}
            for group, members in (("methods", traits.methods), ("helpers", traits.helpers)):
                whole = {n: m for n, m in members.items() if m.type_params or m.instances}
                self.lost.update(members.keys() - whole.keys())
                entry[group] = {
                    name: self._function(member, f"{symbol.symbol}.{name}")
                    for name, member in whole.items()
                }
