"""Gives a list its room at once, ahead of a loop that appends to it in every round.

A loop that does nothing else, and always appends the same value, becomes one `list.fill`.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT, PRIMITIVES, STRING
from transpiler.ir.walk import blocks_in, walk
from transpiler.passes.build import clone, spill
from transpiler.passes.counting import is_increment


def make_room(function: Function) -> None:
    for block in blocks_in(function.body):
        if any(isinstance(node, ir.LOOPS) for node in block):
            block[:] = [statement for node in block for statement in _with_room(node)]


def _with_room(node: ir.Stmt) -> list[ir.Stmt]:
    if type(node) is ir.While:
        return [*_room_for_merging(node), node]
    if type(node) is not ir.ForRange and type(node) is not ir.ForEach:
        return [node]
    lists = _filled_lists(node)
    if not lists:
        return [node]
    ahead: list[ir.Stmt] = []
    count = _rounds(node, ahead)
    first, *others = node.blocks[0]
    is_alone = not others and type(first) is ir.Assign
    if is_alone and _is_steady(value := first.operands[0].operands[1], node.variable):
        return [*ahead, _update(lists[0], "list.fill", [value, count], node.line)]
    ahead += (_update(items, "list.reserve", [clone(count)], node.line) for items in lists)
    return [*ahead, node]


def _room_for_merging(loop: ir.While) -> list[ir.Stmt]:
    """For `while i < len(a) && j < len(b)`, where each round appends, and steps one of the two.

    The room is twice what the shorter has left, so it is never far more than the loop will fill.
    """
    test, line = loop.operands[0], loop.line
    sides = test.operands if type(test) is ir.Logic and test.op == "&&" else []
    cursors = {cursor for side in sides if (cursor := _cursor(side))}
    if len(cursors) != 2 or _steps(loop.blocks[0], cursors) != 1:
        return []
    one, other = (
        ir.Intrinsic("subtract", [*map(clone, side.operands[::-1])], INT, line) for side in sides
    )
    least = ir.Conditional(ir.Intrinsic("less", [one, other], BOOL, line), one, other)
    twice = ir.Intrinsic("multiply", [least, ir.Constant(2, INT)], INT, line)
    count = ir.Intrinsic("add", [twice, ir.Constant(1, INT)], INT, line)
    return [_update(items, "list.reserve", [clone(count)], line) for items in _filled_lists(loop)]


def _cursor(test: ir.Expr) -> ir.Variable | None:
    """The `i` of `i < len(xs)`."""
    at, length = test.operands if type(test) is ir.Intrinsic and test.op == "less" else (None, None)
    if type(at) is ir.Read and type(length) is ir.Intrinsic and length.op == "list.length":
        return at.variable if _is_fixed(length.operands[0]) else None
    return None


def _steps(block: list[ir.Stmt], cursors: set[ir.Variable]) -> int:
    """How many times a round adds one to a cursor, or -1 if it may do anything else to one."""
    count = 0
    for node in block:
        ways = {_steps(inner, cursors) for inner in node.blocks}
        if type(node) is ir.Assign and node.variable in cursors:
            ways = {1 if is_increment(node, node.variable) else -1}
        if len(ways) > 1 or -1 in ways or (isinstance(node, ir.LOOPS) and any(ways)):
            return -1
        count += sum(ways)
    return count


def _update(items: ir.Variable, op: str, operands: list[ir.Expr], line: int) -> ir.Stmt:
    value = ir.Intrinsic(op, [ir.Move(ir.Read(items)), *operands], items.type, line)
    return ir.Assign(items, value, line)


def _rounds(loop: ir.ForRange | ir.ForEach, ahead: list[ir.Stmt]) -> ir.Expr:
    """It cannot panic, and does not read a list that is about to be moved."""
    line = loop.line
    names = ("items",) if type(loop) is ir.ForEach else ("start", "end")
    loop.operands = [
        operand if _is_fixed(operand) else spill(operand, ahead, line, name)
        for operand, name in zip(loop.operands, names, strict=True)
    ]
    if type(loop) is ir.ForEach:
        op = "string.length" if loop.operands[0].type is STRING else "list.length"
        return ir.Intrinsic(op, [clone(loop.operands[0])], INT, line)
    low, high = loop.operands
    if type(low) is ir.Constant and low.value == 0:
        return clone(high)
    rises = ir.Intrinsic("less", [clone(low), clone(high)], BOOL, line)
    difference = ir.Intrinsic("subtract", [clone(high), clone(low)], INT, line)
    return ir.Conditional(rises, difference, ir.Constant(0, INT))


def _is_fixed(value: ir.Expr) -> bool:
    return type(value) is ir.Constant or (type(value) is ir.Read and not value.variable.reassigned)


def _is_steady(value: ir.Expr, of_the_loop: ir.Variable) -> bool:
    """Whether it is the same in each round, and its copies cannot be told apart."""
    is_own = type(value) is ir.Read and value.variable is of_the_loop
    return (value.type in PRIMITIVES or value.type is STRING) and _is_fixed(value) and not is_own


def _appends(node: ir.Stmt) -> bool:
    """Whether it is `x = append(x, ...)`."""
    value = node.operands[0] if type(node) is ir.Assign else None
    if type(value) is not ir.Intrinsic or value.op != "list.append":
        return False
    old = value.operands[0]
    old = old.operands[0] if type(old) is ir.Move else old
    return type(old) is ir.Read and type(node) is ir.Assign and old.variable is node.variable


def _always_appended(statements: list[ir.Stmt]) -> list[ir.Variable]:
    found: list[ir.Variable] = []
    for node in statements:
        if type(node) is ir.Assign and _appends(node):
            found.append(node.variable)
        elif type(node) is ir.If and node.blocks[1]:
            otherwise = set(_always_appended(node.blocks[1]))
            found += (items for items in _always_appended(node.blocks[0]) if items in otherwise)
    return found


def _filled_lists(loop: ir.Labelled) -> list[ir.Variable]:
    """The lists from outside the loop that each of its rounds appends to, unless it panics."""
    body = loop.blocks[0]
    lists = dict.fromkeys(_always_appended(body))
    inner: set[ir.Label] = set()
    for node in walk(body if lists else [], closures=False):
        if isinstance(node, ir.Labelled):
            inner.add(node.label)
        elif type(node) is ir.Return or (isinstance(node, ir.Jump) and node.label not in inner):
            return []
        elif isinstance(node, (ir.Declare, ir.Assign)) and not _appends(node):
            lists.pop(node.variable, None)
    return list(lists)
