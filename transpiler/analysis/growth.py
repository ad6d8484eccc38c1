"""Finds the lists that are used as queues, and those that a loop only adds to."""

from __future__ import annotations

from collections.abc import Container

from transpiler.analysis.ranges import ANY_INT
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, EFFECT, INTRINSICS
from transpiler.ir.ownership import is_same, variable_in
from transpiler.ir.program import Function
from transpiler.ir.walk import walk


def queues(function: Function, confined: Container[object]) -> set[ir.Variable]:
    """Locals that lose their first element, and are otherwise only added to, read and measured."""
    found: set[ir.Variable] = set()
    others: set[ir.Variable | None] = set(function.params)
    updates: set[ir.Expr] = set()
    for node in walk(function.body, closures=False):
        if type(node) is ir.Assign and node.variable in confined and not node.variable.library:
            [value] = node.operands
            if type(value) is ir.Intrinsic and variable_in(value.operands[0]) is node.variable:
                found.update([node.variable] * is_rest(value))
                updates.update([value] * (is_rest(value) or only_added(value) is not None))
        is_read = type(node) is ir.Intrinsic and node.op in ("list.get", "list.length")
        if not (is_read or node in updates or type(node) is ir.Move):
            others.update(map(variable_in, node.operands))
    return found.difference(others)


def grown_alone(loop: ir.Stmt) -> list[ir.Variable]:
    """The lists that it appends to, and that get no second name while it runs."""
    grown: dict[ir.Variable, None] = {}
    others: set[ir.Variable | None] = set()
    updates: set[ir.Expr] = set()
    calls = False
    for node in walk([loop], closures=False):
        if isinstance(node, (ir.Declare, ir.Assign)):
            value = node.operands[0] if node.operands else None
            is_append = type(value) is ir.Intrinsic and only_added(value) is not None
            if value and is_append and variable_in(value.operands[0]) is node.variable:
                grown[node.variable] = None
                updates.add(value)
            else:
                others.add(node.variable)
        is_use = node in updates
        if type(node) is ir.Intrinsic:
            is_use |= node.op in ("list.get", "list.set", "list.length")
            calls |= bool(INTRINSICS[node.op].flags & (CALLS | EFFECT))
        calls |= isinstance(node, (ir.Call, ir.CallValue))
        if isinstance(node, ir.Stmt):
            others.update(declared_by(node))
        if type(node) is not ir.Move:
            others.update(map(variable_in, node.operands[is_use:]))
    return [it for it in grown if it not in others and not (calls and (it.library or it.captured))]


def is_rest(value: ir.Intrinsic) -> bool:
    """`list[1:]`"""
    bounds = [it.value for it in value.operands[1:] if type(it) is ir.Constant]
    return value.op == "list.slice" and bounds == [1, ANY_INT[1]]


def is_all_but_last(value: ir.Intrinsic, previous: ir.Stmt | None) -> bool:
    """`list[:-1]` or `list[:len(list) - 1]`, whose end the previous statement may have found."""
    if value.op != "list.slice" or not _is(value.operands[1], 0):
        return False
    whole, _, end = value.operands
    if type(previous) is ir.Declare and previous.operands and previous.variable is variable_in(end):
        [end] = previous.operands
    if type(end) is not ir.Intrinsic or end.op != "subtract" or not _is(end.operands[1], 1):
        return _is(end, -1)
    length = end.operands[0]
    return getattr(length, "op", "") == "list.length" and is_same(length.operands[0], whole)


def _is(node: ir.Expr, number: int) -> bool:
    return type(node) is ir.Constant and node.value == number


def only_added(value: ir.Intrinsic) -> ir.Expr | None:
    """The `item` of `append(list, item)` and of `list + [item]`."""
    if value.op not in ("list.append", "list.concat"):
        return None
    more = value.operands[-1]
    if value.op == "list.concat" and type(more) is ir.New and len(more.operands) == 1:
        return more.operands[0]
    return more if value.op == "list.append" else None
