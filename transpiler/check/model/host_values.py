"""What can be told of a value that comes from Java without reading any class."""

from __future__ import annotations

from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaMember
from transpiler.ir.types import UNIT, Type


def text_of(value: ir.Expr, line: int) -> ir.Expr:
    """By `toString`, even for a class such as `Duration` that Mochi has its own text form for."""
    root = foreign.CLASSES[ty.ANY]
    member = JavaMember("method", root, "toString", [foreign.Slot(ty.ANY, (root,))], ty.STRING)
    return ir.ForeignCall(member, [value], ty.STRING, line)


def java_type(value: ir.Expr) -> Type | None:
    """The Java type of a value that comes straight from Java, if it is an object."""
    if type(value) is not ir.ForeignCall or not isinstance(value.member, JavaMember):
        return None
    result = value.member.result
    is_object = result is not UNIT and not foreign.is_primitive(result)
    return result if is_object and value.member.kind != "convert" else None


def may_be_null(value: ir.Expr) -> bool:
    if type(value) is not ir.ForeignCall or not isinstance(value.member, JavaMember):
        return False
    return java_type(value) is not None and value.member.kind in ("method", "static", "get")


def retyped(value: ir.Expr, type_: Type) -> ir.Expr:
    assert type(value) is ir.ForeignCall
    return ir.ForeignCall(value.member, value.operands, type_, value.line)


def unchecked(value: ir.Expr) -> ir.Expr:
    """Null gives none, where it would have been a panic."""
    return retyped(value, ty.optional_of(value.type)) if may_be_null(value) else value
