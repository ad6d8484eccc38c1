"""Describes a checked library's exports to a host language, and adds the code that it calls."""

from __future__ import annotations

import re

from transpiler.analysis.changed_records import changed_records
from transpiler.check.linking.exports import Exports
from transpiler.check.model.symbols import FunSymbol, Instance, Local, TypeSymbol
from transpiler.check.scoping import functions
from transpiler.check.typing import resolution
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.ir.surface import OfferedFunction, OfferedType, Surface, TypeVariable
from transpiler.source import SourceFile, is_standard
from transpiler.syntax import tree

_MEMBERS = ("fields", "variants", "methods", "intents")
_COMMENT = re.compile(r"\s*(?://+|#(?!!)) ?(.*)")


class Describer:
    """`dropped` has the instances that were checked only for their errors."""

    def __init__(self, exports: Exports, dropped: list[Function]) -> None:
        self.exports = exports
        self.unit = exports.unit
        self.surface = Surface()
        self.checked = [*self.unit.library.functions, *dropped]
        self._kept = set(self.unit.library.functions)
        self._faulty: set[Function] = set()
        # A standard module's types can reach the host. Its functions are the host's to have.
        self._has_functions = not any(map(is_standard, self.unit.library.files))

    def describe(self, files: list[tree.File]) -> Surface:
        surface, exports = self.surface, self.exports
        for file in files if self._has_functions else ():
            if file.package and not surface.comment:
                surface.comment = _comment_above(file.source, file.package)
            for node in file.statements:
                if isinstance(node, tree.Let | tree.FunDecl | tree.ExternFun) and node.exported:
                    symbol, comment = (
                        exports.scope.value(node.name),
                        _comment_above(file.source, node),
                    )
                    if isinstance(symbol, Local):
                        surface.variables[symbol.variable] = comment
                    elif isinstance(symbol, FunSymbol):
                        surface.functions += self._function(symbol, symbol, comment)
        for key in exports.declared:
            surface.types.append(self._type(self.unit.named_types[self.unit.library.name, key]))
        changed = {
            (each.library, each.symbol)
            for each in (changed_records(self.checked) if surface.types else ())
            if isinstance(each, ty.RecordType)
        }
        for each in surface.types:
            each.changes = (each.erased.library, each.erased.symbol) in changed
        return surface

    def _type(self, symbol: TypeSymbol) -> OfferedType:
        unit, node, source = self.unit, symbol.declaration, symbol.origin.source
        written = resolution.instantiate(unit, symbol, [*map(TypeVariable, symbol.type_params)])
        erased = resolution.instantiate(unit, symbol, [ty.ANY for _ in symbol.type_params])
        assert node and isinstance(written, ty.NamedType) and isinstance(erased, ty.NamedType)
        offered = OfferedType(written, erased, _comment_above(source, node))
        members = [m for kind in _MEMBERS for m in getattr(node, kind, ())]
        own_lines = (m for m in members if source.line(m.start) != source.line(node.start))
        offered.comments = {member.name: _comment_above(source, member) for member in own_lines}
        if self._has_functions and erased in unit.traits:
            for name, method in unit.traits[erased].methods.items():
                pattern = unit.traits[written].methods[name]
                offered.methods += self._function(pattern, method, offered.comments.get(name, ""))
        return offered

    def _function(
        self, written: FunSymbol, erased: FunSymbol, comment: str
    ) -> list[OfferedFunction]:
        unit, node = self.unit, written.declaration
        instance = functions.instance_of(unit, erased, [ty.ANY for _ in erased.type_params])
        code = instance.function
        if node is None or (written is erased and not written.type_params):
            params = code.params[1:] if erased.receiver else code.params
            return [OfferedFunction(erased.name, [], [*params], code.result, code, comment)]
        if not self._keep(instance):
            self.surface.left_out.append(erased.name)
            return []
        code.exported = True
        variables: list[ty.Type] = [*map(TypeVariable, written.type_params)]
        origin = written.origin
        scope = resolution.with_type_arguments(
            written.scope, origin, written.type_params, variables
        )
        params = functions.parameters(unit, origin, scope, node.params)
        result = functions.written_result(unit, origin, scope, node) if node.result else code.result
        return [OfferedFunction(erased.name, variables, params, result, code, comment)]

    def _keep(self, root: Instance) -> bool:
        """Makes the instance and all that it uses part of the library, unless one has errors."""
        unit, library = self.unit, self.unit.library
        count = len(library.functions)
        functions.enqueue(unit, [root])
        functions.check_queued(unit)
        self.checked += library.functions[count:]
        self._faulty.update(library.functions[count:] if unit.errors else ())
        unit.errors.clear()
        del library.functions[count:]

        needed, pending = {root: None}, [root]
        for instance in pending:
            for used in instance.uses:
                if isinstance(used, Instance) and used not in needed and used.symbol.declaration:
                    needed[used] = None
                    pending += [used] * (used.function not in self._kept)
        added = [each.function for each in needed if each.function not in self._kept]
        if not self._faulty.isdisjoint(added):
            return False
        library.functions += added
        self._kept.update(added)
        for (_, owner), symbol in unit.local_types.items():
            local = symbol.instances.get(()) if owner in needed else None
            if isinstance(local, ty.NamedType) and unit.type_symbols.get(local) is symbol:
                library.types += [local] * (local not in library.types)
        return True


def _comment_above(source: SourceFile, node: tree.Node) -> str:
    lines: list[str] = []
    for number in range(source.line(node.start) - 1, 0, -1):
        if not (match := _COMMENT.fullmatch(source.line_text(number).rstrip())):
            break
        lines += [match[1]] * (not match[1].startswith("lint:"))
    return "\n".join(reversed(lines)).strip()
