"""Finds the functions that count how deeply they have recursed. `DeepThread` says why they must."""

from __future__ import annotations

from collections import Counter

from transpiler.analysis.recursion import Recursion
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import ORDERINGS
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import nodes_in
from transpiler.jvm.emit.types import bare

_STEPS = ("subtract", "checked.subtract", "divide", "checked.divide")


def counted_functions(library: Library) -> dict[Function, Function]:
    """Each with the first of the functions that call one another."""
    cycles = Recursion(library).cycles
    sizes = Counter(cycles.values())
    return {
        function: first
        for function, first in cycles.items()
        if sizes[first] > 1 or not _branches_down(function)
    }


def _branches_down(function: Function) -> bool:
    """Whether it calls itself several times, each with a part of a variant or a lesser number.

    Such a function spends much of its time on calls, and is all but sure to end.
    """
    nodes = nodes_in(function.body, closures=False)
    calls = [node for node in nodes if type(node) is ir.Call and node.function is function]
    if len(calls) < 2:
        return False
    parts: set[ir.Variable | None] = set()
    bounded: set[ir.Variable] = set()
    for node in nodes:
        if type(node) is ir.Match:
            parts.update(binding for case in node.cases for binding in case.bindings)
        elif type(node) is ir.Intrinsic and node.op in ORDERINGS:
            bounded.update(each.variable for each in node.operands if type(each) is ir.Read)

    def is_less(value: ir.Expr, param: ir.Variable) -> bool:
        if type(value) is ir.Intrinsic and value.op in _STEPS and param in bounded:
            return type(old := value.operands[0]) is ir.Read and old.variable is param
        return type(value) is ir.Read and value.variable in parts

    return all(any(map(is_less, map(bare, call.operands), function.params)) for call in calls)
