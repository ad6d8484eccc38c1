"""Finds the choices of the lesser or the greater of two ints, which become `Math.min` and `max`.

HotSpot compiles those without a branch, where it keeps one for an `if` that mostly goes one way.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import ORDERINGS
from transpiler.ir.ownership import is_local, is_same
from transpiler.ir.types import INT


def chosen_by(choice: ir.Conditional) -> str | None:
    """`min` or `max`, if it is that of its two branches."""
    test, then, otherwise = choice.operands
    if type(test) is not ir.Intrinsic or test.op not in ORDERINGS or choice.type is not INT:
        return None
    lesser, greater = test.operands if test.op.startswith("less") else test.operands[::-1]
    if is_same(then, lesser) and is_same(otherwise, greater):
        return "min"
    return "max" if is_same(then, greater) and is_same(otherwise, lesser) else None


def with_choices(block: list[ir.Stmt]) -> list[ir.Stmt]:
    """The statements, with a `Conditional` for each `if` that is such a choice."""
    result: list[ir.Stmt] = []
    for at, node in enumerate(block):
        merged = _merged(node, block[at + 1 : at + 2]) if type(node) is ir.If else None
        result.append(merged or node)
        if type(merged) is ir.Return:
            break
    return result


def _merged(node: ir.If, following: list[ir.Stmt]) -> ir.Stmt | None:
    then, otherwise = node.blocks
    if len(then) != 1 or not then[0].operands:
        return None
    first, other = then[0], next(iter(otherwise or following), None)
    # To store a global's own value again would be a write that no other task expects.
    if type(first) is ir.Assign and not otherwise and is_local(first.variable):
        choice = ir.Conditional(node.operands[0], first.operands[0], ir.Read(first.variable))
        return ir.Assign(first.variable, choice, node.line) if chosen_by(choice) else None
    if type(first) is ir.Return and type(other) is ir.Return:
        choice = ir.Conditional(node.operands[0], first.operands[0], other.operands[0])
        return ir.Return(choice, node.line) if chosen_by(choice) else None
    return None
