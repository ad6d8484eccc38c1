"""Finds the functions that can run on Python's own stack. A switch costs more than a call."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.intrinsics import CALLS, EFFECT, INTRINSICS
from transpiler.ir.program import Function
from transpiler.ir.walk import walk
from transpiler.rust.emit.survey import Symbol, symbol_of

_MOST_FRAMES = 8
_FLAT = (*types.PRIMITIVES, types.STRING, types.UNIT)


def shallow_functions(functions: Iterable[Function]) -> set[Symbol]:
    """Those that only compute with numbers and text, in a few frames. None recurses or waits."""
    callees: dict[Symbol, set[Symbol]] = {}
    for function in functions:
        nodes = list(walk(function.body))
        if not function.c_symbol and all(map(_only_computes, nodes)):
            calls = (node for node in nodes if type(node) is ir.Call)
            callees[symbol_of(function)] = {symbol_of(each.function) for each in calls}
    found: set[Symbol] = set()
    for _ in range(_MOST_FRAMES):
        found = {caller for caller, called in callees.items() if called <= found}
    return found


def _only_computes(node: ir.Expr | ir.Stmt) -> bool:
    if type(node) is ir.Intrinsic:
        operation = INTRINSICS[node.op]
        if operation.standard or operation.flags & (EFFECT | CALLS):
            return False
    return isinstance(node, ir.Stmt) or node.type in _FLAT
