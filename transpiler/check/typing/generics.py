"""Finding the type arguments of a call or a literal from the values that it is given."""

from __future__ import annotations

from transpiler.check.model import lattice
from transpiler.check.model.context import Body
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.typing.conversions import open_value
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, UNIT, Type
from transpiler.syntax import tree


class Placeholder(Type):
    """Stands for a type parameter in a signature."""

    __slots__ = ()


class Inference:
    def __init__(self, names: list[str]) -> None:
        self.placeholders: list[Type] = [Placeholder(name) for name in names]
        self.found: dict[Type, Type] = dict.fromkeys(self.placeholders, UNKNOWN)

    @property
    def arguments(self) -> list[Type]:
        return list(self.found.values())

    def apply(self, pattern: Type) -> Type:
        if pattern in self.found:
            return self.found[pattern]
        if not pattern.parts:
            return pattern
        return lattice.with_parts(pattern, [self.apply(part) for part in pattern.parts])

    def learn(self, pattern: Type, actual: Type, only_unknown: bool = False) -> None:
        """Where two values disagree the first wins, and checking the second reports it."""
        if pattern in self.found:
            known = self.found[pattern]
            if lattice.is_open(known) or not only_unknown:
                self.found[pattern] = (
                    lattice.join(known, ANY if actual is UNIT else actual) or known
                )
        elif isinstance(pattern, ty.OptionalType) or isinstance(actual, ty.OptionalType):
            self.learn(lattice.present(pattern), lattice.present(actual), only_unknown)
        elif lattice.same_shape(pattern, actual):
            for inner, part in zip(pattern.parts, actual.parts, strict=True):
                self.learn(inner, part, only_unknown)
        elif isinstance(pattern, ty.MapType) and isinstance(actual, ty.RecordType):
            self.learn(pattern, lattice.as_map(actual), only_unknown)

    def check(
        self, cx: Body, nodes: list[tree.Expr], patterns: list[Type], first_decides: bool = False
    ) -> list[ir.Expr]:
        """Functions go last, so that the other values can give types to their parameters."""
        values: dict[int, ir.Expr] = {}
        order = sorted(range(len(nodes)), key=lambda i: isinstance(patterns[i], ty.FunctionType))
        for index in order:
            pattern = patterns[index]
            values[index] = open_value(cx, nodes[index], self.apply(pattern))
            only_unknown = first_decides or isinstance(pattern, ty.FunctionType)
            self.learn(pattern, values[index].type, only_unknown)
        return [values[index] for index in range(len(nodes))]
