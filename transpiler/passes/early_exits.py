"""Lets a loop that may stop early list only as much of a map or a set as it gets to.

    for k in m { ...; break }    takes the first few keys, and eight times as many when they run out

So a loop that looks for the least key of a growing map does not sort all of them each time.
"""

from __future__ import annotations

from collections.abc import Iterator

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import OUTSIDE
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT, MapType
from transpiler.ir.walk import blocks_in, completes, walk
from transpiler.passes.build import spill

_FIRST = {
    "map.keys": "map.first_keys",
    "map.values": "map.first_values",
    "set.items": "set.first_items",
}
_AT_FIRST = 4
_GROWTH = 8


def list_as_needed(function: Function, effects: Effects) -> None:
    for block in blocks_in(function.body):
        for index in reversed(range(len(block))):
            loop = block[index]
            if type(loop) is ir.ForEach and _is_listing(loop.operands[0]):
                if _may_stop_early(loop, loop.operands[0].operands[0], effects):
                    block[index] = _counted(loop)
            elif type(loop) is ir.ForRange and index >= 2:
                _in_pairs(block[index - 2 : index], loop, block, effects)


def _is_listing(value: ir.Expr) -> bool:
    return type(value) is ir.Intrinsic and value.op in _FIRST


def _may_stop_early(loop: ir.Labelled, table: ir.Expr, effects: Effects) -> bool:
    """The table must stay as it is for as long as the loop goes on."""
    if not any(_stops(node, loop) for node in walk(loop.blocks[0], closures=False)):
        return False
    going_on = Footprint(_going_on(loop.blocks[0], loop), effects)
    if not isinstance(table.type, MapType):
        return not going_on.effects & effects.places.resize(table.type)
    # While it waits for the outside, another task may run.
    return not going_on.effects & (effects.places.elements(table.type) | OUTSIDE)


def _stops(node: ir.Stmt | ir.Expr, loop: ir.Labelled) -> bool:
    return type(node) is ir.Return or (type(node) is ir.Break and node.label is loop.label)


def _going_on(block: list[ir.Stmt], loop: ir.Labelled) -> Iterator[ir.Stmt | ir.Expr]:
    """The parts of a loop's body after which there can be another round."""
    jumps = (node for node in walk(block, closures=False) if isinstance(node, ir.Jump))
    if not completes(block) and all(_stops(jump, loop) for jump in jumps):
        return
    for statement in block:
        if type(statement) is ir.If:
            yield statement.operands[0]
            for branch in statement.blocks:
                yield from _going_on(branch, loop)
        else:
            yield statement


def _counted(loop: ir.ForEach) -> ir.Stmt:
    listing, line = loop.operands[0], loop.line
    start: list[ir.Stmt] = []
    table = listing.operands[0] = spill(listing.operands[0], start, line, "table")
    items = spill(listing, start, line, "items")
    position = ir.Variable("position", INT)
    item = ir.Intrinsic("list.get", [items, ir.Read(position)], loop.variable.type, line)
    # The same list, since the loops in it are still to be rewritten there.
    body = loop.blocks[0]
    body.insert(0, ir.Declare(loop.variable, item, line))
    counted = ir.ForRange(loop.label, position, ir.Constant(0, INT), table, body, line)
    _take_in_batches(start[1:], counted, table.variable)
    return ir.Block(ir.Label(), [*start, counted], line)


def _in_pairs(
    before: list[ir.Stmt], loop: ir.ForRange, block: list[ir.Stmt], effects: Effects
) -> None:
    """`for (k, v) in m` declares the keys and the values, and reads both as a round starts."""
    declared = [each for each in before if type(each) is ir.Declare and each.operands]
    listings = [each.operands[0] for each in declared]
    if len(listings) != 2 or not all(map(_is_listing, listings)):
        return
    table, other = (listing.operands[0] for listing in listings)
    if type(table) is not ir.Read or type(other) is not ir.Read:
        return
    if table.variable is not other.variable or table.variable.reassigned:
        return
    lists = {each.variable for each in declared}
    start, end = loop.operands
    elements = [each.operands[0] for each in loop.blocks[0][:2] if each.operands]
    uses = [node for node in walk(block) if _reads(node, lists)]
    is_plain = (
        type(start) is ir.Constant
        and start.value == 0
        and all(map(is_local, lists))
        and _is_on(end, "list.length", lists)
        and all(_is_on(each, "list.get", lists) for each in elements)
        and all(_reads(each.operands[1], {loop.variable}) for each in elements)
        and len(uses) == len(elements) + 1
        and not any(each.reassigned for each in lists)
    )
    if is_plain and _may_stop_early(loop, table, effects):
        _take_in_batches(before, loop, table.variable)


def _reads(node: ir.Stmt | ir.Expr, variables: set[ir.Variable]) -> bool:
    return type(node) is ir.Read and node.variable in variables


def _is_on(value: ir.Expr, op: str, lists: set[ir.Variable]) -> bool:
    return type(value) is ir.Intrinsic and value.op == op and _reads(value.operands[0], lists)


def _take_in_batches(declarations: list[ir.Stmt], loop: ir.ForRange, table: ir.Variable) -> None:
    line, position = loop.line, loop.variable
    refills: list[ir.Stmt] = []
    for declaration in declarations:
        listing = declaration.operands[0]
        assert type(declaration) is ir.Declare and type(listing) is ir.Intrinsic
        items, op = declaration.variable, _FIRST[listing.op]
        listing.op = op
        listing.operands.append(ir.Constant(_AT_FIRST, INT))
        items.reassigned = True
        count = ir.Intrinsic("multiply", [ir.Read(position), ir.Constant(_GROWTH, INT)], INT, line)
        more = ir.Intrinsic(op, [ir.Read(table), count], items.type, line)
        refills.append(ir.Assign(items, more, line))
    listed = ir.Intrinsic("list.length", [ir.Read(items)], INT, line)
    is_used_up = ir.Intrinsic("equal", [ir.Read(position), listed], BOOL, line)
    loop.blocks[0].insert(0, ir.If(is_used_up, refills, [], line))
    loop.operands[1] = ir.Intrinsic(f"{op.partition('.')[0]}.length", [ir.Read(table)], INT, line)
