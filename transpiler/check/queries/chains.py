"""The hash index of a join: one list of the items, in which those with equal keys are chained.

A list for each key would cost two allocations where keys are unique, and a cache miss in each.
"""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import BOOL, INT

_END = -1


class Chains:
    def __init__(self, at: build.Builder, key: ty.Type, item: ty.Type) -> None:
        self._at = at
        self._keys = at.new_list("keys", key)
        self._items = at.new_list("indexed", item)
        # Positions in the items: the first for each key, and after each the next with its key.
        self._first = at.declare("index", ir.New(ty.map_of(key, INT), []))
        self._next = at.new_list("next", INT)

    def add(self, key: ir.Expr, item: ir.Expr) -> list[ir.Stmt]:
        return [self._at.push(self._keys, key), self._at.push(self._items, item)]

    def link(self) -> list[ir.Stmt]:
        """After the last `add`. A chain grows at its head, so the items are taken in reverse."""
        at, key = self._at, ir.Variable("key", self._keys.type.parts[0])
        position = ir.Variable("position", INT)
        body = [
            ir.Declare(position, at.length(self._next), at.line),
            at.push(self._next, self._head(ir.Read(key))),
            at.run("map.set", ir.Read(self._first), ir.Read(key), ir.Read(position)),
        ]
        return [
            at.assign(self._items, self._reversed(self._items)),
            at.loop(key, self._reversed(self._keys), body),
        ]

    def walk(self, key: ir.Expr, item: ir.Variable, body: list[ir.Stmt]) -> list[ir.Stmt]:
        """Runs the body for the items with the key, in the order in which they were added."""
        at, position = self._at, ir.Variable("position", INT)
        step = [
            ir.Declare(item, at.element(self._items, ir.Read(position)), at.line),
            at.assign(position, at.element(self._next, ir.Read(position))),
        ]
        goes_on = at.op("not_equal", BOOL, ir.Read(position), build.integer(_END))
        return [
            ir.Declare(position, self._head(key), at.line),
            ir.While(ir.Label(), goes_on, step + body, at.line),
        ]

    def _head(self, key: ir.Expr) -> ir.Expr:
        return self._at.op("map.get_or", INT, ir.Read(self._first), key, build.integer(_END))

    def _reversed(self, items: ir.Variable) -> ir.Expr:
        return self._at.op("list.reverse", items.type, ir.Read(items))
