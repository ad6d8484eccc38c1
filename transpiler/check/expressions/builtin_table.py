"""How built-in functions are declared and called. Those in `builtins/` add themselves."""

from __future__ import annotations

from transpiler.check.model.context import BUILTINS, Body, Refusal
from transpiler.check.typing import collections
from transpiler.check.typing.conversions import operand, typed
from transpiler.check.typing.resolution import plural
from transpiler.ir import nodes as ir
from transpiler.ir.types import ANY, Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Rule = Callable[["Use"], ir.Expr]

# No name that a program can write starts so.
PLATFORM_PREFIX = "platform:"
AGGREGATES = ("sum", "avg", "min", "max", "count")


class Use:
    """One call of a built-in."""

    __slots__ = ("args", "at", "cx", "name", "node", "want")

    def __init__(self, cx: Body, name: str, node: tree.Call, want: Type | None) -> None:
        self.cx = cx
        self.name = name
        self.node = node
        self.args = node.args
        self.want = want
        self.at = cx.at(node)

    def typed(self, index: int, type_: Type) -> ir.Expr:
        return typed(self.cx, self.args[index], type_, f"argument {index + 1} of `{self.name}`")

    def operand(self, index: int, want: Type | None = None) -> ir.Expr:
        return operand(self.cx, self.args[index], want)

    def items(self, index: int, want: Type | None = None) -> ir.Expr:
        return collections.list_argument(self.cx, self.args[index], f"`{self.name}`", want)

    def needs(self, index: int, kind: str, found: Type) -> Refusal:
        return collections.wrong_kind(
            self.cx, self.args[index], f"`{self.name}` needs {kind}", found
        )


def builtin(names: str, least: int, most: int | None = -1) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for name in names.split():
            BUILTINS[name] = (least, least if most == -1 else most, rule)
        return rule

    return register


def plain(names: str, op: str, result: Type, *params: Type) -> None:
    """A built-in that is one intrinsic, with fixed types."""

    @builtin(names, len(params))
    def rule(use: Use) -> ir.Expr:
        return use.at.op(op, result, *(use.typed(i, param) for i, param in enumerate(params)))


def call_builtin(cx: Body, name: str, node: tree.Call, want: Type | None) -> ir.Expr | None:
    found = BUILTINS.get(name)
    if found is None and cx.origin.is_standard:
        found = BUILTINS.get(PLATFORM_PREFIX + name)
    if found is None:
        return None
    if cx.notes:
        cx.notes.built_in(cx.origin, node.callee)
    least, most, rule = found
    given = len(node.args)
    if given < least or (most is not None and given > most):
        if most == least:
            takes = plural(least, "argument")
        elif most is None:
            takes = f"at least {plural(least, 'argument')}"
        else:
            takes = f"{least} to {most} arguments"
        raise cx.refuse(node, f"`{name}` takes {takes}, not {given}")
    return rule(Use(cx, name, node, None if want is ANY else want))
