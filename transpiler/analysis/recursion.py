"""Finds the calls through which code can come back to itself."""

from __future__ import annotations

from transpiler.analysis.cycles import components
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk


class Recursion:
    """Imports have no cycles, so any that is not in `cycles` goes through a closure."""

    __slots__ = ("_closed", "cycles")

    def __init__(self, library: Library) -> None:
        own = set(library.functions)
        calls = {
            function: [
                node.function
                for node in walk(function.body, closures=False)
                if type(node) is ir.Call and node.function in own
            ]
            for function in library.functions
        }
        # For a function that is in a cycle of direct calls, the first of that cycle.
        self.cycles: dict[Function, Function] = {}
        # The functions that never lead to a closure.
        self._closed: set[Function] = set()
        for members in components(calls):
            if len(members) > 1 or members[0] in calls[members[0]]:
                self.cycles |= dict.fromkeys(members, members[0])
            self._closed.update(members)
            if any(map(self.leads_to_closure, members)):
                self._closed.difference_update(members)

    def leads_to_closure(self, function: Function) -> bool:
        return any(
            type(node) is ir.CallValue
            or (type(node) is ir.Call and node.function not in self._closed)
            or (type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & CALLS)
            for node in walk(function.body, closures=False)
        )
