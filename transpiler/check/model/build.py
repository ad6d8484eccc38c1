"""Shorthands for making IR."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.check.model.host_values import text_of
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, INT, STRING, UNIT, Type
from transpiler.ir.walk import never_returns

MAX_INT = 2**63 - 1
_PLAIN = frozenset((INT, ty.FLOAT, BOOL, STRING, ANY))
_DIRECT_CONVERSIONS = frozenset(((INT, ty.FLOAT), (INT, ty.BIGINT), (ty.FLOAT, INT), (STRING, INT)))


def integer(value: int) -> ir.Constant:
    return ir.Constant(value, INT)


def text(value: str) -> ir.Constant:
    return ir.Constant(value, STRING)


def boolean(value: bool) -> ir.Constant:
    return ir.Constant(value, BOOL)


def is_none_literal(value: ir.Expr) -> bool:
    return type(value) is ir.Constant and value.value is None


def sequence(statements: list[ir.Stmt], value: ir.Expr) -> ir.Expr:
    return ir.Sequence(statements, value) if statements else value


class Builder:
    """Makes the nodes of one source line. Statements gather in `statements`."""

    __slots__ = ("line", "statements")

    def __init__(self, line: int) -> None:
        self.line = line
        self.statements: list[ir.Stmt] = []

    def op(self, name: str, type_: Type, *operands: ir.Expr) -> ir.Intrinsic:
        return ir.Intrinsic(name, list(operands), type_, self.line)

    def box(self, value: ir.Expr) -> ir.Expr:
        return value if value.type is ANY else self.op("any.box", ANY, value)

    def convert(self, value: ir.Expr, target: Type) -> ir.Expr:
        """From a number or a string to a scalar."""
        if (value.type, target) in _DIRECT_CONVERSIONS:
            return self.op("convert", target, value)
        return self.op("any.cast", target, self.box(value))

    def printable(self, value: ir.Expr) -> ir.Expr:
        if type(value.type) is ty.ForeignType:
            return text_of(value, self.line)
        return value if value.type in _PLAIN else self.box(value)

    def negation(self, value: ir.Expr) -> ir.Expr:
        return self.op("not", BOOL, value)

    def panic(self, code: int, message: str, type_: Type = UNIT) -> ir.Expr:
        return self.op("panic", type_, integer(code), text(message))

    def length(self, items: ir.Variable) -> ir.Expr:
        return self.op("list.length", INT, ir.Read(items))

    def element(self, items: ir.Variable, index: ir.Expr) -> ir.Expr:
        return self.op("list.get", items.type.parts[0], ir.Read(items), index)

    def declare(self, name: str, value: ir.Expr) -> ir.Variable:
        variable = ir.Variable(name, value.type)
        self.statements.append(ir.Declare(variable, value, self.line))
        return variable

    def hold(self, name: str, value: ir.Expr) -> ir.Variable:
        """A variable for a value that is read again before any other code runs."""
        return value.variable if type(value) is ir.Read else self.declare(name, value)

    def new_list(self, name: str, element: Type) -> ir.Variable:
        return self.declare(name, ir.New(ty.list_of(element), []))

    def assign(self, variable: ir.Variable, value: ir.Expr) -> ir.Stmt:
        return ir.Assign(variable, value, self.line)

    def push(self, items: ir.Variable, value: ir.Expr) -> ir.Stmt:
        return self.assign(items, self.op("list.append", items.type, ir.Read(items), value))

    def increment(self, counter: ir.Variable) -> ir.Stmt:
        return self.assign(counter, self.op("add", INT, ir.Read(counter), integer(1)))

    def run(self, name: str, *operands: ir.Expr) -> ir.Stmt:
        return ir.Evaluate(self.op(name, UNIT, *operands), self.line)

    def when(self, condition: ir.Expr, *body: ir.Stmt) -> ir.Stmt:
        return ir.If(condition, list(body), [], self.line)

    def loop(self, variable: ir.Variable, items: ir.Expr, body: list[ir.Stmt]) -> ir.Stmt:
        return ir.ForEach(ir.Label(), variable, items, body, self.line)

    def each(self, items: ir.Expr, body: Callable[[ir.Variable], list[ir.Stmt]]) -> None:
        item = ir.Variable("item", items.type.parts[0])
        self.statements.append(self.loop(item, items, body(item)))

    def count_up(self, index: ir.Variable, end: ir.Expr, body: list[ir.Stmt]) -> ir.Stmt:
        return ir.ForRange(ir.Label(), index, integer(0), end, body, self.line)

    def numbers(self, low: ir.Expr, high: ir.Expr) -> ir.Expr:
        """The list of the integers from `low` up to `high`."""
        bounds = ir.Read(self.declare("start", low)), ir.Read(self.declare("end", high))
        numbers, number = self.new_list("numbers", INT), ir.Variable("number", INT)
        body = [self.push(numbers, ir.Read(number))]
        self.statements.append(ir.ForRange(ir.Label(), number, *bounds, body, self.line))
        return self.result(ir.Read(numbers))

    def give(self, value: ir.Expr) -> list[ir.Stmt]:
        """The body of a function that returns the value."""
        if value.type is UNIT:
            return [self.discard(value)]
        return [ir.Return(value, self.line)]

    def discard(self, value: ir.Expr) -> ir.Stmt:
        if type(value) is Action:
            return value.statement
        if type(value) is ir.Sequence:
            rest = self.discard(value.operands[0])
            return ir.Block(ir.Label(), [*value.statements, rest], self.line)
        if never_returns(value) or type(value) is ir.ForeignCall:
            value.type = UNIT
        return ir.Evaluate(value, self.line)

    def result(self, value: ir.Expr) -> ir.Expr:
        """The value, after the statements gathered so far."""
        statements, self.statements = self.statements, []
        if value.type is UNIT and statements:
            return Action(ir.Block(ir.Label(), [*statements, self.discard(value)], self.line))
        return sequence(statements, value)


class Action(ir.Expr):
    """A statement where the syntax has an expression. `Builder.discard` takes it out again."""

    __slots__ = ("statement",)

    def __init__(self, statement: ir.Stmt) -> None:
        self.operands = []
        self.type = UNIT
        self.statement = statement
