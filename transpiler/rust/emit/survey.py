"""What only a look at the whole program can tell.

Libraries share types and functions by name, not by identity, so everything here is keyed by name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from transpiler.analysis.cycles import components
from transpiler.analysis.reference_cycles import Holdings
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import RESIZING
from transpiler.ir.program import Function, Library
from transpiler.ir.types import NamedType, RecordType, Type, contents
from transpiler.ir.walk import walk
from transpiler.source import is_standard

Symbol = tuple[str, str]


def symbol_of(function: Function) -> Symbol:
    return function.library, function.name


def _starts_tasks(node: ir.Intrinsic) -> bool:
    """An agent that is not spawned runs each message in its sender."""
    if node.op == "mailbox.new":
        return getattr(node.operands[0], "value", True) is not False
    return node.op == "future.start"


class Survey:
    __slots__ = (
        "_holdings",
        "assigned_fields",
        "calls_values",
        "catches",
        "cyclic",
        "has_tasks",
        "operations",
        "recursive_functions",
        "resized",
        "standard_functions",
        "types",
    )

    def __init__(self, libraries: Sequence[Library], with_tests: bool) -> None:
        # Every type in use, by key. A declared type is its owner's own object.
        self.types: dict[str, Type] = {
            declared.key: declared for library in libraries for declared in library.types
        }
        # The key of a record, and the name of a field.
        self.assigned_fields: set[tuple[str, str]] = set()
        self.operations: set[str] = set()
        # The keys of the list and set types whose size is changed in place.
        self.resized: set[str] = set()
        self.catches = with_tests
        self.calls_values = self.has_tasks = False
        self.standard_functions = {
            symbol_of(function)
            for library in libraries
            for function in library.functions
            if is_standard(function.file) and function not in library.top_level
        }
        self._holdings = Holdings()

        used: dict[Type, None] = dict.fromkeys(self.types.values())
        dynamic: list[Type] = []
        calls: dict[Symbol, list[Symbol]] = {}
        for library in libraries:
            used.update(dict.fromkeys(variable.type for variable in library.globals))
            for function in library.functions:
                calls[symbol_of(function)] = self._visit(function, used, dynamic)
        for test in libraries[-1].tests if with_tests else ():
            self._visit(test.function, used, dynamic)

        self.types |= self.reachable(used)
        exposed = self.reachable(dynamic) if "any.set" in self.operations else {}
        self._expose(exposed)
        self.cyclic = self._holdings.cyclic(self.types, exposed.keys())
        self.recursive_functions = {
            function
            for component in components(calls)
            for function in component
            if len(component) > 1 or function in calls[function]
        }

    def _visit(
        self, function: Function, used: dict[Type, None], dynamic: list[Type]
    ) -> list[Symbol]:
        """Gives the functions that this one calls."""
        callees = []
        used[function.type] = None
        for node in walk(function.body):
            self._holdings.note(node)
            if isinstance(node, ir.Expr):
                used[node.type] = None
            if type(node) is ir.Intrinsic:
                self.operations.add(node.op)
                self.has_tasks |= _starts_tasks(node)
                self.catches |= node.op == "panic.attempt"
                if node.op in RESIZING and node.op != "map.remove":
                    self.resized.add(node.operands[0].type.key)
                self.calls_values |= node.op in ("any.call", "mailbox.send", "mailbox.call")
                if node.op in ("any.box", "any.cast"):
                    dynamic += (node.type, node.operands[0].type)
            elif type(node) is ir.Call:
                callees.append(symbol_of(node.function))
            elif type(node) is ir.CallValue:
                self.calls_values = True
            elif type(node) is ir.Try:
                self.catches = True
            elif type(node) is ir.Declare:
                used[node.variable.type] = None
            elif type(node) is ir.SetField:
                self.assigned_fields.add((node.operands[0].type.key, node.field.name))
            elif type(node) is ir.Move and type(place := node.operands[0]) is ir.GetField:
                self.assigned_fields.add((place.operands[0].type.key, place.field.name))
        return callees

    def reachable(self, roots: Iterable[Type]) -> dict[str, Type]:
        """The roots and the types inside them, by key."""
        pending = list(roots)[::-1]
        found: dict[str, Type] = {}
        while pending:
            type_ = pending.pop()
            if type_.key not in found:
                if isinstance(type_, NamedType):
                    type_ = self.types.get(type_.key, type_)
                found[type_.key] = type_
                pending += contents(type_)[::-1]
        return found

    def _expose(self, exposed: dict[str, Type]) -> None:
        """An assignment through `any` could reach any record that an `any` can hold."""
        for key, type_ in exposed.items():
            if isinstance(type_, RecordType):
                self.assigned_fields.update((key, field.name) for field in type_.fields)
