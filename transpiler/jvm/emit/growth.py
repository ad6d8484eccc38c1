"""Finds the strings that loops build up, so that they can grow with less allocation."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.types import INT
from transpiler.ir.walk import walk
from transpiler.jvm.emit.types import bare


def appended(node: ir.Stmt) -> list[ir.Expr] | None:
    """For `s = s + ...`, the other operands."""
    if type(node) is not ir.Assign:
        return None
    value = node.operands[0]
    if type(value) is not ir.Intrinsic or value.op != "string.concat":
        return None
    first = value.operands[0]
    first = first.operands[0] if type(first) is ir.Move else bare(first)
    is_itself = type(first) is ir.Read and first.variable is node.variable
    return value.operands[1:] if is_itself else None


def numeral(piece: ir.Expr) -> ir.Expr | None:
    """The `n` of `str(n)`, if it is an int, whose digits can be written straight into place."""
    is_text = type(piece) is ir.Intrinsic and piece.op == "str"
    return piece.operands[0] if is_text and piece.operands[0].type is INT else None


def built_strings(body: list[ir.Stmt]) -> set[ir.Variable]:
    """The variables that some loop appends to, and reads at most the length of."""
    built: set[ir.Variable] = set()
    for loop in walk(body):
        if isinstance(loop, ir.LOOPS):
            grown: set[ir.Variable] = set()
            used: set[ir.Variable] = set()
            _note_reads(loop.operands if type(loop) is ir.While else [], used)
            _note_round(loop.blocks[0], grown, used)
            built |= grown - used
    return built


def _note_round(block: list[ir.Stmt], grown: set[ir.Variable], used: set[ir.Variable]) -> None:
    for statement in block:
        pieces = appended(statement)
        _note_reads(statement.operands if pieces is None else pieces, used)
        if type(statement) is ir.Assign and pieces:
            grown.add(statement.variable)
        elif type(statement) is ir.Declare:
            used.add(statement.variable)
        elif not isinstance(statement, ir.LOOPS):
            for inner in statement.blocks:
                _note_round(inner, grown, used)


def _note_reads(nodes: list[ir.Expr], used: set[ir.Variable]) -> None:
    for node in nodes:
        if type(node) is ir.Read:
            used.add(node.variable)
        elif type(node) is not ir.Intrinsic or node.op != "string.length":
            _note_reads(node.operands, used)
