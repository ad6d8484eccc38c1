"""The simplest ownership that is right: nothing moves, and every variable owns its value.

It is what `optimise=False` gives, and what tests compare the real ownership pass with.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_borrowed, is_local, keeps
from transpiler.ir.program import Function
from transpiler.ir.types import PRIMITIVES
from transpiler.ir.walk import walk

_HOLD = (ir.ForEach, ir.Match, ir.Conditional)


def always_share(function: Function) -> None:
    for node in reversed(list(walk(function.body, closures=False))):
        for index, operand in enumerate(node.operands):
            if operand.type in PRIMITIVES or not is_borrowed(operand):
                continue
            # No expression can assign a local, so it is safe to look at one in passing.
            stable = type(operand) is ir.Read and is_local(operand.variable)
            if not stable or keeps(node, index) or isinstance(node, _HOLD):
                node.operands[index] = ir.Share(operand)
