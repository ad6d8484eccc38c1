"""Finds the records that code changes in place: a field, or a container that a field holds."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS, RESIZING, VIEW
from transpiler.ir.program import Function
from transpiler.ir.walk import walk

_STORES = RESIZING | {"list.set", "map.set"}

_Holder = ty.Type | ir.Variable


def changed_records(functions: Iterable[Function]) -> set[ty.Type]:
    """Filling in a record that the function itself has just made does not count."""
    # The values that each variable is given. To change what it holds is to change those.
    sources: dict[ir.Variable, list[ir.Expr]] = {}
    pending: list[_Holder | ir.Expr] = []
    assigned: list[ir.Expr] = []
    given: set[ir.Variable] = set()
    for function in functions:
        given.update(function.params)
        for node in walk(function.body):
            if isinstance(node, ir.Declare | ir.Assign | ir.ForEach) and node.operands:
                sources.setdefault(node.variable, []).append(node.operands[0])
            elif type(node) is ir.Call:
                for param, argument in zip(node.function.params, node.operands, strict=True):
                    sources.setdefault(param, []).append(argument)
            elif type(node) is ir.Closure:
                given.update(node.function.params)
            elif type(node) is ir.SetField:
                assigned.append(node.operands[0])
            elif type(node) is ir.Intrinsic and node.op in _STORES:
                pending.append(node.operands[0])

    def owner(record: ir.Expr) -> list[_Holder | ir.Expr]:
        if isinstance(record.type, ty.RecordType) and not record.type.name:
            return [record]
        if type(record) is ir.Read and record.variable.library is None:
            values = [] if record.variable in given else sources.get(record.variable, [])
            if values and all(map(_is_new, values)):
                return []
        return [record.type]

    pending += (each for record in assigned for each in owner(record))
    seen: set[_Holder | ir.Expr] = set()
    while pending:
        if (found := pending.pop()) in seen:
            continue
        seen.add(found)
        if isinstance(found, ir.Variable):
            pending += sources.get(found, ())
        elif type(found) is ir.Read:
            pending.append(found.variable)
        elif type(found) is ir.GetField:
            pending += owner(found.operands[0])
        elif isinstance(found, ir.Conditional | ir.Sequence):
            pending += found.operands
        elif type(found) is ir.Intrinsic and INTRINSICS[found.op].flags & VIEW:
            pending.append(found.operands[0])
    return {each for each in seen if isinstance(each, ty.Type)}


def _is_new(value: ir.Expr) -> bool:
    return _is_new(value.operands[0]) if type(value) is ir.Sequence else type(value) is ir.New
