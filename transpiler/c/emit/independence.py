"""Finds the tasks and messages that may run on another thread, and may take long enough to gain."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library, Needs
from transpiler.ir.walk import walk

_STARTS = ("future.start", "mailbox.send", "mailbox.call")


def independent_closures(library: Library) -> set[Function]:
    last_operands = (
        node.operands[-1]
        for function in library.all_functions()
        for node in walk(function.body)
        if type(node) is ir.Intrinsic and node.op in _STARTS
    )
    bodies = (each.function for each in last_operands if type(each) is ir.Closure)
    return {it for it in bodies if it.needs & ~Needs.DEEP == Needs.NONE and _may_take_long(it)}


def _may_take_long(start: Function) -> bool:
    reached = [start]
    for function in reached:
        for node in walk(function.body):
            if isinstance(node, (*ir.LOOPS, ir.CallValue)):
                return True
            if type(node) is ir.Call and node.function not in reached:
                reached.append(node.function)
    # Only its own library has a function's body.
    return bool(start.needs & Needs.DEEP) or any(it.library != start.library for it in reached)
