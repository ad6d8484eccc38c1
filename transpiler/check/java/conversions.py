"""Conversions between Java objects, and between those and Mochi values."""

from __future__ import annotations

from transpiler.check.java import fit, passing, results
from transpiler.check.java.types import JavaTypes, class_view, java_types
from transpiler.check.model import host_values, lattice
from transpiler.check.model.context import Body
from transpiler.check.model.synthetic import Checked
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaMember, Slot
from transpiler.ir.types import ANY, FLOAT, INT, STRING, ForeignType, Type
from transpiler.java_api.class_file import FINAL, INTERFACE
from transpiler.syntax import tree

_OBJECT = ty.foreign_of(foreign.CLASSES[ANY])
_NUMBER_METHODS: dict[Type, str] = {INT: "longValue", FLOAT: "doubleValue"}


def convert(cx: Body, value: ir.Expr, target: Type, node: tree.Node) -> ir.Expr | None:
    """`None` leaves it to the ordinary conversions."""
    with java_types(cx.unit, cx.origin, node) as java:
        return _retarget(cx, java, value, target, node) or _convert(cx, java, value, target, node)


def _retarget(
    cx: Body, java: JavaTypes, value: ir.Expr, target: Type, node: tree.Node
) -> ir.Expr | None:
    """A result goes straight to the type that is wanted."""
    original, at = host_values.java_type(value), cx.at(node)
    if original is None:
        return None
    if target is ANY:
        return at.box(
            host_values.unchecked(host_values.retyped(value, lattice.settled(value.type)))
        )
    if original is ANY:
        if not isinstance(lattice.present(target), ForeignType):
            return None
        return conversion(
            cx, host_values.retyped(value, ty.optional_of(_OBJECT)), _OBJECT, target, node
        )
    return host_values.retyped(value, target) if fit.receivable(java, original, target) else None


def _convert(
    cx: Body, java: JavaTypes, value: ir.Expr, target: Type, node: tree.Node
) -> ir.Expr | None:
    source, wanted = lattice.present(value.type), lattice.present(target)
    may_be_none = source is not value.type or source is ANY
    if wanted is ANY or source in (wanted, lattice.UNKNOWN):
        return None
    if source is not ANY and may_be_none != (wanted is not target):
        return None
    if isinstance(source, ForeignType):
        fits = fit.receivable(java, source, wanted)
        return conversion(cx, value, source, target, node) if fits else None
    if isinstance(wanted, ForeignType):
        if fit.cost(java, source, wanted) is None:
            return None
        operand = passing.passed(cx, java, value, wanted, Checked(node, value))
        return operand if operand.type is target else conversion(cx, operand, wanted, target, node)
    if type(value) is not ir.New and _holds_subtypes(java, source, wanted):
        return cx.at(node).op("any.cast", target, cx.at(node).box(value))
    return None


def _holds_subtypes(java: JavaTypes, source: Type, target: Type) -> bool:
    """As `list<ArrayList>` does for `list<List>`."""
    source, target = lattice.present(source), lattice.present(target)
    if isinstance(source, ForeignType) and isinstance(target, ForeignType):
        return java.is_subtype(source, target)
    if isinstance(source, ty.ListType | ty.SetType | ty.MapType) and lattice.same_shape(
        source, target
    ):
        return all(map(_holds_subtypes, [java] * 2, source.parts, target.parts))
    return source is target


def conversion(cx: Body, value: ir.Expr, through: Type, target: Type, node: tree.Node) -> ir.Expr:
    through = lattice.settled(through)
    member = JavaMember("convert", "", "", [Slot(through, ())], through)
    return ir.ForeignCall(member, [value], target, cx.line(node))


def cast(cx: Body, value: ir.Expr, target: Type, node: tree.Node) -> ir.Expr | None:
    """What `as` does beyond the conversions that need none."""
    if isinstance(value.type, ForeignType) and target is STRING:
        return host_values.text_of(value, cx.line(node))
    if isinstance(value.type, ForeignType) and target in _NUMBER_METHODS:
        with java_types(cx.unit, cx.origin, node) as java:
            if java.arguments_as(value.type, "java/lang/Number") is not None:
                return method_called(cx, value, _NUMBER_METHODS[target], [], node)
    return _downcast(cx, value, target, node)


def method_called(
    cx: Body, value: ir.Expr, name: str, args: list[tree.Expr], node: tree.Node
) -> ir.Expr:
    # Errors are placed at the method's name, which is taken to end where the callee does.
    callee = tree.Field(node.start, node.start + len(name), Checked(node, value), name, False)
    return cx.raw(tree.Call(node.start, node.end, callee, args))


def _downcast(cx: Body, value: ir.Expr, target: Type, node: tree.Node) -> ir.Expr | None:
    value = results.uncopied(value)
    source, wanted = lattice.present(value.type), lattice.present(target)
    lower = class_view(wanted)
    if not isinstance(source, ForeignType) or class_view(source) is None or lower is None:
        return None
    with java_types(cx.unit, cx.origin, node) as java:
        classes = [java.class_of(source), java.class_of(lower)]
        is_open = any(c.flags & INTERFACE for c in classes) and not any(
            c.flags & FINAL for c in classes
        )
        if not (is_open or classes[0].name in java.path.ancestors(classes[1])):
            return None
    return conversion(
        cx, value if wanted is target else host_values.unchecked(value), source, target, node
    )


def function_wanted(cx: Body, interface: Type, node: tree.Lambda) -> ir.Expr:
    with java_types(cx.unit, cx.origin, node) as java:
        return passing.function_for(cx, java, node, interface)
