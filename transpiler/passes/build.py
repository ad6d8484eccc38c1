"""Short ways to make the nodes that several passes need."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Library
from transpiler.ir.types import BIGINT, BOOL, FLOAT, INT, STRING, Type

ZEROS: dict[Type, float | str] = {INT: 0, BIGINT: 0, FLOAT: 0.0, BOOL: False, STRING: ""}


class Names:
    """Gives new functions and globals names that the library does not have yet."""

    __slots__ = ("_numbers", "_taken")

    def __init__(self, library: Library) -> None:
        self._taken = {f.name for f in library.functions} | {g.name for g in library.globals}
        self._numbers: dict[str, int] = {}

    def fresh(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            number = self._numbers[stem] = self._numbers.get(stem, 1) + 1
            name = f"{stem}_{number}"
        self._taken.add(name)
        return name


def spill(value: ir.Expr, out: list[ir.Stmt], line: int, name: str = "value") -> ir.Read:
    """Evaluates the value into a new variable, at the end of `out`."""
    variable = ir.Variable(name, value.type)
    out.append(ir.Declare(variable, value, line))
    return ir.Read(variable)


def mutable(name: str, type: Type) -> ir.Variable:
    variable = ir.Variable(name, type)
    variable.reassigned = True
    return variable


def negation(condition: ir.Expr, line: int) -> ir.Expr:
    if type(condition) is ir.Intrinsic and condition.op == "not":
        return condition.operands[0]
    return ir.Intrinsic("not", [condition], BOOL, line)


def endless(label: ir.Label, body: list[ir.Stmt], line: int) -> ir.While:
    return ir.While(label, ir.Constant(True, BOOL), body, line)


def unreachable(type: Type, line: int) -> ir.Expr:
    """Stands where control never comes, but a back end's compiler cannot tell."""
    return ir.Intrinsic(
        "panic", [ir.Constant(1, INT), ir.Constant("unreachable", STRING)], type, line
    )


def clone(value: ir.Expr) -> ir.Expr:
    """Of an expression that has no statements inside it."""
    twin = object.__new__(type(value))
    for name in value.__slots__:
        setattr(twin, name, getattr(value, name))
    twin.type = value.type
    twin.operands = [clone(operand) for operand in value.operands]
    return twin
