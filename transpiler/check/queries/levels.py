"""One of a query's loops, and the conditions that filter it."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.ir import nodes as ir
from transpiler.ir.walk import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Loop = Callable[[list[ir.Stmt]], list[ir.Stmt]]


class Level:
    """One loop, the variables that it gives, and the filters that run first inside it.

    A level with a `source` does nothing but walk that list, so a filter can still make it a join.
    """

    def __init__(self, variables: list[ir.Variable], loop: Loop | None = None) -> None:
        self.variables = variables
        self.loop = loop
        self.source: ir.Expr | None = None
        self.filters: list[ir.Expr] = []


def variables_read(value: ir.Expr) -> set[ir.Variable]:
    return {node.variable for node in walk([value]) if type(node) is ir.Read}


def substitute(value: ir.Expr, old: ir.Variable, new: ir.Variable) -> ir.Expr:
    for node in walk([value]):
        if type(node) is ir.Read and node.variable is old:
            node.variable = new
    return value


def conjuncts(condition: ir.Expr) -> list[ir.Expr]:
    parts, pending = [], [condition]
    while pending:
        part = pending.pop()
        if type(part) is ir.Logic and part.op == "&&":
            pending += part.operands[::-1]
        else:
            parts.append(part)
    return parts


def all_of(conditions: list[ir.Expr]) -> ir.Expr:
    result = conditions[0] if conditions else build.boolean(True)
    for condition in conditions[1:]:
        result = ir.Logic("&&", result, condition)
    return result
