"""The size of code, in nodes."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.ir import nodes as ir
from transpiler.ir.types import PRIMITIVES, STRING, ListType, MapType, SetType

# For parts and closures. A JVM method has room for 127 longs.
MAX_PARAMETERS = 60


def measure(roots: Iterable[ir.Stmt | ir.Expr]) -> tuple[int, list[ir.Closure]]:
    """Also gives the closures, whose bodies are not counted."""
    nodes = list(roots)
    closures = []
    for node in nodes:
        if type(node) is ir.Read or type(node) is ir.Constant:
            continue
        if type(node) is ir.Intrinsic:
            pass
        elif isinstance(node, ir.Stmt):
            for block in node.blocks:
                nodes += block
        elif type(node) is ir.Closure:
            closures.append(node)
        elif type(node) is ir.New and is_table(node):
            continue
        nodes += node.operands
    return len(nodes) + sum(len(closure.captures) for closure in closures), closures


def is_table(node: ir.Expr) -> bool:
    """Whether it is a container of constants, which a back end stores as data and not as code."""
    return (
        isinstance(node.type, (ListType, SetType, MapType))
        and all(part in PRIMITIVES or part is STRING for part in node.type.parts)
        and all(type(operand) is ir.Constant for operand in node.operands)
    )
