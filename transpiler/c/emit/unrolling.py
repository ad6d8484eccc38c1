"""Chooses the loops to unroll, so that each round has a constant index.

clang does this by itself, and gcc only where it adds no code.
"""

from __future__ import annotations

import re

from transpiler.ir import nodes as ir
from transpiler.ir.walk import never_returns, walk

_MOST_ROUNDS = 32
# In nodes of the IR.
_MOST_UNROLLED = 400
# gcc warns of the request if it finds that a body is always left, so none may have a way out.
_LEFT_ALONE = (ir.Call, ir.CallValue, ir.ForEach, ir.While, ir.Match, ir.Return, ir.Jump)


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
    return rounds if 1 < rounds <= _MOST_ROUNDS and size <= _MOST_UNROLLED else 0
