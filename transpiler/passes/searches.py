"""Turns a loop that looks for a character into one search of the string.

    for i in 0..len(s) { if s[i] == c { return i } }
    becomes    if len(c) == 1 { let i = find(s, c); if 0 <= i { return i } }

Programs do this to number the letters of an alphabet, or to tell a digit's value.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_same
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT
from transpiler.ir.walk import blocks_in, completes, walk
from transpiler.passes.build import clone


def search_at_once(function: Function) -> None:
    for block in blocks_in(function.body):
        for position, loop in enumerate(block):
            if type(loop) is ir.ForRange and (operands := _searched(loop)):
                block[position] = _search(loop, *operands)


def _operands_of(node: ir.Expr, *ops: str) -> list[ir.Expr]:
    return node.operands if type(node) is ir.Intrinsic and node.op in ops else []


def _searched(loop: ir.ForRange) -> tuple[ir.Expr, ir.Expr] | None:
    """The text and the character, if the loop does nothing until it finds that, and then ends."""
    (low, high), body = loop.operands, loop.blocks[0]
    if len(body) != 1 or type(body[0]) is not ir.If or not is_same(low, ir.Constant(0, INT)):
        return None
    then, otherwise = body[0].blocks
    goes_on = any(type(it) is ir.Continue and it.label is loop.label for it in walk(then))
    if otherwise or goes_on or completes(then):
        return None
    sides, whole = _operands_of(body[0].operands[0], "equal"), _operands_of(high, "string.length")
    for looked, wanted in zip(sides, reversed(sides), strict=True):
        place = _operands_of(looked, "string.get", "string.character")
        if (
            place
            and whole
            and is_same(place[0], whole[0])
            and is_same(place[1], ir.Read(loop.variable))
            and isinstance(wanted, ir.Read | ir.Constant)
        ):
            return whole[0], wanted
    return None


def _search(loop: ir.ForRange, text: ir.Expr, wanted: ir.Expr) -> ir.Stmt:
    line, then = loop.line, loop.blocks[0][0].blocks[0]
    length = ir.Intrinsic("string.length", [clone(wanted)], INT, line)
    is_single = ir.Intrinsic("equal", [length, ir.Constant(1, INT)], BOOL, line)
    is_found = ir.Intrinsic("less_equal", [ir.Constant(0, INT), ir.Read(loop.variable)], BOOL, line)
    if any(type(it) is ir.Break and it.label is loop.label for it in walk(then)):
        then = [ir.Block(loop.label, then, line)]
    find = ir.Declare(loop.variable, ir.Intrinsic("string.find", [text, wanted], INT, line), line)
    return ir.If(is_single, [find, ir.If(is_found, then, [], line)], [], line)
