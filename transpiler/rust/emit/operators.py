"""Lowers arithmetic and comparison."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.rust.emit import tree as rust

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.rust.emit.expressions import Expressions

# The operator of a float, the stem of an int's methods, and the method of a big number.
_ARITHMETIC = {
    "add": ("+", "add", "plus"),
    "subtract": ("-", "sub", "minus"),
    "multiply": ("*", "mul", "times"),
    "divide": ("/", "div", "divide"),
    "remainder": ("%", "rem", "remainder"),
    "negate": ("-", "neg", "negate"),
    "abs": ("", "abs", "abs"),
}
_DIVISIONS = ("divide", "remainder")
_COMPARISONS = {
    "equal": ("==", ""),
    "not_equal": ("!=", ""),
    "less": ("<", "is_lt"),
    "less_equal": ("<=", "is_le"),
    "greater": (">", "is_gt"),
    "greater_equal": (">=", "is_ge"),
}


def _arithmetic(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    if node.type is types.INT:
        return _on_ints(lowering, node)
    operator, _, big_method = _ARITHMETIC[node.op]
    if node.type is types.FLOAT and operator:
        if len(node.operands) == 1:
            return rust.Unary(operator, lowering.operand(node.operands[0]))
        return _infix(lowering, node, operator)
    receiver = lowering.receiver(node.operands[0])
    arguments = [lowering.borrowed(operand) for operand in node.operands[1:]]
    if node.type is types.ANY or node.op in _DIVISIONS:
        arguments.append(lowering.scope.site(node.line))
    return rust.MethodCall(receiver, node.op if node.type is types.ANY else big_method, *arguments)


def _on_ints(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    operator, stem, _ = _ARITHMETIC[node.op]
    if node.op not in _DIVISIONS:
        # Not `+`, whose meaning at an overflow depends on the profile of whoever builds the crate.
        return _int_method(lowering, node, f"wrapping_{stem}")
    divisor = node.operands[1]
    if type(divisor) is ir.Constant and divisor.value not in (0, -1):
        return _infix(lowering, node, operator)
    operands = map(lowering.owned, node.operands)
    return rust.Call(f"rt::{node.op}", *operands, lowering.scope.site(node.line))


def _int_method(lowering: Expressions, node: ir.Intrinsic, method: str) -> rust.Expr:
    receiver = lowering.receiver(node.operands[0])
    return rust.MethodCall(receiver, method, *map(lowering.owned, node.operands[1:]))


def _checked(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    stem = _ARITHMETIC[node.op.removeprefix("checked.")][1]
    result = _int_method(lowering, node, f"checked_{stem}")
    return rust.Call("rt::strict", result, lowering.scope.site(node.line))


def _infix(lowering: Expressions, node: ir.Intrinsic, operator: str) -> rust.Expr:
    left, right = node.operands
    # Inference through an operator is slow, so only a bare number leans on the other side.
    leans = type(right) is ir.Constant and right.type in types.PRIMITIVES
    return rust.Binary(lowering.operand(left), operator, lowering.operand(right, leans))


def _comparison(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    operator, test = _COMPARISONS[node.op]
    left, right = node.operands
    if not test or isinstance(left.type, types.Scalar):
        return _infix(lowering, node, operator)
    order = rust.MethodCall(lowering.receiver(left), "compare", lowering.borrowed(right))
    return rust.MethodCall(order, test)


LOWERINGS: dict[str, Callable[[Expressions, ir.Intrinsic], rust.Expr]] = {
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
    **{f"checked.{op}": _checked for op in _ARITHMETIC if op not in _DIVISIONS},
    **dict.fromkeys(_COMPARISONS, _comparison),
    "not": lambda lowering, node: rust.Unary("!", lowering.owned(node.operands[0])),
}
