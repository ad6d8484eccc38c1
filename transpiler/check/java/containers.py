"""What Mochi's loops, indexes and built-in functions do with Java's collections."""

from __future__ import annotations

from transpiler.check.java.conversions import conversion, method_called
from transpiler.check.java.types import java_types, natural
from transpiler.check.model.context import Body
from transpiler.check.model.synthetic import Checked
from transpiler.check.typing.conversions import close
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree

_ON_A_MAP = {"set": "put", "contains": "containsKey"}


def copied(cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr:
    """A Mochi copy of a map, collection, iterator or stream, in Java's order."""
    with java_types(cx.unit, cx.origin, node) as java:
        entry = java.arguments_as(value.type, "java/util/Map")
        element = java.element_of(value.type)
    target: ty.Type
    if entry is not None:
        target = ty.map_of(natural(entry[0]), natural(entry[1]), ordered=True)
    elif element is not None:
        target = ty.list_of(natural(element))
    else:
        return value
    return conversion(cx, value, value.type, target, node)


def holds(cx: Body, whole: ir.Expr, item: ir.Expr, node: tree.Expr) -> ir.Expr | None:
    """`item in whole`, which evaluates the item first."""
    at = cx.at(node)
    held = at.declare("item", close(cx, item, node))
    found = by_method(cx, whole, "contains", [Checked(node, ir.Read(held))], node)
    return found and at.result(found)


def by_method(
    cx: Body, value: ir.Expr, name: str, args: list[tree.Expr], node: tree.Node
) -> ir.Expr | None:
    with java_types(cx.unit, cx.origin, node) as java:
        sequence = "java/util/List" if name in ("get", "set") else "java/util/Collection"
        if java.arguments_as(value.type, "java/util/Map") is not None:
            name = _ON_A_MAP.get(name, name)
        elif java.arguments_as(value.type, sequence) is None:
            return None
    return method_called(cx, value, name, args, node)
