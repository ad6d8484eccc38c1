"""Questions about whole trees of nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from transpiler.ir import nodes as ir

_NEVER_RETURN = ("panic", "exit", "test.fail")


def walk(roots: Iterable[ir.Stmt | ir.Expr], closures: bool = True) -> Iterator[ir.Stmt | ir.Expr]:
    """Every node under the roots, parents first, in a stable order."""
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ir.Stmt):
            for block in reversed(node.blocks):
                pending += block[::-1]
        if node.operands:
            pending += node.operands[::-1]
        if type(node) is ir.Sequence:
            pending += node.statements[::-1]
        elif closures and type(node) is ir.Closure:
            pending += node.function.body[::-1]


def blocks_in(statements: list[ir.Stmt]) -> list[list[ir.Stmt]]:
    """The list itself and all those nested in it, outer ones first. Expressions are not entered."""
    blocks = [statements]
    for block in blocks:
        for node in block:
            blocks += node.blocks
    return blocks


def never_returns(value: ir.Expr) -> bool:
    return type(value) is ir.Intrinsic and value.op in _NEVER_RETURN


def is_endless(loop: ir.While) -> bool:
    condition = loop.operands[0]
    return type(condition) is ir.Constant and condition.value is True


def completes(statements: list[ir.Stmt]) -> bool:
    """Whether control can reach the end of the statements."""
    return all(_completes(statement) for statement in statements)


def _completes(statement: ir.Stmt) -> bool:
    if isinstance(statement, (ir.Return, ir.Jump)):
        return False
    if isinstance(statement, ir.Evaluate):
        return not never_returns(statement.operands[0])
    if isinstance(statement, (ir.If, ir.Match, ir.Try)):
        return any(completes(block) for block in statement.blocks)
    if isinstance(statement, ir.Block):
        return completes(statement.blocks[0]) or _is_left(statement)
    if isinstance(statement, ir.While) and is_endless(statement):
        return _is_left(statement)
    return True


def _is_left(statement: ir.Labelled) -> bool:
    nodes = walk(statement.blocks[0], closures=False)
    return any(type(node) is ir.Break and node.label is statement.label for node in nodes)
