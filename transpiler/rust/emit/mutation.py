"""Which parameters a function may change, so that a library's API takes them as `&mut`."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.program import Function
from transpiler.ir.types import ListType, MapType, RecordType, Type, reachable
from transpiler.ir.walk import walk
from transpiler.rust.emit.survey import symbol_of

_STORES = ("list.set", "map.set")


class Mutations:
    """Follows a value through the variables, parameters and results that may hold a part of it.

    It does not follow a value into `any`, a function value's parameters or a channel.
    """

    __slots__ = ("_changed", "_functions", "_sources")

    def __init__(self, functions: Iterable[Function]) -> None:
        self._functions = {symbol_of(function): function for function in functions}
        self._sources: dict[ir.Variable, list[ir.Variable]] = {}
        # Each variable that a store goes through, with the key of the type that is stored into.
        self._changed: set[tuple[ir.Variable, str]] = set()
        for function in self._functions.values():
            for node in walk(function.body):
                self._visit(node)
        pending = list(self._changed)
        while pending:
            variable, key = pending.pop()
            found = {(source, key) for source in self._sources.get(variable, ())} - self._changed
            self._changed |= found
            pending += found

    def may_change(self, parameter: ir.Variable) -> bool:
        return any((parameter, part.key) in self._changed for part in reachable([parameter.type]))

    def _visit(self, node: ir.Stmt | ir.Expr) -> None:
        if type(node) is ir.SetField or (type(node) is ir.Intrinsic and node.op in _STORES):
            target = node.operands[0]
            self._changed.update((holder, target.type.key) for holder in _holders(target))
        elif isinstance(node, (ir.Declare, ir.Assign, ir.ForEach)) and node.operands:
            self._flow(node.variable, node.operands[0])
        elif type(node) is ir.Match:
            for case in node.cases:
                for binding in filter(None, case.bindings):
                    self._flow(binding, node.operands[0])
        elif type(node) is ir.Call:
            parameters = self._functions[symbol_of(node.function)].params
            for parameter, argument in zip(parameters, node.operands, strict=True):
                self._flow(parameter, argument)

    def _flow(self, variable: ir.Variable, value: ir.Expr) -> None:
        self._sources.setdefault(variable, []).extend(_holders(value))


def _holders(value: ir.Expr) -> list[ir.Variable]:
    """The variables with which the value may share something that can be changed."""
    if type(value) is ir.Read:
        return [value.variable]
    is_copy = type(value) is ir.Intrinsic and INTRINSICS[value.op].reuses == 0
    shared = _changeable(value.type.parts if is_copy else [value.type])
    operands = (each for each in value.operands if shared & _changeable([each.type]))
    return [holder for operand in operands for holder in _holders(operand)]


def _changeable(roots: Iterable[Type]) -> set[str]:
    return {t.key for t in reachable(roots) if isinstance(t, (ListType, MapType, RecordType))}
