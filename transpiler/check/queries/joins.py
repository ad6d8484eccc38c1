"""Left, right and outer joins."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.queries.indexes import JoinPlan, index_source, walking
from transpiler.check.queries.levels import Level, all_of, conjuncts, substitute
from transpiler.check.queries.pipeline import Pipeline
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import BOOL, INT


def _optional(at: build.Builder, value: ir.Expr) -> ir.Expr:
    type_ = ty.optional_of(value.type)
    return value if type_ is value.type else at.op("optional.wrap", type_, value)


def left_join(
    pipeline: Pipeline, variable: ir.Variable, source: ir.Expr, condition: ir.Expr
) -> ir.Variable:
    """Gives the variable of the clauses that follow, which is none where nothing matched."""
    at = pipeline.at
    level = Level([variable])
    level.filters = conjuncts(condition)
    if pipeline.depth_of(source) < 0:
        candidates = index_source(at, level, source, set(pipeline.variables))
    else:
        candidates = walking(at, source)
    joined = ir.Variable(variable.name, ty.optional_of(variable.type))

    def loop(body: list[ir.Stmt]) -> list[ir.Stmt]:
        inner = build.Builder(at.line)
        matches = inner.new_list("matches", joined.type)
        keep = at.when(all_of(level.filters), at.push(matches, _optional(at, ir.Read(variable))))
        nothing = at.op("equal", BOOL, at.length(matches), build.integer(0))
        return [
            *inner.statements,
            *candidates(variable, [keep]),
            at.when(nothing, at.push(matches, ir.Constant(None, joined.type))),
            at.loop(joined, ir.Read(matches), body),
        ]

    pipeline.levels.append(Level([joined], loop))
    return joined


def right_join(
    pipeline: Pipeline, variable: ir.Variable, source: ir.Expr, condition: ir.Expr
) -> list[ir.Variable]:
    """In the order of the right side. Gives new variables, all optional."""
    at = pipeline.at
    left = pipeline.variables
    row = pipeline.row()
    rows = at.new_list("left", row.type)
    pipeline.drain([at.push(rows, row)])
    output = _Output(at, left, variable)
    plan = JoinPlan(conjuncts(condition), set(left), {variable})
    stored, tried = ir.Variable("row", row.type), ir.Variable("row", row.type)
    copies = [ir.Variable(old.name, old.type) for old in left]
    for old, new in zip(left, copies, strict=True):
        plan.rename(old, new)
    candidates = plan.index(
        at,
        ir.Read(stored),
        lambda body: at.loop(stored, ir.Read(rows), _unpack(at, stored, copies) + body),
    )
    current = [ir.Variable(old.name, old.type) for old in left]
    rest = all_of(plan.rest)
    for old, new in zip(left, current, strict=True):
        substitute(rest, old, new)
    inner = build.Builder(at.line)
    matched = inner.declare("matched", build.boolean(False))
    found = at.when(rest, at.assign(matched, build.boolean(True)), output.add(current, variable))
    inner.statements += candidates(tried, [*_unpack(at, tried, current), found])
    inner.statements.append(at.when(at.negation(ir.Read(matched)), output.add([], variable)))
    at.statements.append(at.loop(variable, source, inner.statements))
    return pipeline.resume(ir.Read(output.rows))


def _unpack(at: build.Builder, row: ir.Variable, variables: list[ir.Variable]) -> list[ir.Stmt]:
    assert isinstance(row.type, ty.RecordType)
    fields = {field.name: field for field in row.type.fields}
    return [
        ir.Declare(variable, ir.GetField(ir.Read(row), fields[variable.name]), at.line)
        for variable in variables
    ]


def outer_join(
    pipeline: Pipeline, variable: ir.Variable, source: ir.Expr, condition: ir.Expr
) -> list[ir.Variable]:
    """A left join, and then the rows of the right that matched nothing."""
    at, left = pipeline.at, pipeline.variables
    right = at.declare("right", source)
    output = _Output(at, left, variable)
    plan = JoinPlan(conjuncts(condition), {variable}, set(left))
    item, stored = ir.Variable(variable.name, variable.type), ir.Variable("position", INT)
    plan.rename(variable, item)
    used = at.new_list("used", BOOL)

    def fill(body: list[ir.Stmt]) -> ir.Stmt:
        load = ir.Declare(item, at.element(right, ir.Read(stored)), at.line)
        return at.count_up(
            stored, at.length(right), [load, at.push(used, build.boolean(False)), *body]
        )

    candidates = plan.index(at, ir.Read(stored), fill)
    inner, tried = build.Builder(at.line), ir.Variable("position", INT)
    matched = inner.declare("matched", build.boolean(False))
    found = at.when(
        all_of(plan.rest),
        at.assign(matched, build.boolean(True)),
        at.run("list.set", ir.Read(used), ir.Read(tried), build.boolean(True)),
        output.add(left, variable),
    )
    load = ir.Declare(variable, at.element(right, ir.Read(tried)), at.line)
    unmatched = at.when(at.negation(ir.Read(matched)), output.add(left, None))
    pipeline.drain([*inner.statements, *candidates(tried, [load, found]), unmatched])
    spare, position = ir.Variable(variable.name, variable.type), ir.Variable("position", INT)
    leftover = at.when(
        at.negation(at.element(used, ir.Read(position))),
        ir.Declare(spare, at.element(right, ir.Read(position)), at.line),
        output.add([], spare),
    )
    at.statements.append(at.count_up(position, at.length(right), [leftover]))
    return pipeline.resume(ir.Read(output.rows))


class _Output:
    """The list of joined rows, in which a side that did not match is none."""

    def __init__(self, at: build.Builder, left: list[ir.Variable], right: ir.Variable) -> None:
        types = {variable.name: ty.optional_of(variable.type) for variable in (*left, right)}
        self.at = at
        self.record = ty.anonymous_record(types)
        self.rows = at.new_list("joined", self.record)

    def add(self, left: list[ir.Variable], right: ir.Variable | None) -> ir.Stmt:
        given = {variable.name: variable for variable in (*left, right) if variable is not None}
        values: list[ir.Expr] = []
        for field in self.record.fields:
            value = (
                ir.Read(given[field.name]) if field.name in given else ir.Constant(None, field.type)
            )
            values.append(value if value.type is field.type else _optional(self.at, value))
        return self.at.push(self.rows, ir.New(self.record, values))
