"""Finds the indexes in a loop that one test ahead of it can vouch for."""

from __future__ import annotations

from itertools import islice

from transpiler.analysis.bounds import SIGNS, Bounds
from transpiler.ir import nodes as ir
from transpiler.ir.walk import walk

# Such a test needs a second copy of the loop, for when it fails.
_MOST_NODES = 120


def indexes_in_step(loop: ir.ForRange, bounds: Bounds) -> dict[ir.Expr, int]:
    """Those not yet proved, with what each adds to the counter, of lists that keep their length."""
    nodes = [*islice(walk(loop.blocks[0]), _MOST_NODES)]
    if len(nodes) == _MOST_NODES or any(type(it) in (*ir.LOOPS, ir.Closure) for it in nodes):
        return {}
    accesses = (
        it for it in nodes if type(it) is ir.Intrinsic and it.op in ("list.get", "list.set")
    )
    return {
        access: offset
        for access in accesses
        if not bounds.is_position(access)
        and (offset := _offset(access.operands[1], loop, bounds)) is not None
        and _stays(access.operands[0], loop, bounds)
    }


def _offset(index: ir.Expr, loop: ir.ForRange, bounds: Bounds) -> int | None:
    offset = 0
    if type(index) is ir.Intrinsic and index.op in SIGNS and not bounds.may_wrap(index):
        least, greatest = bounds.of(index.operands[1])
        if least == greatest and abs(least) + max(bounds.of(loop.operands[1])[1], 1) <= 1 << 63:
            offset, index = least * SIGNS[index.op], index.operands[0]
    return offset if type(index) is ir.Read and index.variable is loop.variable else None


def _stays(whole: ir.Expr, loop: ir.ForRange, bounds: Bounds) -> bool:
    length = bounds.terms.length_of(bounds.terms.of(whole))
    while type(whole) is ir.GetField:
        whole = whole.operands[0]
    return (
        length is not None and type(whole) is ir.Read and not bounds.terms.changes_in(length, loop)
    )
