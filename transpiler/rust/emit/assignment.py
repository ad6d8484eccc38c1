"""Whether rustc will see that a variable is assigned before it is read."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import nodes as ir
from transpiler.ir.walk import is_endless, never_returns, walk


def is_plainly_assigned(variable: ir.Variable, statements: Iterable[ir.Stmt]) -> bool:
    """`statements` are those that follow its declaration."""
    flow = _Flow(variable)
    flow.leaves_unassigned(statements)
    return flow.is_plain


class _Flow:
    """Follows the paths on which the variable is still unassigned."""

    __slots__ = ("exits", "is_plain", "variable")

    def __init__(self, variable: ir.Variable) -> None:
        self.variable = variable
        self.is_plain = True
        self.exits: set[ir.Label] = set()

    def leaves_unassigned(self, statements: Iterable[ir.Stmt]) -> bool:
        return all(self._passes(statement) for statement in statements)

    def _passes(self, statement: ir.Stmt) -> bool:
        # The body of a `try` is a closure, which cannot be the first to assign.
        inspected = [statement] if type(statement) is ir.Try else statement.operands
        for node in walk(inspected, closures=False):
            if isinstance(node, (ir.Read, ir.Assign)) and node.variable is self.variable:
                self.is_plain = False
        if type(statement) is ir.Assign:
            return statement.variable is not self.variable
        if type(statement) is ir.Break:
            self.exits.add(statement.label)
        if isinstance(statement, (ir.Jump, ir.Return)):
            return False
        if type(statement) is ir.Evaluate:
            return not never_returns(statement.operands[0])
        ends = [self.leaves_unassigned(block) for block in statement.blocks]
        if type(statement) is ir.Block:
            return ends[0] or statement.label in self.exits
        if type(statement) is ir.While and is_endless(statement):
            return statement.label in self.exits
        return any(ends) if isinstance(statement, (ir.If, ir.Match)) else True
