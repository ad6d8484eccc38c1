"""What the checker asks of the language that a program runs inside, which today is Java.

Java's rules use all of Mochi's, so Mochi's reach them only through here.
"""

from __future__ import annotations

from collections.abc import Callable

from transpiler.check.model.context import Body, Unit
from transpiler.check.model.symbols import Origin, Symbol
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Host(Protocol):
        """A result of `None` leaves the matter to Mochi's own rules."""

        def convert(
            self, cx: Body, value: ir.Expr, target: ty.Type, node: tree.Node
        ) -> ir.Expr | None: ...

        def cast(
            self, cx: Body, value: ir.Expr, target: ty.Type, node: tree.Node
        ) -> ir.Expr | None: ...

        def function_wanted(self, cx: Body, interface: ty.Type, node: tree.Lambda) -> ir.Expr: ...

        def read_field(self, cx: Body, receiver: ir.Expr, node: tree.Field) -> ir.Expr: ...

        def assign_field(
            self, cx: Body, receiver: ir.Expr, target: tree.Field, node: tree.Assign
        ) -> ir.Stmt: ...

        def method_call(
            self,
            cx: Body,
            receiver: ir.Expr,
            callee: tree.Field,
            node: tree.Call,
            want: ty.Type | None,
        ) -> ir.Expr | None: ...

        def constant_named(
            self, cx: Body, node: tree.Pattern, subject: ty.Type
        ) -> tree.Expr | None: ...

        def copied(self, cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr: ...

        def holds(
            self, cx: Body, whole: ir.Expr, item: ir.Expr, node: tree.Expr
        ) -> ir.Expr | None: ...

        def by_method(
            self, cx: Body, value: ir.Expr, name: str, args: list[tree.Expr], node: tree.Node
        ) -> ir.Expr | None: ...


_load: Callable[[], Host]


def install(load: Callable[[], Host]) -> None:
    """`load` is called only for a program that uses the host, since loading it takes time."""
    global _load  # noqa: PLW0603
    _load = load


def host() -> Host:
    return _load()


class ForeignSymbol(Symbol):
    """A Java class or one of its static members. `path` is the import's, if it has one."""

    __slots__ = ()

    path = ""
    # The first part of the name of a class's package.
    root = ""
    is_function = False

    def value(self, cx: Body, node: tree.Name | tree.Field, want: ty.Type | None) -> ir.Expr:
        raise NotImplementedError

    def call(self, cx: Body, node: tree.Call, want: ty.Type | None) -> ir.Expr:
        raise NotImplementedError

    def member(self, cx: Body, node: tree.Field) -> Symbol | None:
        return None

    def assign(self, cx: Body, node: tree.Assign) -> ir.Stmt:
        raise cx.refuse(node.target, "a class cannot be assigned")

    def type(
        self, unit: Unit, origin: Origin, node: tree.NamedType, arguments: list[ty.Type]
    ) -> ty.Type:
        raise NotImplementedError
