"""Checks a query's clauses in order, building its pipeline."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import AGGREGATES, call_builtin
from transpiler.check.model import build, lattice
from transpiler.check.model.context import BUILTINS, Body
from transpiler.check.model.symbols import Local, Member
from transpiler.check.model.synthetic import Checked
from transpiler.check.queries import joins
from transpiler.check.queries.levels import Level
from transpiler.check.queries.pipeline import Pipeline
from transpiler.check.queries.sorting import Window, sort_keys, sorted_rows
from transpiler.check.typing import collections
from transpiler.check.typing.collections import Rows
from transpiler.check.typing.conversions import (
    close,
    condition,
    convert,
    open_value,
    typed,
    value_of,
)
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import INT, Type
from transpiler.syntax import tree


def query(cx: Body, node: tree.Query, want: Type | None) -> ir.Expr:
    want = want and lattice.present(want)
    rows, aggregate = _check(cx, node, want.element if isinstance(want, ty.ListType) else None)
    if aggregate is not None:
        return _aggregated(cx, aggregate, rows)
    at = cx.at(node)
    recorded = cx.unit.options.target.records_queries and not cx.origin.is_standard
    started = at.declare("started", at.op("query.start", INT)) if recorded else None
    results = at.new_list("results", rows.element)
    rows.drain(at, lambda value: [at.push(results, value)])
    if started is not None:
        at.statements.append(at.run("query.end", ir.Read(started), at.length(results)))
    return at.result(ir.Read(results))


def rows_of(cx: Body, node: tree.Query) -> Rows:
    rows, aggregate = _check(cx, node, None)
    if aggregate is None:
        return rows
    value = _aggregated(cx, aggregate, rows)
    return collections.rows_in(ir.New(ty.list_of(value.type), [value]))


def _aggregated(cx: Body, call: tree.Call, rows: Rows) -> ir.Expr:
    assert isinstance(call.callee, tree.Name)
    whole = tree.Call(
        call.start, call.end, call.callee, [collections.GivenRows(call.args[0], rows)]
    )
    value = call_builtin(cx, call.callee.name, whole, None)
    assert value is not None
    return value


def _check(cx: Body, node: tree.Query, want: Type | None) -> tuple[Rows, tree.Call | None]:
    """The rows, and the aggregate to apply to them all if `select` is one, as in `sum(x)`."""
    pipeline = Pipeline(cx.at(node))
    window = Window(
        typed(cx, node.skip, INT, "what follows `skip`") if node.skip else None,
        typed(cx, node.take, INT, "what follows `take`") if node.take else None,
        node.distinct,
    )
    outer = cx.scope
    cx.enter()
    # The lists come first, as written, so that none can change what an index has already read.
    lists = cx.at(node)
    for position, clause in enumerate(node.sources):
        word = "`join`" if isinstance(clause, tree.JoinClause) else "`from`"
        source = collections.list_argument(cx, clause.source, word)
        if pipeline.depth_of(source) < 0 and _needs_holding(source, node, position):
            source = ir.Read(lists.declare("source", source))
        _add_source(cx, pipeline, clause, source)
    if node.where is not None:
        pipeline.filter(condition(cx, node.where, "a `where` clause"))
    if node.group is not None:
        _group(cx, pipeline, node.group)
    keys = sort_keys(cx, node.sort)
    selected, aggregate = _select(cx, node, want)
    cx.scope = outer

    def drain(at: build.Builder, take: collections.Taker) -> None:
        pipeline.drain(take(selected))
        at.statements += lists.statements + pipeline.at.statements

    rows = Rows(selected.type, drain)
    return window.apply(sorted_rows(rows, keys) if keys else rows), aggregate


def _bind(cx: Body, variables: list[ir.Variable]) -> None:
    for variable in variables:
        if cx.notes and isinstance(before := cx.scope.values.get(variable.name), Local):
            cx.notes.same(variable, before.variable)
        cx.scope.values[variable.name] = Local(variable, False, cx.attempt)


def _needs_holding(source: ir.Expr, node: tree.Query, position: int) -> bool:
    """Whether it might otherwise run after a later source, or be assigned by one."""
    if type(source) is not ir.Read:
        return len(node.sources) > 1
    return not all(isinstance(later.source, tree.Name) for later in node.sources[position + 1 :])


def _add_source(
    cx: Body, pipeline: Pipeline, clause: tree.FromClause | tree.JoinClause, source: ir.Expr
) -> None:
    name = clause.variable.name
    if name != "_" and name in cx.scope.values:
        raise cx.refuse(clause.variable, f"this query already has a variable `{name}`")
    variable = cx.bind(name, clause.variable, source.type.parts[0]).variable
    if isinstance(clause, tree.FromClause):
        pipeline.walk_list(variable, source)
        return
    test = condition(cx, clause.condition, "what follows `on`")
    if clause.kind == "inner":
        pipeline.walk_list(variable, source)
        pipeline.filter(test)
    elif clause.kind == "left":
        _bind(cx, [joins.left_join(pipeline, variable, source, test)])
    elif pipeline.depth_of(source) >= 0:
        message = f"the list of a {clause.kind} join cannot depend on the rows before it"
        raise cx.refuse(clause.source, message)
    else:
        join = joins.right_join if clause.kind == "right" else joins.outer_join
        _bind(cx, join(pipeline, variable, source, test))


def _group(cx: Body, pipeline: Pipeline, clause: tree.GroupClause) -> None:
    at, variables = pipeline.at, pipeline.variables
    key = _group_key(cx, clause.keys)
    row = pipeline.row() if variables[1:] else ir.Read(variables[0])
    if variables[1:]:
        cx.unit.joined_rows[row.type] = [variable.name for variable in variables]
    items = ty.list_of(row.type)
    table = at.declare("groups", ir.New(ty.map_of(key.type, items, ordered=True), []))
    pipeline.drain(_add_to_bucket(at, table, key, row))
    keys = at.declare("keys", at.op("map.keys", ty.list_of(key.type), ir.Read(table)))
    members = at.declare("members", at.op("map.values", ty.list_of(items), ir.Read(table)))
    position = ir.Variable("position", INT)
    current = Local(ir.Variable("key", key.type), False, cx.attempt)
    parts = [at.element(members, ir.Read(position)), ir.Read(current.variable)]
    value = ir.New(ty.anonymous_record({"items": items, "key": key.type}), parts)
    cx.scope.values.clear()
    for field in key.type.fields if isinstance(key.type, ty.RecordType) else ():
        if cx.scope.value(field.name) is None and field.name not in BUILTINS:
            cx.scope.values[field.name] = Member(current, field)
    group = cx.bind(clause.variable.name, clause.variable, value.type).variable
    start: list[ir.Stmt] = [
        ir.Declare(current.variable, at.element(keys, ir.Read(position)), at.line),
        ir.Declare(group, value, at.line),
    ]
    level = Level([group], lambda body: [at.count_up(position, at.length(keys), start + body)])
    pipeline.levels.append(level)
    if clause.having is not None:
        level.filters.append(condition(cx, clause.having, "a `having` clause"))


def _add_to_bucket(
    at: build.Builder, table: ir.Variable, key: ir.Expr, item: ir.Expr
) -> list[ir.Stmt]:
    held, bucket = ir.Variable("key", key.type), table.type.parts[1]
    found = at.op("map.get_or", bucket, ir.Read(table), ir.Read(held), ir.New(bucket, []))
    longer = at.op("list.append", bucket, found, item)
    return [
        ir.Declare(held, key, at.line),
        at.run("map.set", ir.Read(table), ir.Read(held), longer),
    ]


def _group_key(cx: Body, nodes: list[tree.Expr]) -> ir.Expr:
    """Several keys make a record, with a field named after each."""
    values = [value_of(cx, node) for node in nodes]
    if len(values) == 1:
        return values[0]
    named: dict[str, ir.Expr] = {}
    for position, (node, value) in enumerate(zip(nodes, values, strict=True), 1):
        name = node.name if isinstance(node, tree.Name | tree.Field) else "key"
        named[f"{name}{position}" if name in named or name == "key" else name] = value
    record = ty.anonymous_record({name: value.type for name, value in named.items()})
    return ir.New(record, [named[field.name] for field in record.fields])


def _select(cx: Body, node: tree.Query, want: Type | None) -> tuple[ir.Expr, tree.Call | None]:
    select = node.select
    if node.group is None and isinstance(select, tree.Call) and len(select.args) == 1:
        name = select.callee.name if isinstance(select.callee, tree.Name) else ""
        if name in AGGREGATES and cx.scope.value(name) is None:
            written = select.args[0]
            if not isinstance(written, tree.Query):
                value = value_of(cx, written)
                listed = lattice.present(collections.group_items(value).type)
                if not isinstance(listed, ty.ListType | ty.SetType | ty.MapType):
                    return value, select
                select = tree.Call(
                    select.start, select.end, select.callee, [Checked(written, value)]
                )
    value = open_value(cx, select, want)
    if want is not None and lattice.join(want, value.type) is want:
        value = convert(cx, value, want, select) or value
    return close(cx, value, select), None
