"""The optional parts of the platform that a library needs, such as `json` or `tasks`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk
from transpiler.source import is_standard

_OF_OPERATIONS = {"process.run": "process", "future.start": "tasks", "supervisor.new": "tasks"}


class Needs:
    """A module's function counts only where a program calls it. `known` has those of imports."""

    def __init__(self, library: Library, known: Mapping[str, Sequence[str]]) -> None:
        self._has_big_numbers = cache(
            lambda type_: not {ty.BIGINT, ty.BIGRAT}.isdisjoint(ty.reachable([type_]))
        )
        self._known = {name: set(parts) for name, parts in known.items()}
        lazy = [f for f in library.functions if is_standard(f.file) and f not in library.top_level]
        before = None
        while lazy and before != self._known:
            before = dict(self._known)
            for each in lazy:
                self._known[_symbol(each)] = {part for part, _ in self._of(each)}
        self.exported = {
            _symbol(each): sorted(parts)
            for each in lazy
            if each.exported and (parts := self._known[_symbol(each)])
        }
        # The first file and line at which each is needed.
        self.places: dict[str, str] = {}
        for function in library.all_functions():
            for part, line in () if function in lazy else self._of(function):
                self.places.setdefault(part, f"{function.file}:{line}")

    def _of(self, function: Function) -> Iterator[tuple[str, int]]:
        line = function.line
        for node in walk(function.body):
            line = getattr(node, "line", line)
            parts = ["bigint"] * (isinstance(node, ir.Expr) and self._has_big_numbers(node.type))
            if type(node) is ir.Call:
                parts += self._known.get(_symbol(node.function), ())
            elif type(node) is ir.Intrinsic:
                given = getattr(node.operands[0], "value", True) if node.operands else None
                parts += INTRINSICS[node.op].needs
                parts += [_OF_OPERATIONS[node.op]] if node.op in _OF_OPERATIONS else []
                parts += [str(given)] * (node.op == "requires")
                parts += ["tasks"] * (node.op == "mailbox.new" and given is not False)
            yield from ((part, line) for part in parts)


def _symbol(function: Function) -> str:
    return f"{function.library}:{function.name}"
