"""Finds the local lists that never have a second name, and so need no identity of their own."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function
from transpiler.ir.types import ListType
from transpiler.ir.walk import walk

# Each gives a list that nothing else has.
_MAKERS = frozenset((
    *("list.append", "list.fill", "list.concat", "list.slice", "list.reverse", "list.sort"),
    *("list.order", "string.split", "set.items", "map.keys", "map.values"),
))  # fmt: skip
# None keeps its first operand.
_USERS = _MAKERS | {"list.get", "list.set", "list.length", "list.find", "string.join"}


def is_fresh(value: ir.Expr) -> bool:
    return type(value) is ir.New or (type(value) is ir.Intrinsic and value.op in _MAKERS)


def confined_lists(function: Function) -> set[ir.Variable]:
    """Each is only given fresh lists, and lets one out only at its last use."""
    declared: set[ir.Variable] = set()
    escaping: set[ir.Variable] = set()
    for node in walk(function.body, closures=False):
        if isinstance(node, (ir.Declare, ir.Assign)) and type(node.variable.type) is ListType:
            if type(node) is ir.Declare and not node.variable.captured:
                declared.add(node.variable)
            if not all(is_fresh(value) or _reserves(value, node) for value in node.operands):
                escaping.add(node.variable)
        for position, operand in enumerate(node.operands):
            is_use = type(node) is ir.ForEach or (
                type(node) is ir.Intrinsic and node.op in _USERS and position == 0
            )
            if type(operand) is ir.Move:
                # A handler may see a list that a guarded move has only shared.
                is_use, operand = is_use or not operand.guarded, operand.operands[0]
            if type(operand) is ir.Read and not is_use and type(node) is not ir.Move:
                escaping.add(operand.variable)
    return declared - escaping


def _reserves(value: ir.Expr, store: ir.Declare | ir.Assign) -> bool:
    if type(value) is not ir.Intrinsic or value.op != "list.reserve":
        return False
    return any(
        type(it) is ir.Read and it.variable is store.variable for it in walk(value.operands[:1])
    )
