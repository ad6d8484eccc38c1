"""Equality, order and hashing of two Java expressions, by their Mochi type."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.types import Types

_COMPARABLE = frozenset((ty.STRING, ty.BIGINT, ty.BIGRAT, ty.TIME, ty.DURATION))
_OPPOSITES = {"==": "!=", "!=": "=="}


def negated(condition: tree.Expr) -> tree.Expr:
    if isinstance(condition, tree.Binary) and condition.operator in _OPPOSITES:
        return tree.Binary(condition.left, _OPPOSITES[condition.operator], condition.right)
    if isinstance(condition, tree.Unary) and condition.operator == "!":
        return condition.operand
    return tree.Unary("!", condition)


def equal(types: Types, type: ty.Type, left: tree.Expr, right: tree.Expr) -> tree.Expr:
    if type in ty.PRIMITIVES or isinstance(type, (ty.FunctionType, ty.HandleType)):
        return tree.Binary(left, "==", right)
    types.classes.compared.add(type)
    if type is ty.ANY or isinstance(type, ty.OptionalType):
        return types.unit.call("Values.equal", [left, right])
    return tree.Call(left, "equals", [right])


def compare(types: Types, type: ty.Type, left: tree.Expr, right: tree.Expr) -> tree.Expr:
    """An `int` that is negative, zero or positive."""
    if type is ty.FLOAT:
        return types.unit.call("Floats.compare", [left, right])
    if type in ty.PRIMITIVES:
        return tree.Call(tree.Atom(types.boxed(type)), "compare", [left, right])
    if type in _COMPARABLE:
        return tree.Call(left, "compareTo", [right])
    types.classes.compared.add(type)
    return types.unit.call("Values.compare", [left, right])


def hash_of(types: Types, type: ty.Type, value: tree.Expr) -> tree.Expr:
    if type is ty.STRING or isinstance(type, ty.NamedType):
        return tree.Call(value, "hashCode", [])
    return types.unit.call("Values.hash" if type is ty.ANY else "Hashes.of", [value])
