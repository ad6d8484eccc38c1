"""Chooses the loops to unroll, so that each round has a constant index.

clang does this by itself, and gcc only where it adds no code.
"""

from __future__ import annotations

import re

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.walk import never_returns, walk

_MOST_ROUNDS = 32
# In nodes of the IR.
_MOST_UNROLLED = 400
_LEFT_ALONE = (ir.Call, ir.CallValue, ir.ForEach, ir.While, ir.Match, ir.Sequence)


def rounds_to_unroll(loop: ir.ForRange, low: str, high: str) -> int:
    """Zero unless they are known, few and short. `low` and `high` are its bounds in C."""
    if not all(re.fullmatch(r"-?\d+", bound) for bound in (low, high)):
        return 0
    rounds, nodes = int(high) - int(low), list(walk(loop.blocks[0], closures=False))
    size = rounds * len(nodes)
    for node in nodes:
        if isinstance(node, _LEFT_ALONE) or (isinstance(node, ir.Expr) and never_returns(node)):
            return 0
        if type(node) is ir.ForRange:
            first, last = (getattr(bound, "value", None) for bound in node.operands)
            if not (isinstance(first, int) and isinstance(last, int)):
                return 0
            size *= max(last - first, 1)
    is_small = 1 < rounds <= _MOST_ROUNDS and size <= _MOST_UNROLLED
    return rounds if is_small and _goes_round(loop.blocks[0]) else 0


def _goes_round(statements: list[ir.Stmt]) -> bool:
    """gcc warns of the request if it finds that the body is always left, whatever it folds."""
    for statement in statements:
        if isinstance(statement, ir.Return | ir.Jump):
            return False
        is_open = type(statement) is ir.If and _cannot_be_folded(statement.operands[0])
        if not (any if is_open else all)(map(_goes_round, statement.blocks)):
            return False
    return True


def _cannot_be_folded(condition: ir.Expr) -> bool:
    """Whether it asks if the result of a call is equal to something."""
    if type(condition) is not ir.Intrinsic or condition.op not in ("equal", "not_equal"):
        return False
    return any(
        each.type is ty.STRING
        or (type(each) is ir.Intrinsic and each.op == "list.get" and each.type is ty.INT)
        for each in condition.operands
    )
