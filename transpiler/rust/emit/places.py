"""Assigns a `Place`. A list that is used as a stack stays in its place."""

from __future__ import annotations

from transpiler.ir.types import ListType, Type
from transpiler.rust.emit import tree as rust


def write(place: rust.Expr, value: rust.Expr, type_: Type) -> rust.Expr:
    is_list = isinstance(type_, ListType)
    if is_list and type(value) is rust.MethodCall and _takes(value.receiver, place):
        if value.method == "append":
            return rust.MethodCall(place, "push", *value.arguments)
        if value.method == "into_slice" and _is_same(value.arguments[0], rust.Atom("0")):
            return rust.MethodCall(place, "keep", value.arguments[1])
    return rust.MethodCall(place, "write", value)


def _takes(value: rust.Expr, place: rust.Expr) -> bool:
    if type(value) is not rust.MethodCall:
        return False
    return value.method == "take" and _is_same(value.receiver, place)


def _is_same(one: rust.Expr, other: rust.Expr) -> bool:
    """Only for names and their fields, which run no code."""
    if type(one) is rust.Field and type(other) is rust.Field:
        return one.name == other.name and _is_same(one.base, other.base)
    return type(one) is rust.Atom and type(other) is rust.Atom and one.text == other.text
