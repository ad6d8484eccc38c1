"""Assigns a `Place`, and takes its value. A list that is used as a stack stays in its place."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.types import ListType, Type
from transpiler.rust.emit import tree as rust

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.rust.emit.expressions import Expressions


def write(place: rust.Expr, value: rust.Expr, type_: Type) -> rust.Expr:
    is_list = isinstance(type_, ListType)
    if is_list and type(value) is rust.MethodCall and _takes(value.receiver, place):
        if value.method == "append":
            return rust.MethodCall(place, "push", *value.arguments)
        if value.method == "into_slice" and _is_same(value.arguments[0], rust.Atom("0")):
            return rust.MethodCall(place, "keep", value.arguments[1])
    return rust.MethodCall(place, "write", value)


def take(place: rust.Expr, is_noted: bool) -> rust.Expr:
    return rust.MethodCall(rust.MethodCall(place, "noted") if is_noted else place, "take")


def lower_loan(lowering: Expressions, move: ir.Move) -> rust.Expr:
    """The place is found once: by the time of a panic, its expression could name another."""
    source, scope = move.operands[0], lowering.scope
    found: list[rust.Node] = []
    names: list[rust.Expr] = []
    for word, operand in zip(("holder", "key"), source.operands, strict=False):
        names.append(rust.Atom(name := scope.names.claim(word)))
        found.append(rust.Let(name, "", lowering.owned(operand, inferred=False)))
    old = rust.Atom(scope.names.claim("old"))
    if type(source) is ir.Intrinsic and source.op == "map.get_or":
        key, default = rust.Unary("&", names[1]), lowering.owned(source.operands[2])
        present = rust.MethodCall(names[0], "take", key)
        taken: rust.Expr = rust.MethodCall(present, "unwrap_or_else", rust.Closure("", default))
        restored = rust.MethodCall(names[0], "put_back", key, old)
    else:
        if type(source) is ir.Intrinsic:
            place: rust.Expr = rust.MethodCall(names[0], "at", names[1], scope.site(source.line))
        elif type(source) is ir.GetField:
            struct = scope.module.crate.layouts.structs[source.operands[0].type.key]
            place = rust.Field(names[0], struct.field_names[source.field.name])
        else:
            assert type(source) is ir.Read
            place = rust.Atom(scope.find(source.variable).name)
        taken = take(place, is_noted=move in scope.module.crate.loans.noted)
        restored = rust.MethodCall(place, "write", old)
    put_back = rust.Closure(old.text, restored, moves=bool(found))
    lent = rust.MethodCall(rust.Atom(scope.loans[move]), "lend", taken, put_back)
    return rust.Block(found, lent) if found else lent


def _takes(value: rust.Expr, place: rust.Expr) -> bool:
    if type(value) is not rust.MethodCall:
        return False
    return value.method == "take" and _is_same(value.receiver, place)


def _is_same(one: rust.Expr, other: rust.Expr) -> bool:
    """Only for names and their fields, which run no code."""
    if type(one) is rust.Field and type(other) is rust.Field:
        return one.name == other.name and _is_same(one.base, other.base)
    return type(one) is rust.Atom and type(other) is rust.Atom and one.text == other.text
