"""Puts constants in the place of the globals that hold them, and picks cheaper operations.

The JIT and LLVM fold the rest, but neither sees through a global.
"""

from __future__ import annotations

from operator import add, mul, sub

from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_same
from transpiler.ir.program import Library
from transpiler.ir.types import FLOAT, INT, PRIMITIVES, STRING

_ARITHMETIC = {"add": add, "subtract": sub, "multiply": mul}
_INTS = range(-(2**63), 2**63)
# Longer text is not worth repeating at each use.
_MAX_TEXT = 80


def simplify(library: Library) -> None:
    simplifier = _Simplifier()
    top_level = set(library.top_level)
    for function in library.top_level + [f for f in library.all_functions() if f not in top_level]:
        simplifier.block(function.body)


class _Simplifier:
    __slots__ = ("_constants",)

    def __init__(self) -> None:
        self._constants: dict[ir.Variable, ir.Constant] = {}

    def block(self, statements: list[ir.Stmt]) -> None:
        for node in statements:
            self._operands(node.operands)
            for block in node.blocks:
                self.block(block)
            if type(node) is ir.Assign and not node.variable.reassigned:
                value = node.operands[0]
                if type(value) is ir.Constant and _is_small(value):
                    self._constants[node.variable] = value

    def _operands(self, operands: list[ir.Expr]) -> None:
        for index, node in enumerate(operands):
            if type(node) is ir.Read:
                if known := self._constants.get(node.variable):
                    operands[index] = ir.Constant(known.value, known.type)
            elif node.operands:
                if type(node) is ir.Sequence:
                    self.block(node.statements)
                self._operands(node.operands)
                if type(node) is ir.Intrinsic:
                    operands[index] = _cheaper(node)
            elif type(node) is ir.Closure:
                self.block(node.function.body)


def _is_small(constant: ir.Constant) -> bool:
    if constant.type is STRING:
        return len(str(constant.value)) <= _MAX_TEXT
    return constant.type in PRIMITIVES


def _cheaper(node: ir.Intrinsic) -> ir.Expr:
    first, last = node.operands[0], node.operands[-1]
    if node.op == "list.concat" and type(last) is ir.New and len(last.operands) == 1:
        # The list is read after its new element is evaluated, in both.
        return ir.Intrinsic("list.append", [first, last.operands[0]], node.type, node.line)
    if node.op == "string.slice" and _is_one_more(last, node.operands[1]):
        return ir.Intrinsic("string.character", node.operands[:2], node.type, node.line)
    if type(first) is ir.Intrinsic and first.op == node.op == "string.concat":
        first.operands += node.operands[1:]
        return first
    if type(first) is ir.Constant and type(last) is ir.Constant:
        return _fold(node, first.value, last.value) or node
    return node


def _is_one_more(high: ir.Expr, low: ir.Expr) -> bool:
    if type(high) is not ir.Intrinsic or high.op != "add":
        return False
    base, step = high.operands
    return is_same(base, low) and type(step) is ir.Constant and step.value == 1


def _fold(node: ir.Intrinsic, left: object, right: object) -> ir.Constant | None:
    if not isinstance(left, (int, float)):
        return None
    op = node.op.removeprefix("checked.")
    if op in _ARITHMETIC:
        value = _ARITHMETIC[op](left, right)
    elif op == "negate":
        value = -left
    elif op == "convert" and node.type is FLOAT and node.operands[0].type is INT:
        value = float(left)
    else:
        return None
    finite = value - value == 0 if node.type is FLOAT else node.type is INT and value in _INTS
    return ir.Constant(value, node.type) if finite else None
