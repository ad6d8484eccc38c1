"""Makes an array of numbers ahead of the counting loop that would append each of them.

xs = []; for i in 0..n { xs = append(xs, f(i)) }
becomes    xs = n zeros; for i in 0..n { xs[i] = f(i) }
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import OUTSIDE, PANICS
from transpiler.analysis.ranges import Ranges
from transpiler.ir import nodes as ir
from transpiler.ir.types import INT, PRIMITIVES, UNIT
from transpiler.ir.walk import walk
from transpiler.passes.arrays.building import Building
from transpiler.passes.build import ZEROS, clone

# A list of statements, and the append among them.
_Append = tuple[list[ir.Stmt], ir.Assign]


def fill_in_place(building: Building, effects: Effects, ranges: Ranges) -> None:
    """If it can, it leaves the building only the making of the zeros. `room.py` must have reserved
    for the loop, which shows that none of its rounds is cut short."""
    variable, loop, reserving = building.first.variable, building.last, building.uses[0]
    element, room = variable.type.parts[0], reserving.operands[:1]
    if (
        type(loop) is not ir.ForRange
        or building.first.operands[0].operands
        or element not in PRIMITIVES
    ):
        return
    if type(reserving) is not ir.Assign or type(room[0]) is not ir.Intrinsic:
        return
    appends = _one_in_each_round(loop.blocks[0], variable)
    if room[0].op != "list.reserve" or reserving not in building.block or not appends:
        return
    # A loop that panics or exits in time may have a bound that no memory could hold.
    may_stop = any(effects.of(node) & (PANICS | OUTSIDE) for node in walk([loop]))
    if len(building.uses) != 2 + 2 * len(appends) or (
        may_stop and not all(map(ranges.fits, loop.operands))
    ):
        return
    room[0].op = "list.fill"
    room[0].operands.insert(1, ir.Constant(ZEROS[element], element))
    building.last, building.uses = reserving, building.uses[:2]
    for block, append in appends:
        operands = [ir.Read(variable), _round(loop), append.operands[0].operands[1]]
        store = ir.Intrinsic("list.set", operands, UNIT, append.line)
        block[block.index(append)] = ir.Evaluate(store, append.line)


def _round(loop: ir.ForRange) -> ir.Expr:
    low, counter = loop.operands[0], ir.Read(loop.variable)
    if type(low) is ir.Constant and low.value == 0:
        return counter
    return ir.Intrinsic("subtract", [counter, clone(low)], INT, loop.line)


def _one_in_each_round(block: list[ir.Stmt], variable: ir.Variable) -> list[_Append]:
    """Appends of which each way through the block has one. It may have others too."""
    for node in block:
        value = node.operands[0] if type(node) is ir.Assign and node.variable is variable else None
        if type(node) is ir.Assign and type(value) is ir.Intrinsic and value.op == "list.append":
            return [] if type(value.operands[0]) is ir.Intrinsic else [(block, node)]
        if type(node) is ir.If:
            then, otherwise = (_one_in_each_round(inner, variable) for inner in node.blocks)
            if then and otherwise:
                return then + otherwise
    return []
