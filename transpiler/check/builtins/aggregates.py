"""One value from many. Over a query, they take its rows as they come and make no list."""

from __future__ import annotations

from transpiler.check.builtins import containers
from transpiler.check.expressions.builtin_table import Use, builtin
from transpiler.check.expressions.operators import calculate
from transpiler.check.model import build, lattice
from transpiler.check.model.lattice import NUMBERS
from transpiler.check.typing import collections
from transpiler.check.typing.collections import Rows
from transpiler.check.typing.conversions import coerce
from transpiler.check.typing.zero import zero_value
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, FLOAT, Type
from transpiler.syntax import tree


def _rows(use: Use) -> Rows:
    node = use.args[0]
    if isinstance(node, collections.GivenRows):
        return node.rows
    if isinstance(node, tree.Query):
        from transpiler.check.queries.query import rows_of

        return rows_of(use.cx, node)
    return collections.rows_in(use.items(0))


def _present(use: Use, rows: Rows) -> Rows:
    """None is passed over, as in SQL."""
    if rows.element is not ANY and not isinstance(rows.element, ty.OptionalType):
        return rows
    element = lattice.present(rows.element)

    def drain(at: build.Builder, take: collections.Taker) -> None:
        def take_present(value: ir.Expr) -> list[ir.Stmt]:
            held = ir.Variable("value", value.type)
            found = at.negation(at.op("is_none", BOOL, ir.Read(held)))
            inner = coerce(use.cx, ir.Read(held), element, use.node, "a value")
            return [ir.Declare(held, value, at.line), at.when(found, *take(inner))]

        rows.drain(at, take_present)

    return Rows(element, drain)


def _numbers(use: Use) -> Rows:
    rows = _present(use, _rows(use))
    if rows.element not in NUMBERS and rows.element is not ANY:
        use.cx.require_known(rows.element)
        raise use.needs(0, "a list of numbers", ty.list_of(rows.element))
    return rows


def _zero(use: Use, type_: Type) -> ir.Expr:
    return coerce(use.cx, build.integer(0), type_, use.node, "zero")


@builtin("sum", 1)
def total(use: Use) -> ir.Expr:
    at, rows = use.at, _numbers(use)
    result = at.declare("total", _zero(use, rows.element))
    rows.drain(at, lambda v: [at.assign(result, calculate(use.cx, at, "add", ir.Read(result), v))])
    return at.result(ir.Read(result))


@builtin("avg", 1)
def average(use: Use) -> ir.Expr:
    at, rows = use.at, _numbers(use)
    result, count = at.declare("total", _zero(use, FLOAT)), at.declare("count", build.integer(0))

    def take(value: ir.Expr) -> list[ir.Stmt]:
        number = coerce(use.cx, value, FLOAT, use.node, "a number")
        return [
            at.assign(result, at.op("add", FLOAT, ir.Read(result), number)),
            at.increment(count),
        ]

    rows.drain(at, take)
    mean = at.op("divide", FLOAT, ir.Read(result), at.op("convert", FLOAT, ir.Read(count)))
    empty = at.op("equal", BOOL, ir.Read(count), build.integer(0))
    return at.result(ir.Conditional(empty, _zero(use, FLOAT), mean))


@builtin("min max", 1, None)
def extreme(use: Use) -> ir.Expr:
    """Of several values, or of one list. That of an empty list is the zero value."""
    cx, at = use.cx, use.at
    beats = "less" if use.name == "min" else "greater"
    if use.args[1:]:
        return _extreme_of_values(use, beats)
    rows = _present(use, _rows(use))
    type_ = rows.element
    cx.require_known(type_)
    zero = _zero(use, ANY) if type_ is ANY else zero_value(cx, type_, use.node)
    if zero is None or isinstance(type_, ty.FunctionType | ty.MapType | ty.SetType):
        raise use.needs(0, "values that have an order", ty.list_of(type_))
    best, empty = at.declare("best", zero), at.declare("empty", build.boolean(True))

    def take(value: ir.Expr) -> list[ir.Stmt]:
        held = ir.Variable("value", type_)
        better = ir.Logic("||", ir.Read(empty), at.op(beats, BOOL, ir.Read(held), ir.Read(best)))
        keep = at.assign(best, ir.Read(held)), at.assign(empty, build.boolean(False))
        return [ir.Declare(held, value, at.line), at.when(better, *keep)]

    rows.drain(at, take)
    return at.result(ir.Read(best))


def _extreme_of_values(use: Use, beats: str) -> ir.Expr:
    at = use.at
    values = [use.operand(index) for index in range(len(use.args))]
    type_ = values[0].type
    for index, value in enumerate(values):
        joined = lattice.join(type_, value.type)
        if joined is None or not isinstance(joined, ty.Scalar | ty.ListType):
            raise use.needs(index, f"values that can be ordered with `{type_}`", value.type)
        type_ = joined
    best, *rest = (
        at.declare("value", coerce(use.cx, value, type_, use.node, "a value")) for value in values
    )
    for other in rest:
        better = at.op(beats, BOOL, ir.Read(other), ir.Read(best))
        best = at.declare("best", ir.Conditional(better, ir.Read(other), ir.Read(best)))
    return at.result(ir.Read(best))


@builtin("count", 1)
def count(use: Use) -> ir.Expr:
    if not isinstance(use.args[0], tree.Query | collections.GivenRows):
        return containers.length(use)
    at, rows = use.at, _rows(use)
    result = at.declare("count", build.integer(0))
    rows.drain(at, lambda value: [at.discard(value), at.increment(result)])
    return at.result(ir.Read(result))


def _first(use: Use, rows: Rows, result: ir.Variable, of: collections.Maker) -> ir.Expr:
    at, search, label = use.at, use.cx.at(use.node), ir.Label()
    rows.drain(search, lambda value: [at.assign(result, of(value)), ir.Break(label, at.line)])
    at.statements.append(ir.Block(label, search.statements, at.line))
    return at.result(ir.Read(result))


@builtin("exists", 1)
def exists(use: Use) -> ir.Expr:
    rows, found = _rows(use), use.at.declare("found", build.boolean(False))
    return _first(use, rows, found, lambda v: ir.Sequence([use.at.discard(v)], build.boolean(True)))


@builtin("first", 1)
def first(use: Use) -> ir.Expr:
    rows = _rows(use)
    type_ = ty.optional_of(rows.element)
    found = use.at.declare("first", ir.Constant(None, type_))
    return _first(use, rows, found, lambda value: coerce(use.cx, value, type_, use.node, "a value"))
