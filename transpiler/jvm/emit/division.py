"""Lowers division of ints, where something cheaper gives the same result.

HotSpot turns division by a power of two into a shift too, but adds steps to round a negative
dividend toward zero. It cannot tell when they are needless.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.jvm.emit import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit.expressions import Expressions

_EXPONENTS: dict[object, int] = {2**exponent: exponent for exponent in range(1, 31)}


def cheaper(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr | None:
    """For a `divide` or a `remainder`."""
    dividend, divisor = node.operands
    if _bits(divisor):
        if lowering.layout.ranges.of(dividend)[0] < 0:
            return None
        if node.op == "remainder":
            return _low_bits(lowering, node)
        return tree.Binary(lowering.value(dividend), ">>", tree.Atom(str(_bits(divisor))))
    if node.op == "remainder" and type(divisor) is not ir.Constant and _is_stepped(dividend):
        return lowering.unit.call("Ints.wrap", lowering.values(node.operands), lowering.line(node))
    return None


def divisibility(lowering: Expressions, comparison: ir.Expr) -> tree.Expr | None:
    """`x % 8 == 0`, which does not depend on the sign."""
    remainder = _tested_remainder(comparison)
    return tree.Binary(_low_bits(lowering, remainder), "==", tree.Atom("0")) if remainder else None


def _tested_remainder(test: ir.Expr) -> ir.Intrinsic | None:
    if type(test) is not ir.Intrinsic or test.op not in ("equal", "not_equal"):
        return None
    left, right = test.operands
    if type(left) is not ir.Intrinsic or left.op != "remainder" or not _bits(left.operands[1]):
        return None
    return left if type(right) is ir.Constant and right.value == 0 else None


def _bits(divisor: ir.Expr) -> int:
    """The exponent, if it is a constant power of two that fits Java's `int`. Otherwise zero."""
    value = divisor.value if type(divisor) is ir.Constant and divisor.type is ty.INT else None
    return _EXPONENTS.get(value, 0)


def _low_bits(lowering: Expressions, remainder: ir.Intrinsic) -> tree.Expr:
    dividend, divisor = remainder.operands
    return tree.Binary(lowering.value(dividend), "&", tree.Atom(str(2 ** _bits(divisor) - 1)))


def _is_stepped(dividend: ir.Expr) -> bool:
    """Whether it is a sum without a product, as when a position goes round a ring."""
    if type(dividend) is not ir.Intrinsic or dividend.op not in ("add", "subtract"):
        return False
    return all(
        type(term) is not ir.Intrinsic
        or _is_stepped(term)
        or term.op not in ("add", "subtract", "multiply")
        for term in dividend.operands
    )
