"""Tests for a function's base case ahead of its calls to itself.

    fun f(n) { if n < 2 { return n }; return f(n - 1) + f(n - 2) }
    gets, for its first call,    if n - 1 < 2 { n - 1 } else { f(n - 1) }

Where a recursion branches, most of its calls end at once, and each costs more than its test.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import COMPARISONS
from transpiler.ir.program import Function
from transpiler.ir.types import PRIMITIVES
from transpiler.ir.walk import blocks_in, nodes_in
from transpiler.passes.build import clone, negation

_ON_NUMBERS = frozenset(("add", "subtract", "not", *COMPARISONS))
_MEASURING = frozenset(("list.length", "is_none"))
_MOST_NODES = 12


def meet_base_cases_early(function: Function) -> None:
    guard = function.body[0] if function.body else None
    if type(guard) is not ir.If or guard.blocks[1] or len(guard.blocks[0]) != 1:
        return
    [ending] = guard.blocks[0]
    if type(ending) is not ir.Return:
        return
    parts = [*guard.operands, *ending.operands]
    # A result that has an owner would be shared here, where the call could have moved it.
    is_owned = any(it.type not in PRIMITIVES and type(it) is not ir.NewVariant for it in parts)
    if is_owned or not all(map(_is_cheap, parts)):
        return
    nodes = nodes_in(function.body, closures=False)
    if sum(_calls(node, function) for node in nodes) < 2:
        return
    guarded: dict[ir.Stmt, ir.Stmt] = {}
    for node in nodes:
        for position, call in enumerate(node.operands):
            if not _calls(call, function) or not all(map(_is_cheap, call.operands)):
                continue
            arguments = dict(zip(function.params, call.operands, strict=True))
            test, *result = (_given(arguments, clone(part)) for part in parts)
            if result:
                node.operands[position] = ir.Conditional(test, result[0], call)
            elif type(node) is ir.Evaluate:
                guarded[node] = ir.If(negation(test, node.line), [node], [], node.line)
    for block in blocks_in(function.body):
        block[:] = [guarded.get(statement, statement) for statement in block]


def _calls(node: ir.Stmt | ir.Expr, function: Function) -> bool:
    return type(node) is ir.Call and node.function is function


def _is_cheap(value: ir.Expr) -> bool:
    """So cheap that it can be evaluated twice or not at all, and nothing can tell."""
    nodes = nodes_in([value])
    return len(nodes) <= _MOST_NODES and all(map(_is_simple, nodes))


def _is_simple(node: ir.Stmt | ir.Expr) -> bool:
    if type(node) is ir.Intrinsic:
        is_on_numbers = node.op in _ON_NUMBERS and node.operands[0].type in PRIMITIVES
        return is_on_numbers or node.op in _MEASURING
    if type(node) is ir.NewVariant:
        return not node.operands
    return type(node) in (ir.Constant, ir.Read, ir.Logic, ir.GetField)


def _given(arguments: dict[ir.Variable, ir.Expr], value: ir.Expr) -> ir.Expr:
    if type(value) is ir.Read and value.variable in arguments:
        return clone(arguments[value.variable])
    value.operands = [_given(arguments, operand) for operand in value.operands]
    return value
