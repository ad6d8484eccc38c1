"""Lowers the operations on lists that are held as Java's arrays."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.containers import claim_room_in_line
from transpiler.jvm.emit.types import is_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit.expressions import Expressions
    from transpiler.jvm.emit.intrinsics import Lowering


def size(value: tree.Expr, type: ty.Type) -> tree.Expr:
    """Of an array, a list or a string, as an `int`."""
    return tree.Select(value, "length") if is_array(type) else tree.Call(value, "size", [])


def on_elements(
    lowering: Expressions, items: ir.Expr, method: str, arguments: list[tree.Expr], line: int
) -> tree.Expr:
    """A list's method, or what stands for it with an array."""
    if is_array(items.type):
        return lowering.unit.call(f"Elements.{method}", arguments, line)
    return tree.Call(arguments[0], method, arguments[1:], line)


def _length(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    [items] = node.operands
    if is_array(items.type):
        return tree.Cast("long", size(lowering.value(items), items.type))
    return tree.Call(lowering.value(items), "length", [])


def _as_array(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    [element], [items] = node.type.parts, node.operands
    if type(items) is ir.New and items.operands and claim_room_in_line(lowering, items):
        values = lowering.values(items.operands)
        if element in ty.PRIMITIVES:
            return lowering.unit.call("Elements.of", values)
        return lowering.unit.call("Elements.objects", values, 0, lowering.types.boxed(element))
    if element not in ty.PRIMITIVES:
        kind = tree.Atom(f"{lowering.types.java(node.type)}.class")
        return tree.Call(lowering.value(items), "toArray", [kind])
    if type(items) is ir.Intrinsic and items.op == "list.fill":
        empty, *filling = items.operands
        if type(empty) is ir.New and not empty.operands:
            return lowering.unit.call("Elements.filled", lowering.values(filling), 0)
    return tree.Call(lowering.value(items), "toArray", [])


def _around(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types, [element] = lowering.types, node.type.parts
    described = [] if element in ty.PRIMITIVES else [types.descriptor(element)]
    arguments = [*described, lowering.value(node.operands[0])]
    return tree.Call(tree.Atom(types.raw(node.type)), "around", arguments)


LOWERINGS: dict[str, Lowering] = {
    "list.length": _length,
    "list.as_array": _as_array,
    "list.around": _around,
}
