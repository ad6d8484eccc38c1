"""Expressions. Parentheses leave no node."""

from __future__ import annotations

from transpiler.syntax.tree.annotations import Block, FieldInit, NamedType, Param
from transpiler.syntax.tree.base import Expr, Node, Pattern, Stmt, Type


class IntLiteral(Expr):
    """Of any size. A minus sign is a `Unary` around it."""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: int) -> None:
        self.start = start
        self.end = end
        self.value = value


class FloatLiteral(Expr):
    """`1.5`, `2e10`"""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: float) -> None:
        self.start = start
        self.end = end
        self.value = value


class StringLiteral(Expr):
    """The value has its escapes decoded and holds no surrogates."""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: str) -> None:
        self.start = start
        self.end = end
        self.value = value


class BoolLiteral(Expr):
    """`true`, `false`"""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: bool) -> None:
        self.start = start
        self.end = end
        self.value = value


class NoneLiteral(Expr):
    """`none`, `nil`, `null`"""

    __slots__ = ()


class ListLiteral(Expr):
    """`[a, b]`"""

    __slots__ = ("items",)

    def __init__(self, start: int, end: int, items: list[Expr]) -> None:
        self.start = start
        self.end = end
        self.items = items


class SetLiteral(Expr):
    """`set{a, b}`"""

    __slots__ = ("items",)

    def __init__(self, start: int, end: int, items: list[Expr]) -> None:
        self.start = start
        self.end = end
        self.items = items


class MapEntry(Node):
    """`key: value`. `bare` says that the key is a `Name` without parentheses."""

    __slots__ = ("bare", "key", "value")

    def __init__(self, start: int, end: int, key: Expr, value: Expr, bare: bool) -> None:
        self.start = start
        self.end = end
        self.key = key
        self.value = value
        self.bare = bare


class MapLiteral(Expr):
    """`{"k": v}`, `{name: v}` and `{}`; `omap{k: v}` is `ordered`."""

    __slots__ = ("entries", "ordered")

    def __init__(self, start: int, end: int, entries: list[MapEntry], ordered: bool) -> None:
        self.start = start
        self.end = end
        self.entries = entries
        self.ordered = ordered


class RecordLiteral(Expr):
    """`Point { x: 1 }`, `geo.Point { x: 1 }`, `Off {}`; also builds variants and agents."""

    __slots__ = ("fields", "type")

    def __init__(self, start: int, end: int, type: NamedType, fields: list[FieldInit]) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.fields = fields


class Unary(Expr):
    """`-x`, `!x`"""

    __slots__ = ("op", "operand")

    def __init__(self, start: int, end: int, op: str, operand: Expr) -> None:
        self.start = start
        self.end = end
        self.op = op
        self.operand = operand


class Binary(Expr):
    """`* / % + - < <= > >= == != in && || ?? union except intersect` and `union all`."""

    __slots__ = ("left", "op", "op_start", "right")

    def __init__(
        self, start: int, end: int, op: str, op_start: int, left: Expr, right: Expr
    ) -> None:
        self.start = start
        self.end = end
        self.op = op
        self.op_start = op_start
        self.left = left
        self.right = right


class Call(Expr):
    """`f(a, b)`. A hole, as in `f(5, _)`, is the name `_`."""

    __slots__ = ("args", "callee")

    def __init__(self, start: int, end: int, callee: Expr, args: list[Expr]) -> None:
        self.start = start
        self.end = end
        self.callee = callee
        self.args = args


class Index(Expr):
    """`x[i]`, or `x?[i]` when `optional`."""

    __slots__ = ("index", "optional", "target")

    def __init__(self, start: int, end: int, target: Expr, index: Expr, optional: bool) -> None:
        self.start = start
        self.end = end
        self.target = target
        self.index = index
        self.optional = optional


class Slice(Expr):
    """`x[low:high]`"""

    __slots__ = ("high", "low", "target")

    def __init__(
        self, start: int, end: int, target: Expr, low: Expr | None, high: Expr | None
    ) -> None:
        self.start = start
        self.end = end
        self.target = target
        self.low = low
        self.high = high


class Field(Expr):
    """`x.name`, or `x?.name` when `optional`. The name ends the span."""

    __slots__ = ("name", "optional", "target")

    def __init__(self, start: int, end: int, target: Expr, name: str, optional: bool) -> None:
        self.start = start
        self.end = end
        self.target = target
        self.name = name
        self.optional = optional


class Cast(Expr):
    """`x as T`"""

    __slots__ = ("type", "value")

    def __init__(self, start: int, end: int, value: Expr, type: Type) -> None:
        self.start = start
        self.end = end
        self.value = value
        self.type = type


class BlockExpr(Expr):
    """A braced branch of an `if` expression or a `match` arm that is not one expression.

    Its value is that of its last statement, if that is an `ExprStatement`.
    """

    __slots__ = ("statements",)

    def __init__(self, start: int, end: int, statements: list[Stmt]) -> None:
        self.start = start
        self.end = end
        self.statements = statements


class IfExpr(Expr):
    """`if c { a } else { b }`, `if c then a else b`. `else if` and `elif` nest in `otherwise`."""

    __slots__ = ("condition", "otherwise", "then")

    def __init__(
        self, start: int, end: int, condition: Expr, then: Expr, otherwise: Expr | None
    ) -> None:
        self.start = start
        self.end = end
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Lambda(Expr):
    """`fun(x: int): int { ... }`, `fun(x: int) => x`"""

    __slots__ = ("body", "params", "result")

    def __init__(
        self, start: int, end: int, params: list[Param], result: Type | None, body: Block | Expr
    ) -> None:
        self.start = start
        self.end = end
        self.params = params
        self.result = result
        self.body = body


class MatchArm(Node):
    """`pattern when guard => body`"""

    __slots__ = ("body", "guard", "pattern")

    def __init__(
        self, start: int, end: int, pattern: Pattern, guard: Expr | None, body: Expr
    ) -> None:
        self.start = start
        self.end = end
        self.pattern = pattern
        self.guard = guard
        self.body = body


class Match(Expr):
    """`match x { ... }`. As a statement it is inside an `ExprStatement`."""

    __slots__ = ("arms", "subject")

    def __init__(self, start: int, end: int, subject: Expr, arms: list[MatchArm]) -> None:
        self.start = start
        self.end = end
        self.subject = subject
        self.arms = arms


class Spawn(Expr):
    """`spawn Agent()`, `spawn f(x)`"""

    __slots__ = ("call",)

    def __init__(self, start: int, end: int, call: Call) -> None:
        self.start = start
        self.end = end
        self.call = call


class Async(Expr):
    """`async e`"""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: Expr) -> None:
        self.start = start
        self.end = end
        self.value = value


class PassUp(Expr):
    """`try e`"""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: Expr) -> None:
        self.start = start
        self.end = end
        self.value = value


class Await(Expr):
    """`await e`"""

    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: Expr) -> None:
        self.start = start
        self.end = end
        self.value = value


class Receive(Expr):
    """`<- c`"""

    __slots__ = ("channel",)

    def __init__(self, start: int, end: int, channel: Expr) -> None:
        self.start = start
        self.end = end
        self.channel = channel


class Load(Expr):
    """`load "people.csv" as Person with { format: "csv" }`. No path means standard input."""

    __slots__ = ("options", "path", "type")

    def __init__(
        self, start: int, end: int, path: Expr | None, type: Type, options: Expr | None
    ) -> None:
        self.start = start
        self.end = end
        self.path = path
        self.type = type
        self.options = options


class Save(Expr):
    """`save rows to "out.csv" with { ... }`. No path means standard output."""

    __slots__ = ("options", "path", "value")

    def __init__(
        self, start: int, end: int, value: Expr, path: Expr | None, options: Expr | None
    ) -> None:
        self.start = start
        self.end = end
        self.value = value
        self.path = path
        self.options = options


class Fetch(Expr):
    """`fetch url with { method: "POST" }`. In `fetch url as T` the cast is around this node.

    The statement `fetch url into x` is parsed as `let x = fetch url`.
    """

    __slots__ = ("options", "url")

    def __init__(self, start: int, end: int, url: Expr, options: Expr | None) -> None:
        self.start = start
        self.end = end
        self.url = url
        self.options = options


class Generate(Expr):
    """`generate openai { model: "small", prompt: "..." }`"""

    __slots__ = ("fields", "provider")

    def __init__(self, start: int, end: int, provider: str, fields: list[FieldInit]) -> None:
        self.start = start
        self.end = end
        self.provider = provider
        self.fields = fields
