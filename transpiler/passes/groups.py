"""Keeps running totals for a query's groups, where it would keep their rows only to add them up.

The checker lowers `group by` to a map from each key to its rows, and then a loop over the groups.
If that loop only counts the rows, or folds them into a few variables as `sum` and `max` do, each
row is folded as it comes instead. The map then gives a position, in one list for each variable.
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import PANICS, VISIBLE
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT, UNIT, MapType, RecordType, list_of, map_of
from transpiler.ir.walk import blocks_in, walk
from transpiler.passes.build import clone, mutable

Node = ir.Stmt | ir.Expr


def fold_groups(function: Function, effects: Effects) -> None:
    for block in reversed(blocks_in(function.body)):
        for index in reversed(range(2, len(block) - 1)):
            if type(block[index + 1]) is ir.ForRange and (query := _query_at(block, index)):
                query.fold(effects)


def _query_at(block: list[ir.Stmt], index: int) -> _Query | None:
    """`block[index]` takes the groups' rows out of the map, for the loop that comes next."""
    match block[index], block[index + 1].blocks[0]:
        case (
            ir.Declare(
                variable=members,
                operands=[ir.Intrinsic(op="map.values", operands=[ir.Read(variable=table)])],
            ),
            [
                ir.Declare(),
                ir.Declare(
                    variable=group,
                    operands=[
                        ir.New(
                            type=RecordType(),
                            operands=[
                                ir.Intrinsic(
                                    op="list.get", operands=[ir.Read() as rows, ir.Read()]
                                ),
                                ir.Read(),
                            ],
                        )
                    ],
                ),
                *_,
            ],
        ) if rows.variable is members and all(map(is_local, (table, members, group))):
            for start in reversed(range(index)):
                if table in declared_by(block[start]):
                    return _Query(block, start, index, table, group)
    return None


class _Fold:
    """A loop over a group's rows, and the statements just before it that start its totals."""

    __slots__ = ("block", "loop", "starts")

    def __init__(self, block: list[ir.Stmt], index: int, loop: ir.ForEach) -> None:
        self.block = block
        self.loop = loop
        self.starts: list[ir.Declare] = []
        for node in reversed(block[:index]):
            if type(node) is not ir.Declare or [*map(type, node.operands)] != [ir.Constant]:
                break
            if node.variable.reassigned and is_local(node.variable):
                self.starts.append(node)

    def can_run_early(self, query: Footprint, inner: set[ir.Variable], effects: Effects) -> bool:
        """`inner` has the variables that the query declares."""
        body = self.loop.blocks[0]
        nodes = list(walk([self.loop]))
        own = {v for node in nodes if isinstance(node, ir.Stmt) for v in declared_by(node)}
        own.update(start.variable for start in self.starts)
        step = Footprint(body, effects)
        step.reads -= own
        return not (
            step.effects & (VISIBLE | PANICS)
            or step.exits
            or step.assigns - own
            or step.reads & inner
            or query.disturbs(step)
            or any(type(node) is ir.Closure for node in nodes)
        )


class _Query:
    __slots__ = ("_block", "_end", "_group", "_line", "_start", "_table")

    def __init__(
        self, block: list[ir.Stmt], start: int, end: int, table: ir.Variable, group: ir.Variable
    ) -> None:
        self._block = block
        self._start = start
        self._end = end
        self._table = table
        self._group = group
        self._line = block[start].line

    def fold(self, effects: Effects) -> None:
        block, table = self._block, self._table
        filling, grouping = block[self._start : self._end], block[self._end + 1]
        sites = [
            (inner, index)
            for inner in blocks_in(filling)[1:]
            for index, node in enumerate(inner)
            if _added_row(node, table)
        ]
        nodes = list(walk(block[self._start :]))
        reads = [node.variable for node in nodes if type(node) is ir.Read]
        parts = [node for node in nodes if self._is_part(node)]
        folds = [
            _Fold(inner, index, node)
            for inner in blocks_in(grouping.blocks[0])
            for index, node in enumerate(inner)
            if type(node) is ir.ForEach and self._is_part(node.operands[0], 0)
        ]
        counts = [
            node
            for node in nodes
            if getattr(node, "op", "") == "list.length" and self._is_part(node.operands[0], 0)
        ]
        [members] = declared_by(block[self._end])
        # The map is read to add a row, to find that row's group, and for its keys and its values.
        if not (
            _starts_empty(block[self._start], table)
            and len(sites) == 1
            and (reads.count(table), reads.count(members)) == (4, 1)
            and len(parts) == reads.count(self._group)
            and sum(self._is_part(part, 0) for part in parts) == len(folds) + len(counts)
            and not (table.reassigned or members.reassigned or self._group.reassigned)
        ):
            return
        whole = Footprint([*filling, grouping], effects)
        inner = {v for node in nodes if isinstance(node, ir.Stmt) for v in declared_by(node)}
        if all(fold.can_run_early(whole, inner, effects) for fold in folds):
            self._rewrite(sites[0], folds, counts, nodes)

    def _is_part(self, node: Node, index: int | None = None) -> bool:
        """Whether it reads a field of the group: its rows are field 0, and its key field 1."""
        if type(node) is not ir.GetField or type(whole := node.operands[0]) is not ir.Read:
            return False
        if whole.variable is not self._group or not isinstance(whole.type, RecordType):
            return False
        return index is None or node.field is whole.type.fields[index]

    def _rewrite(
        self,
        site: tuple[list[ir.Stmt], int],
        folds: list[_Fold],
        counts: list[Node],
        nodes: list[Node],
    ) -> None:
        block, line = self._block, self._line
        groups = block[self._end + 1].blocks[0]
        rows, group_key = groups.pop(1).operands[0].operands
        position = rows.operands[1]
        adding = site[0][site[1]]
        row = _added_row(adding, self._table)
        assert row
        totals = _Totals(self._table, adding.operands[0].operands[1], line)

        for fold in folds:
            fold.block.remove(fold.loop)
            columns = totals.add(fold, row)
            for start, column in zip(fold.starts, columns, strict=True):
                start.operands[0] = _element(column, position, line)
        for node in nodes:
            for index, operand in enumerate(node.operands):
                if operand in counts:
                    node.operands[index] = _element(totals.sizes, position, line)
                elif self._is_part(operand, 1):
                    node.operands[index] = clone(group_key)
                elif type(operand) is ir.Read and operand.variable is self._table:
                    node.operands[index] = ir.Read(totals.table)
        site[0][site[1] : site[1] + 1] = totals.for_each_row()
        del block[self._end]
        block[self._start : self._start + 1] = totals.declarations()


class _Totals:
    """The map of positions, the lists of totals, and the code that keeps them."""

    __slots__ = ("_firsts", "_key", "_line", "_position", "_steps", "sizes", "table")

    def __init__(self, old_table: ir.Variable, key: ir.Expr, line: int) -> None:
        self.table = ir.Variable(old_table.name, map_of(key.type, INT, ordered=True))
        self.sizes = mutable("sizes", list_of(INT))
        self._key = key
        self._line = line
        self._position = ir.Read(ir.Variable("group", INT))
        self._firsts: dict[ir.Variable, ir.Expr] = {self.sizes: ir.Constant(0, INT)}
        size = _element(self.sizes, self._position, line)
        larger = ir.Intrinsic("add", [size, ir.Constant(1, INT)], INT, line)
        self._steps = [self._store(self.sizes, larger)]

    def add(self, fold: _Fold, row: ir.Expr) -> list[ir.Variable]:
        """Gives the list for each of the fold's variables."""
        line = self._line
        own = {s.variable: mutable(s.variable.name, s.variable.type) for s in fold.starts}
        columns = [mutable(f"{total.name}_by_group", list_of(total.type)) for total in own]
        body = fold.loop.blocks[0]
        for node in list(walk(body)):
            if isinstance(node, (ir.Read, ir.Assign)):
                node.variable = own.get(node.variable, node.variable)
            node.operands[:] = [_with_row(each, fold.loop.variable, row) for each in node.operands]
        for start, column in zip(fold.starts, columns, strict=True):
            self._firsts[column] = start.operands[0]
            value = _element(column, self._position, line)
            self._steps.append(ir.Declare(own[start.variable], value, line))
        self._steps += body
        self._steps += map(self._store, columns, map(ir.Read, own.values()))
        return columns

    def declarations(self) -> list[ir.Stmt]:
        return [ir.Declare(v, ir.New(v.type, []), self._line) for v in (self.table, *self._firsts)]

    def for_each_row(self) -> list[ir.Stmt]:
        line, position = self._line, self._position

        def count() -> ir.Expr:
            return ir.Intrinsic("list.length", [ir.Read(self.sizes)], INT, line)

        absent = ir.Constant(-1, INT)
        found = ir.Intrinsic(
            "map.get_or", [ir.Read(self.table), clone(self._key), absent], INT, line
        )
        entry = [ir.Read(self.table), clone(self._key), clone(position)]
        opening: list[ir.Stmt] = [
            ir.Assign(position.variable, count(), line),
            ir.Evaluate(ir.Intrinsic("map.set", entry, UNIT, line), line),
        ]
        for column, first in self._firsts.items():
            longer = ir.Intrinsic("list.append", [ir.Read(column), first], column.type, line)
            opening.append(ir.Assign(column, longer, line))
        is_new = ir.Intrinsic("less", [clone(position), ir.Constant(0, INT)], BOOL, line)
        position.variable.reassigned = True
        return [
            ir.Declare(position.variable, found, line),
            ir.If(is_new, opening, [], line),
            *self._steps,
        ]

    def _store(self, column: ir.Variable, value: ir.Expr) -> ir.Stmt:
        operands = [ir.Read(column), clone(self._position), value]
        return ir.Evaluate(ir.Intrinsic("list.set", operands, UNIT, self._line), self._line)


def _element(column: ir.Variable, position: ir.Expr, line: int) -> ir.Expr:
    return ir.Intrinsic("list.get", [ir.Read(column), clone(position)], column.type.parts[0], line)


def _with_row(value: ir.Expr, variable: ir.Variable, row: ir.Expr) -> ir.Expr:
    """Puts the row in the place of the variable. A joined row is not made only for one field."""
    if type(value) is ir.Read and value.variable is variable:
        return clone(row)
    if type(value) is ir.GetField and type(row) is ir.New and isinstance(row.type, RecordType):
        whole = value.operands[0]
        if type(whole) is ir.Read and whole.variable is variable:
            return clone(row.operands[row.type.fields.index(value.field)])
    return value


def _starts_empty(node: ir.Stmt, table: ir.Variable) -> bool:
    ordered = isinstance(table.type, MapType) and table.type.ordered
    return ordered and [(type(value), value.operands) for value in node.operands] == [(ir.New, [])]


def _added_row(node: ir.Stmt, table: ir.Variable) -> ir.Expr | None:
    """Of `table[key] = append(table[key], row)`, if the row is a variable or a record of them."""
    match node:
        case ir.Evaluate(
            operands=[
                ir.Intrinsic(
                    op="map.set",
                    operands=[
                        ir.Read() as target,
                        ir.Read(),
                        # `updates` has found that the place is the same on both sides.
                        ir.Intrinsic(op="list.append", operands=[ir.Move(operands=[old]), row]),
                    ],
                )
            ]
        ) if target.variable is table:
            parts = row.operands if type(row) is ir.New else [row]
            fresh = type(old.operands[2]) is ir.New and not old.operands[2].operands
            return row if fresh and all(type(part) is ir.Read for part in parts) else None
    return None
