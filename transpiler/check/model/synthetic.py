"""Expressions that the checker makes for itself, to give to code that takes syntax."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.check.model.context import Body
from transpiler.ir import nodes as ir
from transpiler.ir.types import RecordType, Type
from transpiler.syntax import tree


class Checked(tree.Expr):
    """An expression that is already IR."""

    __slots__ = ("value",)

    def __init__(self, node: tree.Node, value: ir.Expr) -> None:
        super().__init__(node.start, node.end)
        self.value = value


def checked(cx: Body, node: Checked, want: Type | None) -> ir.Expr:
    return node.value


class Generated(tree.Expr):
    """An expression that the compiler writes, once the body around it is being checked."""

    __slots__ = ("make",)

    def __init__(self, node: tree.Node, make: Callable[[Body], ir.Expr]) -> None:
        super().__init__(node.start, node.end)
        self.make = make


def generated(cx: Body, node: Generated, want: Type | None) -> ir.Expr:
    return node.make(cx)


class AgentLiteral(tree.Expr):
    """A record literal whose type has turned out to be an agent."""

    __slots__ = ("agent", "fields")

    def __init__(self, node: tree.RecordLiteral, agent: RecordType) -> None:
        super().__init__(node.start, node.end)
        self.agent = agent
        self.fields = node.fields
