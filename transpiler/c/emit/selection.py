"""Finds each `if` that only chooses between two ints that are cheap to compute.

clang computes both and needs no branch. gcc often keeps the branch, which data can make slow.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import is_local
from transpiler.ir.walk import walk

_MOST_NODES = 12
_SHIFTS = (2, 4, 8, 16)


def selected_variable(choice: ir.If) -> ir.Variable | None:
    """The one that each branch assigns last, unless it is empty. Before that it only declares."""
    blocks = [block for block in choice.blocks if block]
    targets = {getattr(block[-1], "variable", None) for block in blocks}
    if len(targets) != 1 or not all(
        type(block[-1]) is ir.Assign and all(type(it) is ir.Declare for it in block[:-1])
        for block in blocks
    ):
        return None
    [variable] = targets
    assert variable is not None
    nodes = list(walk(value for block in blocks for it in block for value in it.operands))
    is_cheap = len(nodes) <= _MOST_NODES and all(map(_is_cheap, [ir.Read(variable), *nodes]))
    return variable if is_cheap else None


def leads_to_test(variable: ir.Variable, test: ir.Expr) -> bool:
    """Whether it says which element is tested. Without a branch, each load awaits the last."""
    indexes = (it.operands[1] for it in walk([test]) if getattr(it, "op", "") == "list.get")
    return any(type(it) is ir.Read and it.variable is variable for it in walk(indexes))


def _is_cheap(node: ir.Expr | ir.Stmt) -> bool:
    if not isinstance(node, ir.Expr) or node.type is not ty.INT:
        return False
    if type(node) is ir.Read:
        return is_local(node.variable)
    if type(node) is ir.Intrinsic and node.op == "divide":
        return getattr(node.operands[1], "value", 0) in _SHIFTS
    return type(node) is ir.Constant or getattr(node, "op", "") in ("add", "subtract", "multiply")
