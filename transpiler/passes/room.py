"""Gives a list its room at once, ahead of a loop that appends to it in every round.

A loop that does nothing else, and always appends the same value, becomes one `list.fill`.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT, PRIMITIVES, STRING
from transpiler.ir.walk import blocks_in, walk
from transpiler.passes.build import clone, spill


def make_room(function: Function) -> None:
    for block in blocks_in(function.body):
        if any(isinstance(node, ir.LOOPS) for node in block):
            block[:] = [statement for node in block for statement in _with_room(node)]


def _with_room(node: ir.Stmt) -> list[ir.Stmt]:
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
