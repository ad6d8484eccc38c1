"""Lowers expressions.

PHP reads a variable or a property only when the operator that uses it runs, which is after the
operands to its right. So a value that one of those could change is first put in a temporary.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import variable_in
from transpiler.php.emit import containers, intrinsics
from transpiler.php.emit.code import (
    AND,
    LOOSE,
    OR,
    UNARY,
    Code,
    choice,
    infix,
    listed,
    number,
    quote,
)
from transpiler.php.emit.names import RULES
from transpiler.php.emit.scope import Scope, bare, can_be_taken, is_op

_VARIABLE = re.compile(r"\$\w+")
_PLACE = re.compile(r"\$\w+(->\w+)*")


class Expressions:
    def __init__(self, scope: Scope, lower_closure: Callable[[ir.Closure], Code]) -> None:
        self.scope = scope
        self.unit = scope.unit
        self.file = scope.unit.file
        self._lower_closure = lower_closure

    def lower(self, node: ir.Expr) -> Code:
        node = bare(node)
        if type(node) is ir.Read:
            code = Code(self.scope.place(node.variable))
            return self.vector(node.type, code) if node.variable in self.scope.arrays else code
        if type(node) is ir.Constant:
            return _constant(node)
        if type(node) is ir.Intrinsic:
            return intrinsics.lower(self, node)
        if type(node) is ir.GetField:
            return containers.lower_path(self, node)
        if type(node) is ir.Move:
            # The caller may have handed an array over, and it would be copied at its next change.
            is_handed = variable_in(node) in self.scope.function.params and containers.is_array(
                self, node
            )
            return self.taken(node) if is_handed else self.lower(node.operands[0])
        if type(node) is ir.Call and node.function in self.scope.arrays:
            return self.vector(node.type, self.call(node))
        if type(node) is ir.Call or type(node) is ir.CallValue:
            return self.call(node)
        if type(node) is ir.Conditional:
            return choice(*self.all(node.operands))
        if type(node) is ir.Logic:
            left, right = self.all(node.operands)
            return infix(left, node.op, right, AND if node.op == "&&" else OR)
        if type(node) is ir.Closure:
            return self._lower_closure(node)
        if type(node) is ir.NewVariant:
            return self._new(node.variant, node.operands)
        if isinstance(node.type, ty.RecordType):
            return self._new(node.type, node.operands)
        return containers.lower_new(self, node)

    def all(self, nodes: Sequence[ir.Expr]) -> list[Code]:
        """For arguments, which PHP does evaluate in order."""
        return [self.lower(node) for node in nodes]

    def in_order(self, nodes: Sequence[ir.Expr]) -> list[Code]:
        """For the operands of an operator."""
        codes = self.all(nodes)
        for position, node in enumerate(nodes[:-1]):
            is_late = _VARIABLE.fullmatch(codes[position].text) and not self.scope.is_steady(node)
            if is_late and any(map(self.scope.acts, nodes[position + 1 :])):
                codes[position] = self._kept(codes[position])[0]
        return codes

    def held(self, nodes: Sequence[ir.Expr]) -> list[tuple[Code, Code]]:
        """For each, the code that evaluates it in its turn, and then code that gives it again."""
        last_act = max((at for at, node in enumerate(nodes) if self.scope.acts(node)), default=-1)
        pairs = []
        for position, node in enumerate(nodes):
            code = self.lower(node)
            repeats = self.scope.is_plain(node) and position > last_act
            pairs.append(
                (code, code) if repeats or self.scope.is_steady(node) else self._kept(code)
            )
        return pairs

    def _kept(self, code: Code) -> tuple[Code, Code]:
        name = self.scope.temporary()
        return Code(f"{name} = {code}", LOOSE), Code(name)

    def vector(self, type_: ty.Type, items: Code | str) -> Code:
        return Code(
            f"new {self.file.runtime('Vector')}({self.file.described(type_)}, {items})", UNARY
        )

    def standard(self, op: str, arguments: list[Code], line: int) -> Code:
        """A call of the function that the standard library has for the operation."""
        library, name = INTRINSICS[op].standard or ("", "")
        module = self.unit.module(library, RULES)
        return Code(f"{self.scope.mark(line)}{module}::{name}({listed(arguments)})")

    def taken(self, node: ir.Expr) -> Code:
        """For a use that may grow the value. With its place emptied, PHP need not copy it."""
        if type(node) is not ir.Move or not can_be_taken(node.type):
            return self.lower(node)
        place = node.operands[0]
        if type(place) is ir.Read:
            code = containers.take(self, node, "", [Code(self.scope.place(place.variable))])
            return self.vector(node.type, code) if place.variable in self.scope.arrays else code
        if type(place) is ir.GetField:
            self.unit.emptied.add(place.operands[0].type)
            record = self.lower(place.operands[0])
            field = self.field(record, place)
            if _PLACE.fullmatch(record.text):
                return containers.take(self, node, "", [field])
            # PHP takes no reference into the value of an expression.
            name = Code(quote(field.text.rpartition("->")[2]))
            return containers.take(self, node, "Field", [record, name])
        if is_op(place, "list.get", "map.get_or"):
            return containers.take_element(self, node)
        return self.lower(node)

    def field(self, record: Code, node: ir.GetField | ir.SetField) -> Code:
        name = self.unit.properties(node.operands[0].type)[node.field.name]
        return Code(f"{record.atom}->{name}")

    def _new(self, of: ty.RecordType | ty.Variant, operands: list[ir.Expr]) -> Code:
        if isinstance(of, ty.Variant) and not operands:
            return Code(f"{self.file.class_for(of)}::Value")
        return Code(f"new {self.file.class_for(of)}({listed(self.all(operands))})", UNARY)

    def _argument(self, node: ir.Expr, param: ir.Variable | None, result: ty.Type) -> Code:
        if param in self.unit.confinement.lent and type(node) is not ir.Read:
            return self.scope.call("Lists::lent", [containers.taken_items(self, node)])
        if param in self.scope.arrays:
            return containers.taken_items(self, node)
        has_parts = not isinstance(result, ty.Scalar) or result is ty.ANY
        may_grow = result is ty.STRING if node.type is ty.STRING else has_parts
        return self.taken(node) if may_grow else self.lower(node)

    def call(self, node: ir.Call | ir.CallValue) -> Code:
        scope = self.scope
        params = node.function.params if isinstance(node, ir.Call) else [None] * len(node.operands)
        arguments = [
            self._argument(*each, node.type) for each in zip(node.operands, params, strict=True)
        ]
        if isinstance(node, ir.CallValue):
            callee, *arguments = arguments
            name = callee.text if _VARIABLE.fullmatch(callee.text) else f"({callee})"
            return Code(f"{scope.mark(node.line)}{name}({listed(arguments)})")
        cycles = self.unit.recursion.cycles
        if scope.depth and cycles.get(node.function) is cycles[scope.function]:
            arguments.append(Code(scope.depth))
        name = scope.member(node.function)
        return Code(f"{scope.mark(node.line)}{name}({listed(arguments)})")


def _constant(node: ir.Constant) -> Code:
    value = node.value
    if value is None:
        return Code("null")
    if isinstance(value, str):
        return Code(quote(value))
    if node.type is ty.BOOL:
        return Code("true" if value else "false")
    if node.type is ty.BIGINT:
        is_short = abs(value) < 2**63
        return Code(f"\\gmp_init({value})" if is_short else f"\\gmp_init('{value:x}', 16)")
    return number(float(value) if node.type is ty.FLOAT else value)
