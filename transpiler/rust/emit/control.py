"""Lowers `return`, `break` and `continue`, also out of the closure that a `try` becomes."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.rust.emit import tree as rust


class Target:
    """A loop or a block. It has a name only once a jump needs one."""

    __slots__ = ("is_loop", "label", "name")

    def __init__(self, statement: ir.Labelled) -> None:
        self.label = statement.label
        self.is_loop = type(statement) is not ir.Block
        self.name = ""


class Attempt:
    """The body of a `try`, and the ways out of it that have been met."""

    __slots__ = ("jumps", "returns")

    def __init__(self) -> None:
        self.jumps: list[ir.Jump] = []
        self.returns = False


class Control:
    """What surrounds the statement that is being lowered, within one Mochi function."""

    __slots__ = ("around",)

    def __init__(self) -> None:
        self.around: list[Target | Attempt] = []

    def leave(self, value: rust.Expr | None) -> rust.Expr:
        for context in reversed(self.around):
            if isinstance(context, Attempt):
                context.returns = True
                return rust.Jump("return", rust.Call("rt::Flow::Return", value or rust.Tuple([])))
        return rust.Jump("return", value)

    def jump(self, statement: ir.Jump) -> rust.Expr:
        keyword = "break" if type(statement) is ir.Break else "continue"
        for depth, context in reversed(list(enumerate(self.around))):
            if isinstance(context, Attempt):
                context.jumps.append(statement)
                number = rust.Atom(str(len(context.jumps)))
                return rust.Jump("return", rust.Call("rt::Flow::Jump", number))
            if context.label is statement.label:
                if context.is_loop and context is self.around[-1]:
                    return rust.Jump(keyword)
                context.name = f"'{'loop' if context.is_loop else 'block'}_{depth + 1}"
                return rust.Jump(f"{keyword} {context.name}")
        raise AssertionError("a jump is inside its target")
