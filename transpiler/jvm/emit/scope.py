"""The names of a method's locals. Java lets no local hide another, even inside a lambda."""

from __future__ import annotations

from transpiler.ir.nodes import Expr, Variable
from transpiler.jvm.emit.names import Names, readable
from transpiler.jvm.emit.unit import Unit


class Scope:
    __slots__ = (
        "_declared",
        "_names",
        "_unit",
        "_visible",
        "builders",
        "code_points",
        "counters",
        "entries",
        "variables",
    )

    def __init__(self, names: Names, unit: Unit, fields: list[str]) -> None:
        self._names = names
        self._unit = unit
        self._visible = set(fields)
        self._declared: list[str] = []
        self.variables: dict[Variable, str] = {}
        # Strings that are known to be at most one code point long, and are held as an `int`.
        self.code_points: set[Variable] = set()
        # Strings that are held in a `StrBuilder`, and loop variables that are held as an `int`.
        self.builders: set[Variable] = set()
        self.counters: set[Variable] = set()
        # For a use of a map, the local that remembers where its key was found.
        self.entries: dict[Expr, str] = {}

    def fresh(self, hint: str) -> str:
        """To be called before the initialiser is lowered, as the local is in scope there."""
        stem = name = self._names.variable(readable(hint)[:80])
        number = 1
        while name in self._visible or not self._unit.claim(name):
            number += 1
            name = f"{stem}_{number}"
        self._visible.add(name)
        self._declared.append(name)
        return name

    def declare(self, variable: Variable) -> str:
        name = self.variables[variable] = self.fresh(variable.name)
        return name

    def mark(self) -> int:
        return len(self._declared)

    def leave(self, mark: int) -> None:
        """Frees the names declared since the mark."""
        self._visible.difference_update(self._declared[mark:])
        del self._declared[mark:]


def is_cell(variable: Variable) -> bool:
    return variable.captured and variable.reassigned and variable.library is None
