"""Lowers arithmetic, comparisons and conversions."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import ORDERINGS
from transpiler.jvm.emit import comparisons, division, tree
from transpiler.jvm.emit.types import CONVERSIONS, bare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit.expressions import Expressions
    from transpiler.jvm.emit.intrinsics import Lowering

_ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "remainder": "%"}
_ZERO = tree.Atom("0")


def _infix(lowering: Expressions, node: ir.Intrinsic, operator: str) -> tree.Expr:
    """One `long` operand is enough, so the other needs no `L` or cast."""
    left, right = node.operands
    first, second = lowering.value(left), lowering.value(right)
    if left.type is ty.INT:
        if _is_small_int(right):
            second = tree.Atom(str(_constant(right)))
        elif _is_small_int(left):
            first = tree.Atom(str(_constant(left)))
        elif isinstance(second, tree.Cast) and type(right) is ir.Read:
            second = second.operand
        elif isinstance(first, tree.Cast) and type(left) is ir.Read:
            first = first.operand
    return tree.Binary(first, operator, second)


def _constant(node: ir.Expr) -> object:
    return node.value if type(node) is ir.Constant else None


def _is_small_int(node: ir.Expr) -> bool:
    value = _constant(node)
    return node.type is ty.INT and isinstance(value, int) and abs(value) < 2**31


def _arithmetic(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    divides = node.op in ("divide", "remainder")
    if divides and node.type is ty.INT and (cheaper := division.cheaper(lowering, node)):
        return cheaper
    may_panic = divides and not _constant(node.operands[1])
    if node.type is ty.FLOAT or (node.type is ty.INT and not may_panic):
        return _infix(lowering, node, _ARITHMETIC[node.op])
    line = lowering.line(node)
    if node.type is ty.ANY:
        operands = lowering.as_objects(node.operands)
        return lowering.unit.call_standard(f"any.{node.op}", operands, line)
    left, right = lowering.values(node.operands)
    if may_panic and node.type is not ty.BIGRAT:
        return lowering.unit.call(f"Ints.{node.op}", [left, right], line)
    return tree.Call(left, node.op, [right], line)


def _sign(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    value = lowering.value(node.operands[0])
    if node.type is ty.ANY:
        return lowering.unit.call_standard(f"any.{node.op}", [value], lowering.line(node))
    if node.type not in ty.PRIMITIVES:
        return tree.Call(value, node.op, [])
    if node.op == "negate":
        return tree.Unary("-", value)
    return tree.Call(tree.Atom(lowering.unit.name_of("java.lang.Math")), "abs", [value])


def _code_points(lowering: Expressions, node: ir.Intrinsic, operator: str) -> tree.Expr | None:
    """A comparison of two strings that are each one code point long."""
    if not all(map(lowering.is_code_point, node.operands)):
        return None
    left, right = map(lowering.code_point, node.operands)
    assert left and right
    return tree.Binary(left, operator, right)


def _equal(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    left, right = map(bare, node.operands)
    if left.type in ty.PRIMITIVES:
        return division.divisibility(lowering, node) or _infix(lowering, node, "==")
    if left.type is ty.STRING:
        both = _code_points(lowering, node, "==")
        if both:
            return both
        is_fixed = type(right) is ir.Read and not right.variable.reassigned
        if type(left) is ir.Constant or (is_fixed and lowering.is_code_point(left)):
            left, right = right, left
        point = lowering.code_point(right)
        if point:
            return tree.Call(lowering.value(left), "is", [point])
    lower = lowering.as_objects if left.type is ty.ANY else lowering.values
    first, second = lower([left, right])
    if isinstance(right, ir.NewVariant) and not right.operands:
        return tree.Binary(first, "instanceof", tree.Atom(lowering.types.variant(right.variant)))
    return comparisons.equal(lowering.types, left.type, first, second)


def _ordering(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    operator, compared = ORDERINGS[node.op], node.operands[0].type
    if compared is ty.INT or compared is ty.FLOAT:
        return _infix(lowering, node, operator)
    both = _code_points(lowering, node, operator)
    if both:
        return both
    if compared is ty.ANY:
        operands = lowering.as_objects(node.operands)
        return tree.Binary(lowering.unit.call("Values.order", operands), operator, _ZERO)
    left, right = lowering.values(node.operands)
    return tree.Binary(comparisons.compare(lowering.types, compared, left, right), operator, _ZERO)


def _convert(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    source, value = node.operands[0].type, lowering.value(node.operands[0])
    if source is ty.INT and node.type is ty.FLOAT:
        return tree.Cast("double", value)
    if source is ty.INT and node.type is ty.BIGINT:
        return tree.Call(tree.Atom(lowering.types.java(ty.BIGINT)), "valueOf", [value])
    return lowering.unit.call(CONVERSIONS[node.type], [value], lowering.line(node))


LOWERINGS: dict[str, Lowering] = {
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
    **dict.fromkeys(ORDERINGS, _ordering),
    "negate": _sign,
    "abs": _sign,
    "not": lambda lowering, node: comparisons.negated(lowering.value(node.operands[0])),
    "equal": _equal,
    "not_equal": lambda lowering, node: comparisons.negated(_equal(lowering, node)),
    "convert": _convert,
}
