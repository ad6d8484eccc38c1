"""Lowers division of ints, where something cheaper gives the same result.

HotSpot turns division by a power of two into a shift too, but adds steps to round a negative
dividend toward zero. It cannot tell when they are needless.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.walk import walk
from transpiler.jvm import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.expressions import Expressions

_EXPONENTS: dict[object, int] = {2**exponent: exponent for exponent in range(1, 31)}


def cheaper(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr | None:
    """For a `divide` or a `remainder`."""
    dividend, divisor = node.operands
    if _bits(divisor):
        is_exact = node in lowering.scope.exact_divisions
        if not is_exact and lowering.layout.ranges.of(dividend)[0] < 0:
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


def exact_divisions(choice: ir.If | ir.While | ir.Conditional) -> list[ir.Expr]:
    """`x / 2` at the start of the branch that is taken when `x % 2 == 0`."""
    test = choice.operands[0]
    remainder = _tested_remainder(test)
    if not remainder or type(test) is not ir.Intrinsic:
        return []
    tested, modulus = remainder.operands
    if type(tested) is not ir.Read or tested.variable.library or tested.variable.captured:
        return []
    side = test.op == "not_equal"
    if type(choice) is ir.Conditional:
        values = [choice.operands[1 + side]]
    else:
        blocks = choice.blocks if isinstance(choice, ir.Stmt) else []
        values = _until_assigned(blocks[side] if side < len(blocks) else [], tested.variable)
    return [
        node
        for node in walk(values, closures=False)
        if type(node) is ir.Intrinsic
        and node.op == "divide"
        and type(dividend := node.operands[0]) is ir.Read
        and dividend.variable is tested.variable
        and 0 < _bits(node.operands[1]) <= _bits(modulus)
    ]


def _until_assigned(block: list[ir.Stmt], variable: ir.Variable) -> list[ir.Expr]:
    values: list[ir.Expr] = []
    for statement in block:
        if statement.blocks:
            break
        values += statement.operands
        if type(statement) is ir.Assign and statement.variable is variable:
            break
    return values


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
