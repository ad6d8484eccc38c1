"""Finds the calls through which code can come back to itself."""

from __future__ import annotations

from collections.abc import Container, Iterable

from transpiler.analysis.cycles import components
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.ownership import variable_in
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk


class Recursion:
    """Imports have no cycles, so any that is not in `cycles` goes through a closure."""

    __slots__ = ("_closed", "_components", "cycles")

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
        # The functions that never lead to a closure, once that has been asked.
        self._closed: set[Function] | None = None
        self._components = list(components(calls))
        for members in self._components:
            if len(members) > 1 or members[0] in calls[members[0]]:
                self.cycles |= dict.fromkeys(members, members[0])

    def first_calls(self, function: Function, block: list[ir.Stmt]) -> list[ir.Stmt]:
        """On each way to a call in the function's cycle, one statement that is reached once."""

        def recurses(nodes: Iterable[ir.Stmt | ir.Expr]) -> bool:
            calls = (it for it in walk(nodes, closures=False) if type(it) is ir.Call)
            return any(self.cycles.get(it.function) is self.cycles[function] for it in calls)

        found = [statement for statement in block if recurses([statement])]
        if (
            len(found) == 1
            and type(found[0]) in (ir.If, ir.Match)
            and not recurses(found[0].operands)
        ):
            return [it for inner in found[0].blocks for it in self.first_calls(function, inner)]
        return found[:1]

    def may_come_back(self, closure: ir.Closure) -> bool:
        """A call of a value that it was made with only leads to ever older closures."""
        older = {it for it in closure.captures if not it.reassigned} - {closure.function.itself}
        return _leads_to_closure(closure.function, self._closed_functions(), older)

    def _closed_functions(self) -> set[Function]:
        if self._closed is None:
            self._closed = set()
            for members in self._components:
                self._closed.update(members)
                if any(_leads_to_closure(member, self._closed) for member in members):
                    self._closed.difference_update(members)
        return self._closed


def _leads_to_closure(
    function: Function, closed: set[Function], but: Container[object] = ()
) -> bool:
    return any(
        (type(node) is ir.CallValue and variable_in(node.operands[0]) not in but)
        or (type(node) is ir.Call and node.function not in closed)
        or (type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & CALLS)
        for node in walk(function.body, closures=False)
    )
