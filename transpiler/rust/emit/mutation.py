"""Which parameters a function may change, so that a library's API takes them as `&mut`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Set

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS, RESIZING
from transpiler.ir.program import Function
from transpiler.ir.types import (
    ANY,
    FunctionType,
    ListType,
    MapType,
    RecordType,
    SetType,
    Type,
    reachable,
)
from transpiler.ir.walk import walk
from transpiler.rust.emit.survey import symbol_of

_WRITES = ("list.set", "map.set", "any.set", *RESIZING)
_SENDS = ("chan.send", "stream.emit")
# The arguments of the functions that are called through `any`.
_DYNAMIC = "dynamic"

# What may hold a part of a value: a variable, an expression whose value may be put in an `any`, or
# a function type's key with the position of a parameter.
_Holder = Hashable
# A holder, and the key of a type that is written through it. That of `any` stands for all that an
# `any` holds.
_Write = tuple[_Holder, str]


class Mutations:
    """Follows a value through all that may hold a part of it.

    `foreign` has the keys of the function types whose values Rust code may supply.
    """

    __slots__ = ("_changed", "_foreign", "_functions", "_handed", "_sources", "_stored")

    def __init__(self, functions: Iterable[Function], foreign: Set[str]) -> None:
        self._functions = {symbol_of(function): function for function in functions}
        self._foreign = foreign
        self._sources: dict[_Holder, list[_Holder]] = defaultdict(list)
        self._changed: set[_Write] = set()
        # What Rust's own functions are given, and so could write.
        self._handed: set[_Write] = set()
        # The holders of a container, and those of a value that is put in it.
        self._stored: list[tuple[list[_Holder], list[_Holder]]] = []
        for function in self._functions.values():
            for node in walk(function.body):
                self._visit(node)
        for holders, held in [(self._origins(into), held) for into, held in self._stored if held]:
            for holder in holders:
                self._sources[holder] += held
        self._spread(self._changed)
        self._spread(self._handed)

    def may_change(self, parameter: ir.Variable) -> bool:
        return _reaches(self._changed, parameter)

    def may_change_a_copy(self, parameter: ir.Variable) -> bool:
        """For a caller that copies what is inside an `any` too."""
        return any((parameter, key) in self._changed for key in _changeable([parameter.type]))

    def is_handed_to_rust(self, parameter: ir.Variable) -> bool:
        return _reaches(self._handed, parameter)

    def _origins(self, holders: list[_Holder]) -> list[_Holder]:
        """With every holder that their values may have come from."""
        found, seen = list(holders), set(holders)
        for holder in found:
            fresh = set(self._sources[holder]) - seen
            seen |= fresh
            found += fresh
        return found

    def _spread(self, writes: set[_Write]) -> None:
        pending = list(writes)
        while pending:
            holder, key = pending.pop()
            keys = {key}
            if key == ANY.key and isinstance(holder, ir.Expr):
                keys |= _changeable([holder.type])
            found = {(source, each) for source in self._sources[holder] for each in keys} - writes
            writes |= found
            pending += found

    def _visit(self, node: ir.Stmt | ir.Expr) -> None:
        op = node.op if type(node) is ir.Intrinsic else ""
        if type(node) is ir.SetField or op in _WRITES or op in _SENDS:
            target, holders = node.operands[0], self._holders(node.operands[0])
            self._stored.append((holders, self._holders(node.operands[-1])))
            self._changed.update((holder, target.type.key) for holder in holders)
        elif isinstance(node, (ir.Declare, ir.Assign, ir.ForEach)) and node.operands:
            self._sources[node.variable] += self._holders(node.operands[0])
        elif type(node) is ir.Match:
            for case in node.cases:
                for binding in filter(None, case.bindings):
                    self._sources[binding] += self._holders(node.operands[0])
        elif type(node) is ir.Call:
            parameters = self._functions[symbol_of(node.function)].params
            for parameter, argument in zip(parameters, node.operands, strict=True):
                self._sources[parameter] += self._holders(argument)
        elif type(node) is ir.Closure:
            for position, parameter in enumerate(node.function.params):
                self._sources[parameter].append((node.type.key, position))
        elif type(node) is ir.CallValue or op == "any.call":
            self._call_value(*node.operands)
        elif op in ("any.box", "any.cast"):
            assert type(node) is ir.Intrinsic
            self._cross(node)

    def _call_value(self, function: ir.Expr, *arguments: ir.Expr) -> None:
        is_dynamic = function.type is ANY
        for position, argument in enumerate(arguments):
            parameter = _DYNAMIC if is_dynamic else (function.type.key, position)
            self._sources[parameter].append(self._boxed(argument))
            if is_dynamic or function.type.key in self._foreign:
                self._handed.update((argument, key) for key in _changeable([argument.type]))

    def _cross(self, node: ir.Intrinsic) -> None:
        """A boxed function may be called through `any`, and one that is cast may call so."""
        is_box = node.op == "any.box"
        for crossing in reachable([node.operands[0].type if is_box else node.type]):
            for position in range(len(crossing.parts) - 1 if type(crossing) is FunctionType else 0):
                parameter = crossing.key, position
                taker, giver = (parameter, _DYNAMIC) if is_box else (_DYNAMIC, parameter)
                self._sources[taker].append(giver)

    def _boxed(self, value: ir.Expr) -> _Holder:
        self._sources[value] = self._holders(value)
        return value

    def _holders(self, value: ir.Expr) -> list[_Holder]:
        """Those with which the value may share something that can be changed."""
        if type(value) is ir.Read:
            return [value.variable]
        if type(value) is ir.Closure:
            return [*value.captures]
        is_copy = type(value) is ir.Intrinsic and INTRINSICS[value.op].reuses == 0
        shared = _changeable(
            value.type.parts if is_copy and value.type is not ANY else [value.type]
        )
        if ANY.key in shared:
            return [self._boxed(each) for each in value.operands if _changeable([each.type])]
        wanted = shared and {*shared, ANY.key}
        operands = (each for each in value.operands if wanted & _changeable([each.type]))
        return [holder for operand in operands for holder in self._holders(operand)]


def _changeable(roots: Iterable[Type]) -> set[str]:
    kinds = (ListType, MapType, RecordType, SetType)
    return {part.key for part in reachable(roots) if isinstance(part, kinds) or part is ANY}


def _reaches(writes: set[_Write], parameter: ir.Variable) -> bool:
    """What is inside an `any` is not copied, so the caller sees every write to that."""
    return any((parameter, key) in writes for key in _changeable([parameter.type]) - {ANY.key})
