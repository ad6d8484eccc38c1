"""What the name of an imported class stands for, and the names inside it."""

from __future__ import annotations

from transpiler.check.expressions import calls
from transpiler.check.java import overloads
from transpiler.check.java.fields import FieldUse, no_member
from transpiler.check.java.invocation import Invocation, name_span
from transpiler.check.java.types import JavaTypes, java_types
from transpiler.check.model.context import Body, Unit, refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import Origin, Scope, Symbol, TypeSymbol
from transpiler.check.typing import resolution
from transpiler.diagnostics import near_miss, suggestion
from transpiler.ir import nodes as ir
from transpiler.ir.foreign import JavaMember
from transpiler.ir.types import Type
from transpiler.java_api import class_file
from transpiler.java_api.class_file import CONSTRUCTOR, JavaClass
from transpiler.java_api.names import imported_classes
from transpiler.syntax import tree


def bind_class(
    unit: Unit, origin: Origin, scope: Scope, node: tree.Node, path: str, name: str
) -> None:
    """Under one name, a class is a value and a type."""
    with java_types(unit, origin, node) as java:
        meanings = imported_classes(path)
        meant = next(filter(java.path.find_written, meanings), meanings[0])
        symbol = ClassSymbol(path, find_class(java, origin, node, meant))
    scope.values[name] = symbol
    scope.types[name] = TypeSymbol(name, None, scope, origin)
    scope.types[name].foreign = symbol


def find_class(java: JavaTypes, origin: Origin, node: tree.Node, written: str) -> JavaClass:
    found = java.path.find_written(written)
    if found is None:
        dotted = written.replace("/", ".")
        raise refusal(origin, node, f"there is no Java class `{dotted}`", _advice(java, dotted))
    _require_nameable(java, origin, node, found)
    return found


def _advice(java: JavaTypes, dotted: str) -> str:
    around, _, simple = dotted.rpartition(".")
    outer = java.path.find_written(around)
    neighbours = list(outer.nested) if outer else java.path.classes_in(around.replace(".", "/"))
    if near := near_miss(simple, neighbours):
        return suggestion(simple, near, f"did you mean `{around}.{near}`?")
    if dotted.startswith("java."):
        return "the classes of the JDK are those of Java 21"
    return (
        'for a class of a library, put `@maven("group:artifact:version")` at the top of the file;\n'
        "a class of your own needs a `java_sources` target, or `mochic --class-path`"
    )


def _require_nameable(java: JavaTypes, origin: Origin, node: tree.Node, found: JavaClass) -> None:
    if obstacle := java.path.obstacle(found):
        raise refusal(origin, node, f"the class `{java.path.source_name(found)}` {obstacle}")


class ClassSymbol(ForeignSymbol):
    """As a value, it is the class's `Class` object."""

    def __init__(self, path: str, java_class: JavaClass) -> None:
        self.path = path
        self.java_class = java_class
        self.root = java_class.name.partition("/")[0]

    def type(self, unit: Unit, origin: Origin, node: tree.NamedType, arguments: list[Type]) -> Type:
        with java_types(unit, origin, node) as java:
            java_class = self.java_class
            for name in node.parts[1:]:
                nested = java.members.nested(java_class, name)
                if nested is None:
                    hint = f"its classes are: {', '.join(java_class.nested) or 'none'}"
                    raise refusal(
                        origin, node, f"`{java_class.simple_name}` has no class `{name}`", hint
                    )
                _require_nameable(java, origin, node, nested)
                java_class = nested
            arity = len(java_class.type_params)
            if arguments and len(arguments) != arity:
                wanted = resolution.plural(arity, "type argument")
                raise refusal(
                    origin, node, f"`{node.parts[-1]}` takes {wanted}, not {len(arguments)}"
                )
            return java.named(java_class, arguments)

    def member(self, cx: Body, node: tree.Field) -> Symbol | None:
        if node.name == "class":
            return _ClassObject("", self.java_class)
        with java_types(cx.unit, cx.origin, name_span(node)) as java:
            nested = java.members.nested(self.java_class, node.name)
            field = java.members.field(self.java_class, node.name)
            if nested is not None and field is None:
                _require_nameable(java, cx.origin, name_span(node), nested)
                return ClassSymbol("", nested)
            return StaticSymbol(self.java_class, node, is_function=field is None)

    def value(self, cx: Body, node: tree.Name | tree.Field, want: Type | None) -> ir.Expr:
        with java_types(cx.unit, cx.origin, node) as java:
            type_ = java.named(java.path.get("java/lang/Class"), [java.named(self.java_class, [])])
            member = JavaMember("class", java.path.source_name(self.java_class), "class", [], type_)
            return ir.ForeignCall(member, [], type_, cx.line(node))

    def call(self, cx: Body, node: tree.Call, want: Type | None) -> ir.Expr:
        java_class, place = self.java_class, name_span(node.callee)
        with java_types(cx.unit, cx.origin, place) as java:
            name = java_class.simple_name
            if java_class.is_inner:
                message = f"a `{name}` belongs to an object of the class around it"
                raise cx.refuse(place, message, f"write `outer.{name}(...)`")
            constructors = java.members.methods(java_class, CONSTRUCTOR)
            if constructors and not java_class.flags & class_file.ABSTRACT:
                return Invocation(cx, java, constructors, node).check(want)
            reason = "has no public constructor"
            if java_class.flags & class_file.ABSTRACT:
                reason = (
                    "is an interface" if java_class.flags & class_file.INTERFACE else "is abstract"
                )
            raise cx.refuse(place, f"`{name}` {reason}", self._factories(java))

    def _factories(self, java: JavaTypes) -> str | None:
        own = self.java_class
        found = [
            method
            for name in own.methods
            for method in java.members.methods(own, name)
            if method.is_static and getattr(method.result, "name", "") == own.name
        ]
        return overloads.listing("these give one:", found) if found else None


class _ClassObject(ClassSymbol):
    """`Class.class`, whose members are those of an object."""

    def member(self, cx: Body, node: tree.Field) -> Symbol | None:
        return None


class StaticSymbol(ForeignSymbol):
    """`Class.name`, for a field or a method. It may turn out to be neither."""

    def __init__(self, java_class: JavaClass, node: tree.Field, is_function: bool) -> None:
        self.java_class = java_class
        self.node = node
        self.is_function = is_function

    def value(self, cx: Body, node: tree.Name | tree.Field, want: Type | None) -> ir.Expr:
        with java_types(cx.unit, cx.origin, name_span(node)) as java:
            if self.is_function and any(
                method.is_static for method in java.members.methods(self.java_class, node.name)
            ):
                return calls.function_value(cx, self, node, want)
            return self._field(cx, java).read(cx, name_span(node), want)

    def assign(self, cx: Body, node: tree.Assign) -> ir.Stmt:
        with java_types(cx.unit, cx.origin, name_span(self.node)) as java:
            return self._field(cx, java).assign(cx, node)

    def _field(self, cx: Body, java: JavaTypes) -> FieldUse:
        field = java.members.field(self.java_class, self.node.name)
        if field is None or not field.is_static:
            raise no_member(cx, java, self.java_class, self.node, static=True)
        return FieldUse(java, field, None)

    def call(self, cx: Body, node: tree.Call, want: Type | None) -> ir.Expr:
        with java_types(cx.unit, cx.origin, name_span(self.node)) as java:
            methods = java.members.methods(self.java_class, self.node.name)
            static = [method for method in methods if method.is_static]
            if not static:
                raise no_member(cx, java, self.java_class, self.node, static=True)
            return Invocation(cx, java, static, node).check(want)
