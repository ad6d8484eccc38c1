"""Gives the inner loops of code that runs once a function each, for the JVM.

HotSpot can enter compiled code for a method that never returns only in the middle of a loop, and
what it compiles for that keeps little in registers. One that is called again is compiled whole.

This runs last. Ownership is already decided, and a loop keeps the marks that it has.
"""

from __future__ import annotations

from collections import Counter

from transpiler.analysis.measure import MAX_PARAMETERS
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.types import PRIMITIVES, STRING, UNIT
from transpiler.ir.walk import completes, nodes_in, walk
from transpiler.passes.build import Names, mutable


def separate_inner_loops(library: Library) -> None:
    if not any(_has_inner_loop(function.body) for function in library.functions):
        return
    names, calls = Names(library), None
    run_once = [*library.top_level]
    for function in run_once:
        called: list[Function] = []
        _Separator(function, library, names).outside_loops(function.body, called)
        if called and calls is None:
            bodies = (nodes_in(each.body) for each in library.all_functions())
            calls = Counter(n.function for nodes in bodies for n in nodes if type(n) is ir.Call)
        run_once += [f for f in called if calls and calls[f] == 1 and not f.exported]


def _has_inner_loop(block: list[ir.Stmt], in_loop: bool = False) -> bool:
    for node in block:
        if node.blocks:
            is_loop = type(node) in ir.LOOPS
            if is_loop and in_loop:
                return True
            for inner in node.blocks:
                if _has_inner_loop(inner, in_loop or is_loop):
                    return True
    return False


class _Separator:
    __slots__ = ("_library", "_names", "_owner", "_unset")

    def __init__(self, owner: Function, library: Library, names: Names) -> None:
        self._owner, self._library, self._names = owner, library, names
        self._unset: set[ir.Variable] = set()

    def outside_loops(self, block: list[ir.Stmt], called: list[Function]) -> None:
        for node in self._entered(block):
            if isinstance(node, ir.LOOPS):
                self._inside_loop(node.blocks[0])
                continue
            called += [n.function for n in walk(node.operands, False) if type(n) is ir.Call]
            for inner in node.blocks:
                self.outside_loops(inner, called)

    def _inside_loop(self, block: list[ir.Stmt]) -> None:
        calls: dict[ir.Stmt, list[ir.Stmt]] = {}
        for node in self._entered(block):
            if isinstance(node, ir.LOOPS):
                calls[node] = self._separated(node)
            else:
                for inner in node.blocks:
                    self._inside_loop(inner)
        block[:] = [each for node in block for each in calls.get(node) or [node]]

    def _entered(self, block: list[ir.Stmt]) -> list[ir.Stmt]:
        """Not a `try`, whose handler would miss what a loop had assigned before it panicked."""
        self._unset |= {n.variable for n in block if type(n) is ir.Declare and not n.operands}
        return [node for node in block if type(node) is not ir.Try]

    def _separated(self, loop: ir.Stmt) -> list[ir.Stmt]:
        """What takes the place of the loop, or nothing if it has to stay."""
        nodes = list(walk([loop], closures=False))
        labels = {node.label for node in nodes if isinstance(node, ir.Labelled)}
        if not completes([loop]) or any(_ties_down(node, labels) for node in nodes):
            return []
        own = {v for node in nodes if isinstance(node, ir.Stmt) for v in declared_by(node)}
        uses = [
            node
            for node in nodes
            if isinstance(node, (ir.Read, ir.Assign))
            and node.variable.library is None
            and node.variable not in own
        ]
        params = {use.variable: ir.Variable(use.variable.name, use.variable.type) for use in uses}
        assigned = {use.variable for use in uses if type(use) is ir.Assign}
        places = [node.operands[0] for node in nodes if type(node) is ir.Move]
        moved = {place.variable for place in places if type(place) is ir.Read} & params.keys()
        if moved - assigned or len(params) > MAX_PARAMETERS:
            return []
        # The back end keeps a string that changes in a builder, which a call would flatten.
        if any(
            v.captured or v in self._unset or (v.type is STRING and v.reassigned) for v in params
        ):
            return []

        arguments: list[ir.Expr] = []
        for outer, param in params.items():
            param.reassigned = outer in assigned
            param.borrowed = outer.type not in PRIMITIVES and not param.reassigned
            arguments.append(_taken(outer) if param.reassigned else ir.Read(outer))
        for use in uses:
            use.variable = params[use.variable]
        owner, line = self._owner, loop.line
        name = self._names.fresh(f"{owner.name}_loop")
        part = Function(owner.library, name, [*params.values()], UNIT, owner.file, line)
        part.body, part.template = [loop], owner.template
        self._library.functions.append(part)
        if not assigned:
            return [ir.Evaluate(ir.Call(part, arguments, line), line)]
        returned, *others = (outer for outer in params if outer in assigned)
        part.result = returned.type
        call: list[ir.Stmt] = [ir.Assign(returned, ir.Call(part, arguments, line), line)]
        # Only one call runs at a time, so a global can carry each of the other results.
        for outer in others:
            carrier = mutable(self._names.fresh(f"{name}_{outer.name}"), outer.type)
            carrier.library = owner.library
            self._library.globals.append(carrier)
            part.body.append(ir.Assign(carrier, _taken(params[outer]), line))
            call.append(ir.Assign(outer, _taken(carrier), line))
        part.body.append(ir.Return(_taken(params[returned]), line))
        return call


def _taken(variable: ir.Variable) -> ir.Expr:
    return ir.Read(variable) if variable.type in PRIMITIVES else ir.Move(ir.Read(variable))


def _ties_down(node: ir.Stmt | ir.Expr, labels: set[ir.Label]) -> bool:
    leaves = isinstance(node, ir.Jump) and node.label not in labels
    return leaves or isinstance(node, (ir.Return, ir.Closure))
