"""What Java callers of a library see: its own names, with `String` and `java.util`'s types."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.nodes import Variable
from transpiler.ir.program import Function, Needs
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.records import Slot
from transpiler.jvm.emit.scope import Scope
from transpiler.jvm.emit.turns import in_turn
from transpiler.jvm.emit.types import Types, inside_optional, is_natural

_COLLECTIONS = {
    ty.ListType: "java.util.List",
    ty.SetType: "java.util.Set",
    ty.MapType: "java.util.Map",
}
_LOAD = "mochiLoad"


class JavaApi:
    """Writes into one file."""

    __slots__ = ("layout", "types", "unit")

    def __init__(self, layout: Layout, types: Types) -> None:
        self.layout = layout
        self.types = types
        self.unit = types.unit

    def facade(self, functions: list[Function], variables: list[Variable]) -> None:
        unit = self.unit
        library = tree.New(unit.name_of(self.layout.parts[0].class_name), [])
        unit.members += [
            tree.Initializer([tree.Do(unit.call("Host.load", [library]))]),
            tree.Method("private", "", unit.declaration.name, [], []),
            tree.Method("static", "void", _LOAD, [], []),
        ]
        for variable in variables:
            owner, name = self.layout.place(variable)
            value = self._outward(tree.Atom(f"{unit.name_of(owner)}.{name}"), variable.type)
            getter = self.layout.names.function(variable.name)
            result = self._natural(variable.type)
            body = tree.returning(value)
            is_plain = isinstance(variable.type, ty.Scalar) and variable.type is not ty.ANY
            if not (variable.constant and is_plain):
                body = in_turn(unit, Needs.READ, "outer$", body)
            unit.members.append(tree.Method("public static", result, getter, [], body))
        unit.members += [self._forwarder("public static", f, f.name, []) for f in functions]

    def methods(self, methods: list[Function], facade: str) -> None:
        """A record's methods, which must not run before their library's top level has."""
        for method in methods:
            forwarder = self._forwarder("public", method, method.method_name, [tree.THIS])
            assert forwarder.body is not None
            forwarder.name = self.layout.names.field(method.method_name)
            forwarder.body.insert(
                0, tree.Do(tree.Call(tree.Atom(self.unit.name_of(facade)), _LOAD, []))
            )
            self.unit.members.append(forwarder)

    def accessors(self, declaration: tree.Class, slots: list[Slot]) -> None:
        """A constructor, getters and, for a class, setters."""
        names, is_class = self.layout.names, declaration.components is None
        own_names = [names.field(slot.field.name) for slot in slots]
        parameters = [f"{self._natural(s.type)} {n}" for s, n in zip(slots, own_names, strict=True)]
        values = [self._inward(tree.Atom(n), s.type) for s, n in zip(slots, own_names, strict=True)]
        if any(not is_natural(slot.type) and slot.type is not ty.ANY for slot in slots):
            construct = tree.Do(tree.Call(None, "this", values))
            declaration.members.append(
                tree.Method("public", "", declaration.name, parameters, [construct])
            )
        for slot, name, parameter, value in zip(slots, own_names, parameters, values, strict=True):
            if is_class or name != slot.name:
                body = tree.returning(self._outward(slot.of("this"), slot.type, "fieldToJava"))
                declaration.members.append(
                    tree.Method("public", self._natural(slot.type), name, [], body)
                )
            if is_class:
                store = tree.assign(slot.of("this"), value)
                declaration.members.append(
                    tree.Method("public", "void", name, [parameter], [store])
                )

    def _forwarder(
        self, modifiers: str, function: Function, name: str, receiver: list[tree.Expr]
    ) -> tree.Method:
        scope = Scope(self.layout.names, self.unit, [])
        given = function.params[len(receiver) :]
        parameters = [f"{self._natural(v.type)} {scope.declare(v)}" for v in given]
        arguments = [self._inward(tree.Atom(scope.variables[v]), v.type) for v in given]
        owner, target = self.layout.place(function)
        call = tree.Call(tree.Atom(self.unit.name_of(owner)), target, receiver + arguments)
        if function.result is ty.UNIT:
            body: list[tree.Stmt] = [tree.Do(call)]
        else:
            body = tree.returning(self._outward(call, function.result))
        body = in_turn(self.unit, function.needs, "outer$", body)
        java_name = self.layout.names.function(name)
        return tree.Method(modifiers, self._natural(function.result), java_name, parameters, body)

    def _natural(self, type: ty.Type, boxed: bool = False) -> str:
        inner = inside_optional(type)
        if inner is ty.STRING:
            return self.unit.name_of("java.lang.String")
        collection = _COLLECTIONS.get(inner.__class__)
        if collection is None:
            return self.types.boxed(type) if boxed else self.types.java(type)
        arguments = ", ".join(self._natural(part, boxed=True) for part in inner.parts)
        return f"{self.unit.name_of(collection)}<{arguments}>"

    def _inward(self, value: tree.Expr, type: ty.Type) -> tree.Expr:
        if is_natural(type):
            return value
        if type is ty.STRING:
            return self.unit.call("Str.of", [value])
        arguments = [value, self.types.new_descriptor(type)]
        return self.unit.call("JavaValues.fromJava", arguments, 0, self.types.java(type))

    def _outward(self, value: tree.Expr, type: ty.Type, copier: str = "toJava") -> tree.Expr:
        if is_natural(type):
            return value
        if type is ty.STRING:
            return tree.Call(value, "toString", [])
        return self.unit.call(f"JavaValues.{copier}", [value])
