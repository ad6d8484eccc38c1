"""Takes the branch out of a step that merges two lists, which the processor cannot predict.

    if a[i] <= b[j] { out = append(out, a[i]); i = i + 1 }
    else            { out = append(out, b[j]); j = j + 1 }

becomes one append of the chosen element, and each cursor moves by 0 or 1. Neither the JIT nor LLVM
will do that for branches that store.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, FLOAT, INT
from transpiler.ir.walk import blocks_in, walk
from transpiler.passes.build import clone, is_local, spill
from transpiler.passes.counting import is_increment

_ORDER = frozenset(("less", "less_equal", "greater", "greater_equal"))
_PLAIN = frozenset(("add", "subtract", "list.get"))


def merge_without_branches(function: Function) -> None:
    for block in blocks_in(function.body):
        if any(map(_compares_elements, block)):
            block[:] = [each for node in block for each in _without_branch(node) or [node]]


def _compares_elements(node: ir.Stmt) -> bool:
    test = node.operands[0] if type(node) is ir.If and all(node.blocks) else None
    if type(test) is not ir.Intrinsic or test.op not in _ORDER:
        return False
    return all(_is_op(side, "list.get") and side.type in (INT, FLOAT) for side in test.operands)


def _without_branch(node: ir.Stmt) -> list[ir.Stmt]:
    """What takes the place of the statement, or nothing if it has to stay."""
    if not _compares_elements(node):
        return []
    test, line = node.operands[0], node.line
    (one, *one_steps), (other, *other_steps) = node.blocks
    cursors, other_cursors = _stepped(one_steps), _stepped(other_steps)
    if not cursors or not other_cursors or not _store_alike(one, other):
        return []
    stored = [store.operands[0].operands[-1] for store in (one, other)]
    if all(map(_is_same, stored, test.operands)):
        sides = test.operands
    elif all(map(_is_same, stored, test.operands[::-1])):
        sides = test.operands[::-1]
    else:
        return []

    out: list[ir.Stmt] = []
    held = {side: spill(side, out, line, "item") for side in test.operands}
    test.operands = [held[side] for side in test.operands]
    taken = spill(ir.Conditional(test, ir.Constant(1, INT), ir.Constant(0, INT)), out, line, "took")
    is_taken = ir.Intrinsic("equal", [taken, ir.Constant(1, INT)], BOOL, line)
    store = clone(one.operands[0])
    store.operands[-1] = ir.Conditional(is_taken, clone(held[sides[0]]), clone(held[sides[1]]))
    if type(one) is ir.Assign:
        out.append(ir.Assign(one.variable, store, line))
    else:
        # A bad index is left to the branches, so that its panic has their line.
        branches = ir.If(clone(is_taken), [one], [other], line)
        out.append(ir.If(_is_in_range(store, line), [ir.Evaluate(store, line)], [branches], line))
    for cursor in dict.fromkeys(cursors + other_cursors):
        step: ir.Expr = ir.Constant(1, INT)
        if cursor not in other_cursors:
            step = clone(taken)
        elif cursor not in cursors:
            step = ir.Intrinsic("subtract", [step, clone(taken)], INT, line)
        out.append(ir.Assign(cursor, ir.Intrinsic("add", [ir.Read(cursor), step], INT, line), line))
    return out


def _is_in_range(store: ir.Expr, line: int) -> ir.Expr:
    items, index, _ = store.operands
    length = ir.Intrinsic("list.length", [clone(items)], INT, line)
    return ir.Logic(
        "&&",
        ir.Intrinsic("greater_equal", [clone(index), ir.Constant(0, INT)], BOOL, line),
        ir.Intrinsic("less", [clone(index), length], BOOL, line),
    )


def _stepped(statements: list[ir.Stmt]) -> list[ir.Variable]:
    """The locals that they add one to, unchecked, if that is all they do, once to each."""
    cursors = {
        node.variable: None
        for node in statements
        if type(node) is ir.Assign
        and is_local(node.variable)
        and is_increment(node, node.variable)
        and _is_op(node.operands[0], "add")
    }
    return list(cursors) if len(cursors) == len(statements) else []


def _store_alike(one: ir.Stmt, other: ir.Stmt) -> bool:
    """Whether both append to one variable, or set one element, and differ only in the value."""
    if type(one) is ir.Assign and type(other) is ir.Assign and one.variable is other.variable:
        op = "list.append"
    elif type(one) is ir.Evaluate and type(other) is ir.Evaluate:
        op = "list.set"
    else:
        return False
    first, second = one.operands[0], other.operands[0]
    if not _is_op(first, op) or not _is_op(second, op):
        return False
    place = first.operands[:-1]
    may_panic = any(_is_op(part, "list.get") for part in walk(place))
    return not may_panic and all(map(_is_same, place, second.operands[:-1]))


def _is_op(node: ir.Expr | ir.Stmt, op: str) -> bool:
    return type(node) is ir.Intrinsic and node.op == op


def _is_same(left: ir.Expr, right: ir.Expr) -> bool:
    """Whether they are written alike, and change no element."""
    if type(left) is ir.Read and type(right) is ir.Read:
        return left.variable is right.variable
    if type(left) is ir.Constant and type(right) is ir.Constant:
        return left.type is right.type is INT and left.value == right.value
    if type(left) is ir.Intrinsic and type(right) is ir.Intrinsic:
        alike = left.op == right.op and left.op in _PLAIN
    elif type(left) is ir.Move and type(right) is ir.Move:
        alike = left.guarded == right.guarded
    else:
        alike = (
            type(left) is ir.GetField and type(right) is ir.GetField and left.field is right.field
        )
    return alike and all(map(_is_same, left.operands, right.operands))
