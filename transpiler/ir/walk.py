"""Questions about whole trees of nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from transpiler.ir import nodes as ir

_NEVER_RETURN = ("panic", "exit", "test.fail")
# Of the statements without blocks. Such a match is of a union without variants.
_LEAVING = frozenset((ir.Return, ir.Break, ir.Continue, ir.Match))


def walk(roots: Iterable[ir.Stmt | ir.Expr], closures: bool = True) -> Iterator[ir.Stmt | ir.Expr]:
    """Every node under the roots, parents first, in a stable order."""
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        # These three are most of any tree, and Python is quickest where it meets one class only.
        if type(node) is ir.Read or type(node) is ir.Constant:
            continue
        if type(node) is ir.Intrinsic:
            pending += node.operands[::-1]
        elif isinstance(node, ir.Stmt):
            if node.blocks:
                for block in node.blocks[::-1]:
                    pending += block[::-1]
            pending += node.operands[::-1]
        else:
            pending += node.operands[::-1]
            if type(node) is ir.Sequence:
                pending += node.statements[::-1]
            elif closures and type(node) is ir.Closure:
                pending += node.function.body[::-1]


def nodes_in(roots: Iterable[ir.Stmt | ir.Expr], closures: bool = True) -> list[ir.Stmt | ir.Expr]:
    """What `walk` gives, but level by level, and in half the time."""
    nodes = list(roots)
    for node in nodes:
        if type(node) is ir.Read or type(node) is ir.Constant:
            continue
        if type(node) is ir.Intrinsic:
            nodes += node.operands
            continue
        nodes += node.operands
        if isinstance(node, ir.Stmt):
            for block in node.blocks:
                nodes += block
        elif type(node) is ir.Sequence:
            nodes += node.statements
        elif closures and type(node) is ir.Closure:
            nodes += node.function.body
    return nodes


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
    return all(map(_completes, statements))


def _completes(statement: ir.Stmt) -> bool:
    if type(statement) is ir.Evaluate:
        return not never_returns(statement.operands[0])
    if not statement.blocks:
        return type(statement) not in _LEAVING
    if isinstance(statement, (ir.If, ir.Match, ir.Try)):
        return any(map(completes, statement.blocks))
    if isinstance(statement, ir.Block):
        return completes(statement.blocks[0]) or _is_left(statement)
    if isinstance(statement, ir.While) and is_endless(statement):
        return _is_left(statement)
    return True


def _is_left(statement: ir.Labelled) -> bool:
    nodes = walk(statement.blocks[0], closures=False)
    return any(type(node) is ir.Break and node.label is statement.label for node in nodes)
