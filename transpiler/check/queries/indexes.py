"""Equalities between the two sides of a join become a hash index of the new one."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.evaluation_order import has_effects, may_panic
from transpiler.check.queries.chains import Chains
from transpiler.check.queries.levels import Level, all_of, substitute, variables_read
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Makes the loop that gives the variable each item, around the body.
    Walk = Callable[[ir.Variable, list[ir.Stmt]], list[ir.Stmt]]


def composite(values: list[ir.Expr]) -> ir.Expr:
    """One value that is equal to another such exactly when all the parts are."""
    if len(values) == 1:
        return values[0]
    names = [f"key{index:03}" for index in range(len(values))]
    return ir.New(
        ty.anonymous_record(dict(zip(names, (v.type for v in values), strict=True))), values
    )


class JoinPlan:
    """Sorts the conditions on a joined variable into its own filters, the keys, and the rest."""

    def __init__(
        self, conditions: list[ir.Expr], own: set[ir.Variable], outer: set[ir.Variable]
    ) -> None:
        self.filters: list[ir.Expr] = []
        self.own_keys: list[ir.Expr] = []
        self.outer_keys: list[ir.Expr] = []
        self.rest: list[ir.Expr] = []
        for condition in conditions:
            # What comes before a condition may be there to keep it from panicking.
            first = not (self.rest or self.own_keys)
            movable = first or not (may_panic(condition) or has_effects(condition))
            if not (movable and self._place(condition, own, outer)):
                self.rest.append(condition)

    def _place(self, condition: ir.Expr, own: set[ir.Variable], outer: set[ir.Variable]) -> bool:
        if variables_read(condition).isdisjoint(outer):
            if has_effects(condition):
                return False
            self.filters.append(condition)
            return True
        if type(condition) is not ir.Intrinsic or condition.op != "equal":
            return False
        for mine, theirs in (condition.operands, condition.operands[::-1]):
            reads = variables_read(mine)
            if reads & own and reads.isdisjoint(outer) and variables_read(theirs).isdisjoint(own):
                self.own_keys.append(mine)
                self.outer_keys.append(theirs)
                return True
        return False

    def index(
        self, at: build.Builder, item: ir.Expr, fill: Callable[[list[ir.Stmt]], ir.Stmt]
    ) -> Walk:
        """Builds the index with the loop `fill`. Walks the items that may match an outer row."""
        if not self.own_keys:
            kept = at.new_list("kept", item.type)
            at.statements.append(fill([at.when(all_of(self.filters), at.push(kept, item))]))
            return walking(at, ir.Read(kept))
        key = composite(self.own_keys)
        chains = Chains(at, key.type, item.type)
        at.statements.append(fill([at.when(all_of(self.filters), *chains.add(key, item))]))
        at.statements += chains.link()
        return lambda variable, body: chains.walk(composite(self.outer_keys), variable, body)

    def rename(self, old: ir.Variable, new: ir.Variable) -> None:
        for value in (*self.filters, *self.own_keys):
            substitute(value, old, new)


def walking(at: build.Builder, items: ir.Expr) -> Walk:
    return lambda variable, body: [at.loop(variable, items, body)]


def index_source(at: build.Builder, level: Level, source: ir.Expr, outer: set[ir.Variable]) -> Walk:
    """For an inner level whose list is the same for every outer row: how to walk it."""
    variable = level.variables[0]
    plan = JoinPlan(level.filters, {variable}, outer)
    level.filters = plan.rest
    if not (plan.own_keys or plan.filters):
        return walking(at, ir.Read(at.hold("source", source)))
    item = ir.Variable(variable.name, variable.type)
    plan.rename(variable, item)
    return plan.index(at, ir.Read(item), lambda body: at.loop(item, source, body))
