"""Mochi's types as a Java programmer would write them, and methods that forward to Mochi code."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import types as ty
from transpiler.ir.nodes import Variable
from transpiler.ir.program import Needs
from transpiler.ir.surface import OfferedFunction, TypeVariable
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.names import glue_class, method_name
from transpiler.jvm.emit.scope import Scope
from transpiler.jvm.emit.turns import spelled_needs
from transpiler.jvm.emit.types import PRIMITIVE_NAMES, Types, is_built_in
from transpiler.jvm.emit.unit import RUNTIME

ENTRANCE = "ENTRANCE"

_COLLECTIONS = {ty.ListType: "List", ty.SetType: "Set", ty.MapType: "Map"}
_TEXTUAL = {"decimal": "java.math.BigDecimal", "date": "java.time.LocalDate"}
_HANDLES = {"chan": "Channel", "stream": "Stream", "sub": "Subscription", "future": "Task"}
# By the number of parameters: without a result, with a `bool`, and with any other.
_FUNCTIONS = (
    ("", "BooleanSupplier", "Supplier"),
    ("Consumer", "Predicate", "Function"),
    ("BiConsumer", "BiPredicate", "BiFunction"),
)
_OBJECT = "java.lang.Object"


class Signatures:
    """Writes into one file, in which `variables` are all the type variables."""

    __slots__ = ("layout", "names", "types", "unit")

    def __init__(self, layout: Layout, types: Types, variables: Iterable[ty.Type]) -> None:
        self.layout = layout
        self.names = layout.names
        self.types = types
        self.unit = types.unit
        self.unit.reserve(*map(self.boxed, variables))

    def java(self, type: ty.Type) -> str:
        return "void" if type is ty.UNIT else PRIMITIVE_NAMES.get(type) or self.boxed(type)

    def boxed(self, type: ty.Type) -> str:
        unit = self.unit
        if isinstance(type, ty.OptionalType):
            return self.boxed(type.inner)
        if isinstance(type, TypeVariable):
            return self.names.type(type.key, "")
        if type is ty.STRING:
            return unit.name_of("java.lang.String")
        if collection := _COLLECTIONS.get(type.__class__):
            return self._applied(f"java.util.{collection}", type.parts)
        if isinstance(type, ty.HandleType):
            return self._applied(f"{RUNTIME}.api.{_HANDLES[type.kind]}", type.parts)
        if isinstance(type, ty.FunctionType):
            return self._function(type)
        return self._named(type) if isinstance(type, ty.NamedType) else self.types.raw(type)

    def arguments(self, types: Iterable[ty.Type]) -> str:
        listed = ", ".join(map(self.boxed, types))
        return listed and f"<{listed}>"

    def _applied(self, name: str, arguments: Iterable[ty.Type]) -> str:
        return self.unit.name_of(name) + self.arguments(arguments)

    def _named(self, type: ty.NamedType) -> str:
        if not type.name:
            return self._applied("java.util.Map", (ty.STRING, ty.ANY))
        if type.key in ty.TEXTUAL_RECORDS:
            return self.unit.name_of(_TEXTUAL[ty.TEXTUAL_RECORDS[type.key]])
        if is_built_in(type):
            return self._applied(f"{RUNTIME}.{type.name}", type.parts)
        if not self.types.classes.is_offered(type):
            return self.unit.name_of(_OBJECT)
        return self._applied(self.names.offered_class(type), type.parts)

    def _function(self, type: ty.FunctionType) -> str:
        count = len(type.params)
        if count == 3:
            return self._applied(f"{RUNTIME}.api.Function3", type.parts)
        if count > 3:
            return self._applied(f"{RUNTIME}.api.FunctionN", [type.result])
        kind = 0 if type.result is ty.UNIT else 1 if type.result is ty.BOOL else 2
        name = _FUNCTIONS[count][kind]
        qualified = f"java.util.function.{name}" if name else "java.lang.Runnable"
        return self._applied(qualified, type.parts if kind == 2 else type.params)

    def crossing(self, generic: bool) -> tree.Expr:
        return tree.Atom(
            f"{self.unit.runtime('interop.Crossing')}.{'GENERIC' if generic else 'PLAIN'}"
        )

    def to_mochi(self, value: tree.Expr, type: ty.Type, generic: bool) -> tree.Expr:
        """`type` has no variables. It is `generic` if some of its `any`s stand for them."""
        if type in ty.PRIMITIVES:
            return value
        if type is ty.STRING:
            return self.unit.call("Str.of", [value])
        arguments = [value, self.types.new_descriptor(type)]
        return tree.Call(self.crossing(generic), "toMochi", arguments, 0, self.types.java(type))

    def to_java(self, value: tree.Expr, written: ty.Type) -> tree.Expr:
        if written in ty.PRIMITIVES:
            return value
        if written is ty.STRING:
            return tree.Call(value, "toString", [])
        return tree.Call(self.crossing(has_variables(written)), "toJava", [value])

    def forwarder(self, function: OfferedFunction, receiver: ty.Type | None = None) -> tree.Method:
        """`receiver` is the record of a method, as it is written."""
        scope, code = Scope(self.names, self.unit, []), function.code
        names = [scope.declare(each) for each in function.params]
        written = [each.type for each in function.params]
        parameters = [f"{self.java(t)} {name}" for t, name in zip(written, names, strict=True)]
        if receiver:
            names, written = ["this", *names], [receiver, *written]
        arguments = [
            self.to_mochi(tree.Atom(name), param.type, has_variables(as_written))
            for name, as_written, param in zip(names, written, code.params, strict=True)
        ]
        owner, target = self.layout.place(code)
        call = tree.Call(tree.Atom(self.unit.name_of(owner)), target, arguments)
        if function.result is ty.UNIT:
            body: list[tree.Stmt] = [tree.Do(call)]
        else:
            body = tree.returning(self.to_java(call, function.result))
        modifiers = f"public{'' if receiver else ' static'} {self.arguments(function.variables)}"
        result, name = self.java(function.result), method_name(function.name)
        method = tree.Method(
            modifiers.strip(), result, name, parameters, self._entered(code.needs, body)
        )
        method.comment = function.comment
        return method

    def getter(self, variable: Variable, comment: str) -> tree.Method:
        owner, name = self.layout.place(variable)
        value = self.to_java(tree.Atom(f"{self.unit.name_of(owner)}.{name}"), variable.type)
        is_plain = isinstance(variable.type, ty.Scalar) and variable.type is not ty.ANY
        needs = Needs.NONE if variable.constant and is_plain else Needs.READ
        body = self._entered(needs, tree.returning(value))
        result = self.java(variable.type)
        method = tree.Method("public static", result, method_name(variable.name), [], body)
        method.comment = comment
        return method

    def _entered(self, needs: int, body: list[tree.Stmt]) -> list[tree.Stmt]:
        """The library's top level has run by then. The thread's stack is Java's affair."""
        unit = self.unit
        glue = unit.name_of(glue_class(self.layout.library.name, self.names.base_package))
        level = spelled_needs(unit, needs & ~Needs.DEEP)
        enter = tree.Call(tree.Atom(f"{glue}.{ENTRANCE}"), "enter", [level])
        leave = unit.call("concurrent.Turn.leave", [tree.Atom("outer$")])
        return [tree.Local("int", "outer$", enter), tree.Try(body, "", [], [tree.Do(leave)])]


def has_variables(type: ty.Type) -> bool:
    return isinstance(type, TypeVariable) or any(map(has_variables, type.parts))
