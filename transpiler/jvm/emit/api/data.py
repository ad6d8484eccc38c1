"""The Java class of an exported type: a record, a sealed interface, or a `Live` object."""

from __future__ import annotations

from collections.abc import Container

from transpiler.analysis.change import is_agent
from transpiler.ir import types as ty
from transpiler.ir.surface import OfferedType, TypeVariable
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.api.signatures import Signatures
from transpiler.jvm.emit.literals import java_string
from transpiler.jvm.emit.names import method_name
from transpiler.jvm.emit.types import inside_optional

_COLLECTIONS = (ty.ListType, ty.SetType, ty.MapType)


def is_live(offered: OfferedType) -> bool:
    return offered.changes or is_agent(offered.erased)


class DataWriter:
    """`statics` has the name and the number of parameters of each static method in the class."""

    __slots__ = ("api", "offered", "statics", "unit")

    def __init__(
        self, api: Signatures, offered: OfferedType, statics: Container[tuple[str, int]]
    ) -> None:
        self.api = api
        self.offered = offered
        self.statics = statics
        self.unit = api.unit

    def write(self) -> None:
        written, declaration = self.offered.written, self.unit.declaration
        declaration.parameters = self.api.arguments(written.parts)
        if isinstance(written, ty.UnionType):
            self._union(written)
            return
        assert isinstance(written, ty.RecordType)
        self.unit.reserve(*(self._member(field.name) for field in written.fields))
        if not is_live(self.offered):
            declaration.kind = "public record"
            self._record(declaration, written.fields, -1)
            declaration.tags = [
                (f"@param {self._member(field.name)}", comment)
                for field in written.fields
                if (comment := self.offered.comments.get(field.name))
            ]
        else:
            self._live([] if is_agent(written) else written.fields)
        for function in self.offered.methods:
            method = self.api.forwarder(function, written)
            method.name = self._apart(method.name, len(method.parameters))
            declaration.members.append(method)

    def _apart(self, name: str, parameters: int) -> str:
        """The library's functions keep their names when a type joins their class."""
        return f"{name}$" if (name, parameters) in self.statics else name

    def _member(self, field: str) -> str:
        return self._apart(self.api.names.field(field), 0)

    def _union(self, union: ty.UnionType) -> None:
        outer = self.unit.declaration
        names = self.api.names.variants([each.name for each in union.variants], outer.name)
        fields = (self._member(field.name) for each in union.variants for field in each.fields)
        self.unit.reserve(*names.values(), *fields)
        outer.kind = "public sealed interface"
        for rank, variant in enumerate(union.variants):
            comment = self.offered.comments.get(variant.name, "")
            declaration = tree.Class("record", names[variant.name], comment)
            declaration.parameters = outer.parameters
            declaration.implements.append(outer.name + outer.parameters)
            self._record(declaration, variant.fields, rank)
            outer.members.append(declaration)

    def _record(self, declaration: tree.Class, fields: list[ty.Field], rank: int) -> None:
        api, unit = self.api, self.unit
        names = [self._member(field.name) for field in fields]
        declaration.components = [
            f"{api.java(f.type)} {n}" for f, n in zip(fields, names, strict=True)
        ]
        values = tree.NewArray(api.java(ty.ANY), [tree.Atom(f"it$.{name}") for name in names])
        form = [
            tree.Atom(f"{declaration.name}.class"),
            api.types.new_descriptor(self.offered.erased),
            tree.Atom(str(rank)),
            tree.Lambda(["it$"], tree.returning(values)),
        ]
        declaration.members.append(tree.Initializer([tree.Do(unit.call("interop.Form.add", form))]))
        checks: list[tree.Stmt] = []
        for field, name in zip(fields, names, strict=True):
            value = tree.Atom(name)
            if field.type not in ty.PRIMITIVES and not _admits_null(field.type):
                owner = tree.Atom(unit.name_of("java.util.Objects"))
                checks.append(
                    tree.Do(tree.Call(owner, "requireNonNull", [value, java_string(name)]))
                )
            if isinstance(inside_optional(field.type), _COLLECTIONS):
                checks.append(tree.assign(value, unit.call("interop.Form.frozen", [value])))
        if checks:
            declaration.members.append(tree.CompactConstructor(declaration.name, checks))

    def _live(self, fields: list[ty.Field]) -> None:
        api, unit, declaration = self.api, self.unit, self.unit.declaration
        declaration.extends = live = unit.runtime("api.Live")
        crossing = api.crossing(bool(self.offered.written.parts))
        wrap = tree.Do(tree.Call(None, "super", [crossing, tree.Atom("value$")]))
        own = f"{unit.runtime('Struct')} value$"
        declaration.members.append(tree.Method("", "", declaration.name, [own], [wrap]))
        if not fields:
            return
        names = [self._member(field.name) for field in fields]
        parameters = [f"{api.java(f.type)} {n}" for f, n in zip(fields, names, strict=True)]
        values = tree.NewArray(api.java(ty.ANY), [*map(tree.Atom, names)])
        make = tree.Call(
            None, "super", [crossing, api.types.new_descriptor(self.offered.erased), values]
        )
        declaration.members.append(
            tree.Method("public", "", declaration.name, parameters, [tree.Do(make)])
        )
        taken = {*names, *(method_name(each.name) for each in self.offered.methods), "getClass"}
        for position, (field, name) in enumerate(zip(fields, names, strict=True)):
            place: list[tree.Expr] = [tree.THIS, tree.Atom(str(position))]
            read = tree.Call(tree.Atom(live), "get", place, 0, api.boxed(field.type))
            store = tree.Call(tree.Atom(live), "set", [*place, tree.Atom(name)])
            result, stem = api.java(field.type), field.name[:1].upper() + field.name[1:]
            methods = [tree.Method("public", result, name, [], tree.returning(read))]
            getter, setter = method_name(f"get{stem}"), method_name(f"set{stem}")
            if taken.isdisjoint((getter, setter)):
                taken.update((getter, setter))
                again = tree.returning(tree.Call(tree.THIS, name, []))
                given = [parameters[position]]
                methods += [
                    tree.Method("public", result, self._apart(getter, 0), [], again),
                    tree.Method("public", "void", self._apart(setter, 1), given, [tree.Do(store)]),
                ]
            methods[0].comment = self.offered.comments.get(field.name, "")
            declaration.members += methods


def _admits_null(type: ty.Type) -> bool:
    return type is ty.ANY or isinstance(type, ty.OptionalType | TypeVariable)
