"""`sort by`, `distinct`, `skip` and `take`."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.typing import collections
from transpiler.check.typing.collections import Rows
from transpiler.check.typing.conversions import value_of
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import BOOL, INT
from transpiler.syntax import tree

# A key, and whether it descends.
Key = tuple[ir.Expr, bool]


def sort_keys(cx: Body, nodes: list[tree.Expr]) -> list[Key]:
    """The parts of a list or record literal are keys in turn. `-key` descends, in any type."""
    keys: list[Key] = []
    for node in nodes:
        if isinstance(node, tree.ListLiteral):
            keys += sort_keys(cx, node.items)
        elif isinstance(node, tree.MapLiteral):
            keys += sort_keys(cx, [entry.value for entry in node.entries])
        elif isinstance(node, tree.Unary) and node.op == "-":
            keys += [(key, not descends) for key, descends in sort_keys(cx, [node.operand])]
        else:
            key = value_of(cx, node)
            if isinstance(key.type, ty.FunctionType | ty.HandleType | ty.ForeignType):
                raise cx.refuse(node, f"values of type `{key.type}` have no order")
            keys.append((key, False))
    return keys


def sorted_rows(rows: Rows, keys: list[Key]) -> Rows:
    """Sorts positions by each key, the last first: the sort is stable."""

    def drain(at: build.Builder, take: collections.Taker) -> None:
        values, order = at.new_list("unsorted", rows.element), at.new_list("order", INT)
        columns = [at.new_list("keys", key.type) for key, _ in keys]
        pushes = [at.push(column, key) for column, (key, _) in zip(columns, keys, strict=True)]
        rows.drain(at, lambda v: [*pushes, at.push(order, at.length(values)), at.push(values, v)])
        for column, (_, descends) in reversed(list(zip(columns, keys, strict=True))):
            operands = ir.Read(order), ir.Read(column), build.boolean(descends)
            at.statements.append(at.assign(order, at.op("list.order", order.type, *operands)))
        at.each(ir.Read(order), lambda position: take(at.element(values, ir.Read(position))))

    return Rows(rows.element, drain)


class Window:
    def __init__(self, skip: ir.Expr | None, limit: ir.Expr | None, distinct: bool) -> None:
        self.skip = skip
        self.limit = limit
        self.distinct = distinct

    def apply(self, rows: Rows) -> Rows:
        if self.distinct:
            rows = _distinct(rows)
        if self.skip is not None:
            rows = _skipping(rows, self.skip)
        return rows if self.limit is None else _limited(rows, self.limit)


def _distinct(rows: Rows) -> Rows:
    def drain(at: build.Builder, take: collections.Taker) -> None:
        seen = at.declare("seen", ir.New(ty.set_of(rows.element), []))
        row = ir.Variable("row", rows.element)
        new = at.negation(at.op("set.contains", BOOL, ir.Read(seen), ir.Read(row)))
        note = at.assign(seen, at.op("set.add", seen.type, ir.Read(seen), ir.Read(row)))
        rows.drain(
            at, lambda v: [ir.Declare(row, v, at.line), at.when(new, note, *take(ir.Read(row)))]
        )

    return Rows(rows.element, drain)


def _is_positive(at: build.Builder, counter: ir.Variable) -> ir.Expr:
    return at.op("greater", BOOL, ir.Read(counter), build.integer(0))


def _count_down(at: build.Builder, counter: ir.Variable) -> ir.Stmt:
    return at.assign(counter, at.op("subtract", INT, ir.Read(counter), build.integer(1)))


def _skipping(rows: Rows, count: ir.Expr) -> Rows:
    def drain(at: build.Builder, take: collections.Taker) -> None:
        left = at.declare("skip", count)
        rows.drain(
            at, lambda v: [ir.If(_is_positive(at, left), [_count_down(at, left)], take(v), at.line)]
        )

    return Rows(rows.element, drain)


def _limited(rows: Rows, count: ir.Expr) -> Rows:
    def drain(at: build.Builder, take: collections.Taker) -> None:
        left, label, inner = at.declare("take", count), ir.Label(), build.Builder(at.line)
        stop = at.when(at.negation(_is_positive(at, left)), ir.Break(label, at.line))
        rows.drain(inner, lambda value: [*take(value), _count_down(at, left), stop])
        block = ir.Block(label, inner.statements, at.line)
        at.statements.append(at.when(_is_positive(at, left), block))

    return Rows(rows.element, drain)
