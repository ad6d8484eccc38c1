"""The nested loops that give a query's rows."""

from __future__ import annotations

from functools import partial

from transpiler.check.model import build
from transpiler.check.model.evaluation_order import has_effects, may_panic
from transpiler.check.queries.indexes import index_source
from transpiler.check.queries.levels import Level, all_of, conjuncts, variables_read
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty


class Pipeline:
    """`at` gathers what runs before the loops."""

    def __init__(self, at: build.Builder) -> None:
        self.at = at
        self.levels: list[Level] = []

    @property
    def variables(self) -> list[ir.Variable]:
        return [variable for level in self.levels for variable in level.variables]

    def walk_list(self, variable: ir.Variable, source: ir.Expr) -> None:
        level = Level([variable])
        level.source = source
        self.levels.append(level)

    def depth_of(self, value: ir.Expr) -> int:
        """The innermost level whose variables it reads, or -1."""
        read = variables_read(value)
        depths = (i for i, level in enumerate(self.levels) if not read.isdisjoint(level.variables))
        return max(depths, default=-1)

    def filter(self, condition: ir.Expr) -> None:
        """Runs each part as early as it can, but not before one that may be guarding it."""
        floor = 0
        for part in conjuncts(condition):
            depth = max(self.depth_of(part), 0)
            if has_effects(part):
                depth = len(self.levels) - 1
            elif may_panic(part):
                depth = max(depth, floor, self._last_filtered())
            floor = max(floor, depth)
            self.levels[depth].filters.append(part)

    def _last_filtered(self) -> int:
        return max((i for i, level in enumerate(self.levels) if level.filters), default=0)

    def drain(self, body: list[ir.Stmt]) -> None:
        """Adds the loops, with the body inside them, and leaves the pipeline empty."""
        at = self.at
        for depth, level in enumerate(self.levels):
            if depth and level.source is not None and self.depth_of(level.source) < 0:
                outer = {v for earlier in self.levels[:depth] for v in earlier.variables}
                candidates = index_source(at, level, level.source, outer)
                level.source, level.loop = None, partial(candidates, level.variables[0])
        for level in reversed(self.levels):
            if level.filters:
                body = [at.when(all_of(level.filters), *body)]
            if level.source is not None:
                body = [at.loop(level.variables[0], level.source, body)]
            elif level.loop is not None:
                body = level.loop(body)
        at.statements += body
        self.levels = []

    def row(self) -> ir.Expr:
        """The current values of all the variables, as a record of their names."""
        named = {variable.name: variable for variable in self.variables}
        record = ty.anonymous_record({name: variable.type for name, variable in named.items()})
        return ir.New(record, [ir.Read(named[field.name]) for field in record.fields])

    def resume(self, rows: ir.Expr) -> list[ir.Variable]:
        """Goes on from a list of such records, with a new variable for each field."""
        at, record = self.at, rows.type.parts[0]
        assert isinstance(record, ty.RecordType)
        row = ir.Variable("row", record)
        variables = [ir.Variable(field.name, field.type) for field in record.fields]
        unpack: list[ir.Stmt] = [
            ir.Declare(variable, ir.GetField(ir.Read(row), field), at.line)
            for variable, field in zip(variables, record.fields, strict=True)
        ]
        self.levels.append(Level(variables, lambda body: [at.loop(row, rows, unpack + body)]))
        return variables
