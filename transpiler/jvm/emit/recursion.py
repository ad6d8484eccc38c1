"""Finds the functions that count how deeply they have recursed. `DeepThread` says why they must."""

from __future__ import annotations

from transpiler.analysis.cycles import components
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import nodes_in
from transpiler.jvm.emit.types import bare

_INEQUALITIES = ("less", "less_equal", "greater", "greater_equal")
_STEPS = ("subtract", "checked.subtract", "divide", "checked.divide")


def counted_functions(library: Library) -> dict[Function, int]:
    """Those with the same number call one another."""
    own = set(library.functions)
    calls = {
        function: [
            node
            for node in nodes_in(function.body, closures=False)
            if type(node) is ir.Call and node.function in own
        ]
        for function in library.functions
    }
    counted: dict[Function, int] = {}
    edges = {function: [call.function for call in made] for function, made in calls.items()}
    for number, cycle in enumerate(components(edges)):
        own_calls = [call for call in calls[cycle[0]] if call.function is cycle[0]]
        if len(cycle) > 1 or (own_calls and not _branches_down(cycle[0], own_calls)):
            counted |= dict.fromkeys(cycle, number)
    return counted


def _branches_down(function: Function, calls: list[ir.Call]) -> bool:
    """Whether it calls itself several times, each with a part of a variant or a lesser number.

    Such a function spends much of its time on calls, and is all but sure to end.
    """
    if len(calls) < 2:
        return False
    parts: set[ir.Variable | None] = set()
    bounded: set[ir.Variable] = set()
    for node in nodes_in(function.body, closures=False):
        if type(node) is ir.Match:
            parts.update(binding for case in node.cases for binding in case.bindings)
        elif type(node) is ir.Intrinsic and node.op in _INEQUALITIES:
            bounded.update(each.variable for each in node.operands if type(each) is ir.Read)

    def is_less(value: ir.Expr, param: ir.Variable) -> bool:
        if type(value) is ir.Intrinsic and value.op in _STEPS and param in bounded:
            return type(old := value.operands[0]) is ir.Read and old.variable is param
        return type(value) is ir.Read and value.variable in parts

    return all(any(map(is_less, map(bare, call.operands), function.params)) for call in calls)
