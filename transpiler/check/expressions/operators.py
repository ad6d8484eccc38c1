"""Unary and binary operators."""

from __future__ import annotations

from transpiler.check.expressions.literals import whole_number
from transpiler.check.model import build, lattice
from transpiler.check.model.context import BUILTINS, Body, Refusal
from transpiler.check.model.lattice import NUMBERS, UNKNOWN, describe
from transpiler.check.model.symbols import FunSymbol
from transpiler.check.scoping import names
from transpiler.check.typing import collections
from transpiler.check.typing.conversions import (
    close,
    coerce,
    condition,
    convert,
    maybe_absent,
    open_value,
    operand,
    unwrap,
)
from transpiler.check.typing.widening import widen
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import ORDERINGS
from transpiler.ir.types import ANY, BOOL, DURATION, INT, STRING, TIME, Type
from transpiler.syntax import tree

_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_ORDER = {sign: name for name, sign in ORDERINGS.items()}
_CLOCK_RESULTS: dict[tuple[Type, str, Type], Type] = {
    (TIME, "+", DURATION): TIME,
    (DURATION, "+", TIME): TIME,
    (TIME, "-", DURATION): TIME,
    (TIME, "-", TIME): DURATION,
    (DURATION, "+", DURATION): DURATION,
    (DURATION, "-", DURATION): DURATION,
    (DURATION, "*", INT): DURATION,
    (INT, "*", DURATION): DURATION,
    (DURATION, "/", INT): DURATION,
    (DURATION, "/", DURATION): INT,
    (DURATION, "%", DURATION): DURATION,
}


def calculate(cx: Body, at: build.Builder, op: str, *operands: ir.Expr) -> ir.Expr:
    """An arithmetic intrinsic on operands of one type."""
    type_ = operands[0].type
    checked = type_ is INT and cx.origin.strict_int and op != "remainder"
    return at.op(f"checked.{op}" if checked else op, type_, *operands)


def unary(cx: Body, node: tree.Unary, want: Type | None) -> ir.Expr:
    at = cx.at(node)
    if node.op == "!":
        return at.negation(condition(cx, node.operand, "the operand of `!`"))
    if type(node.operand) is tree.IntLiteral:
        return whole_number(-node.operand.value)
    if type(node.operand) is tree.FloatLiteral:
        return ir.Constant(-node.operand.value, ty.FLOAT)
    return negated(cx, operand(cx, node.operand), node)


def negated(cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr:
    at = cx.at(node)
    if value.type is DURATION:
        return at.op("duration.from_nanos", DURATION, at.op("negate", INT, _nanos(at, value)))
    if value.type not in NUMBERS and value.type not in (ANY, UNKNOWN):
        raise cx.refuse(node, f"`-` needs a number, but this is {describe(value.type)}")
    return calculate(cx, at, "negate", value)


def binary(cx: Body, node: tree.Binary, want: Type | None) -> ir.Expr:
    op = node.op
    if op in _ARITHMETIC:
        return _arithmetic(cx, node, want)
    if op == ">" and _has_type_arguments(cx, node.left):
        hint = "they come from the arguments, or from the result, as in `let x: T = f(...)`"
        raise cx.refuse(node.left, "a call takes no types in `<>`", hint)
    if op in _ORDER or op in ("==", "!="):
        return compare(cx, node, *comparands(cx, node))
    if op in ("&&", "||"):
        role = f"each side of `{op}`"
        return ir.Logic(op, condition(cx, node.left, role), condition(cx, node.right, role))
    if op == "in":
        item = open_value(cx, node.left)
        return collections.contains(cx, operand(cx, node.right), node.right, item, node.left)
    if op == "??":
        return _fallback(cx, node, want)
    return collections.combine(cx, node)


def _has_type_arguments(cx: Body, node: tree.Expr) -> bool:
    """Whether it is the `f<T` of `f<T>(x)`, as other languages would write that."""
    if type(node) is not tree.Binary or node.op != "<":
        return False
    symbol = names.symbol_of(cx, node.left)
    is_built_in = symbol is None and type(node.left) is tree.Name and node.left.name in BUILTINS
    return is_built_in or isinstance(symbol, FunSymbol)


def _cannot(cx: Body, node: tree.Binary, left: Type, right: Type) -> Refusal:
    if UNKNOWN in (left, right):
        return Refusal()
    hint = None
    if STRING in (left, right) and left is not right:
        hint = "`str(x)` turns a value into text, and `text as int` parses it"
    sign = tree.Node(node.op_start, node.op_start + len(node.op))
    message = f"`{node.op}` cannot be used on {describe(left)} and {describe(right)}"
    return cx.refuse(sign, message, hint)


def _arithmetic(cx: Body, node: tree.Binary, want: Type | None) -> ir.Expr:
    listed = want if isinstance(want, ty.ListType) else None
    left = unwrap(cx, open_value(cx, node.left, listed), node)
    if isinstance(left.type, ty.ListType) and not lattice.is_open(left.type):
        listed = left.type
    right = unwrap(cx, open_value(cx, node.right, listed), node)
    at = build.Builder(cx.line(tree.Node(node.op_start, node.end)))
    a, b, name = left.type, right.type, _ARITHMETIC[node.op]
    if a is b and a in NUMBERS and (name != "remainder" or a is not ty.BIGRAT):
        return calculate(cx, at, name, left, right)
    if name == "add" and STRING in (a, b) and (a is b or UNKNOWN in (a, b)):
        if type(left) is ir.Intrinsic and left.op == "string.concat":
            left.operands.append(right)
            return left
        return at.op("string.concat", STRING, left, right)
    if name == "add" and (isinstance(a, ty.ListType) or isinstance(b, ty.ListType)):
        joined = collections.concatenate(cx, left, node.left, right, node.right, listed)
        if joined is None:
            raise _cannot(cx, node, a, b)
        return joined
    if (a, node.op, b) in _CLOCK_RESULTS:
        result = _CLOCK_RESULTS[a, node.op, b]
        nanos = calculate(cx, at, name, _nanos(at, left), _nanos(at, right))
        return nanos if result is INT else at.op(f"{result}.from_nanos", result, nanos)
    if name == "add" and {a, b} == {STRING, ANY}:
        texts = [v if v.type is STRING else at.op("str", STRING, v) for v in (left, right)]
        return at.op("string.concat", STRING, *texts)
    type_ = lattice.join(a, b)
    numeric = all(side in NUMBERS or side in (ANY, UNKNOWN) for side in (a, b))
    if type_ is None or not numeric or (name == "remainder" and type_ is ty.BIGRAT):
        raise _cannot(cx, node, a, b)
    return calculate(
        cx, at, name, _widened(cx, left, type_, node), _widened(cx, right, type_, node)
    )


def _widened(cx: Body, value: ir.Expr, type_: Type, node: tree.Node) -> ir.Expr:
    """Unlike storing it, this leaves an absent `m[k]` as the zero value."""
    at = cx.at(node)
    if type_ is ANY and not lattice.is_open(value.type):
        return at.box(value)
    return coerce(cx, value, type_, node, "this operand")


def _nanos(at: build.Builder, value: ir.Expr) -> ir.Expr:
    return value if value.type is INT else at.op(f"{value.type}.nanos", INT, value)


def comparands(cx: Body, node: tree.Binary) -> tuple[ir.Expr, ir.Expr]:
    if type(node.right) is tree.NoneLiteral:
        return maybe_absent(cx, node.left, flag=False), cx.raw(node.right)
    if type(node.left) is tree.NoneLiteral:
        return cx.raw(node.left), maybe_absent(cx, node.right, flag=False)
    left = open_value(cx, node.left)
    return left, open_value(cx, node.right, None if left.type is ANY else left.type)


def compare(cx: Body, node: tree.Binary, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    at = cx.at(node)
    if node.op in _ORDER:
        left, right = unwrap(cx, left, node), unwrap(cx, right, node)
    elif build.is_none_literal(left) or build.is_none_literal(right):
        tested = close(cx, right if build.is_none_literal(left) else left, node)
        absent = is_none(at, tested)
        return absent if node.op == "==" else at.negation(absent)
    pair = alike(cx, left, right, node)
    if pair is None or (node.op in _ORDER and isinstance(pair[0].type, _UNORDERED)):
        raise _cannot(cx, node, left.type, right.type)
    name = _ORDER.get(node.op) or ("equal" if node.op == "==" else "not_equal")
    return at.op(name, BOOL, *pair)


_UNORDERED = (ty.FunctionType, ty.HandleType, ty.MapType, ty.SetType, ty.ForeignType)


def is_none(at: build.Builder, value: ir.Expr) -> ir.Expr:
    if value.type is ANY or isinstance(value.type, ty.OptionalType):
        return at.op("is_none", BOOL, value)
    return ir.Sequence([at.discard(value)], build.boolean(False))


def alike(
    cx: Body, left: ir.Expr, right: ir.Expr, node: tree.Node
) -> tuple[ir.Expr, ir.Expr] | None:
    """Both values as one type, to be compared."""
    type_ = lattice.join(left.type, right.type) or _java_supertype(cx, left, right, node)
    if type_ is None:
        return None
    if not cx.provisional:
        type_ = lattice.settled(type_)
    if type_ is ANY:
        return _widened(cx, left, ANY, node), _widened(cx, right, ANY, node)
    first, second = convert(cx, left, type_, node), convert(cx, right, type_, node)
    return (first, second) if first and second else None


def _java_supertype(cx: Body, left: ir.Expr, right: ir.Expr, node: tree.Node) -> Type | None:
    """The type of one, if either is a Java object and the other converts to it."""
    if ty.mentions_foreign(left.type) or ty.mentions_foreign(right.type):
        for value, other in sorted(((left, right), (right, left)), key=_starts_native):
            if convert(cx, value, other.type, node) is not None:
                return other.type
    return None


def _starts_native(pair: tuple[ir.Expr, ir.Expr]) -> bool:
    return not ty.mentions_foreign(pair[0].type)


def _fallback(cx: Body, node: tree.Binary, want: Type | None) -> ir.Expr:
    left = maybe_absent(cx, node.left, flag=False)
    inner = lattice.present(left.type)
    right = open_value(cx, node.right, want if inner is ANY else inner)
    type_ = lattice.join(inner, right.type)
    if type_ is None and ty.mentions_foreign(inner):
        type_ = inner
    if type_ is None:
        raise _cannot(cx, node, left.type, right.type)
    widen(cx, node.left, ty.optional_of(type_), only_from=tree.NoneLiteral)
    at = cx.at(node)
    right = coerce(cx, right, type_, node.right, "the fallback")
    if type_ is inner is not ANY and _is_lookup(left):
        return at.op("map.get_or", type_, *left.operands, right)
    held = at.declare("value", left)
    present = coerce(cx, unwrap(cx, ir.Read(held), node), type_, node, "the value")
    return at.result(ir.Conditional(is_none(at, ir.Read(held)), right, present))


def _is_lookup(value: ir.Expr) -> bool:
    """Whether it is none exactly when a key is absent."""
    if type(value) is not ir.Intrinsic or value.op != "map.find":
        return False
    return value.operands[0].type.parts[1] is not value.type
