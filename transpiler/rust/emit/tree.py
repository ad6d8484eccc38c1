"""The part of Rust's syntax that generated code uses. Types and patterns are plain text."""

from __future__ import annotations


class Node:
    __slots__ = ()


class Expr(Node):
    __slots__ = ()


class Atom(Expr):
    """A path, or a literal without a sign."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class Call(Expr):
    """`callee` is the path of a function, a tuple variant or a macro."""

    __slots__ = ("callee", "arguments")

    def __init__(self, callee: str, *arguments: Expr) -> None:
        self.callee = callee
        self.arguments = arguments


class MethodCall(Expr):
    __slots__ = ("receiver", "method", "arguments")

    def __init__(self, receiver: Expr, method: str, *arguments: Expr) -> None:
        self.receiver = receiver
        self.method = method
        self.arguments = arguments


class Field(Expr):
    __slots__ = ("base", "name")

    def __init__(self, base: Expr, name: str) -> None:
        self.base = base
        self.name = name


class Unary(Expr):
    __slots__ = ("operator", "operand")

    def __init__(self, operator: str, operand: Expr) -> None:
        self.operator = operator
        self.operand = operand


class Binary(Expr):
    """Also an assignment, a range, and a cast, whose right side is the type."""

    __slots__ = ("left", "operator", "right")

    def __init__(self, left: Expr, operator: str, right: Expr) -> None:
        self.left = left
        self.operator = operator
        self.right = right


class Array(Expr):
    __slots__ = ("items",)

    def __init__(self, items: list[Expr]) -> None:
        self.items = items


class Tuple(Expr):
    __slots__ = ("items",)

    def __init__(self, items: list[Expr]) -> None:
        self.items = items


class StructLiteral(Expr):
    __slots__ = ("path", "fields")

    def __init__(self, path: str, fields: list[tuple[str, Expr]]) -> None:
        self.path = path
        self.fields = fields


class Block(Expr):
    """A statement is a `Let` or an expression."""

    __slots__ = ("statements", "value", "label")

    def __init__(self, statements: list[Node], value: Expr | None = None, label: str = "") -> None:
        self.statements = statements
        self.value = value
        self.label = label


class Closure(Expr):
    """With a `result`, the body is a `Block`."""

    __slots__ = ("parameter", "body", "result", "moves")

    def __init__(self, parameter: str, body: Expr, result: str = "", moves: bool = False) -> None:
        self.parameter = parameter
        self.body = body
        self.result = result
        self.moves = moves


class If(Expr):
    __slots__ = ("condition", "then", "otherwise")

    def __init__(self, condition: Expr, then: Block, otherwise: Block | None = None) -> None:
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Match(Expr):
    __slots__ = ("subject", "arms")

    def __init__(self, subject: Expr, arms: list[tuple[str, Expr]]) -> None:
        self.subject = subject
        self.arms = arms


class Loop(Expr):
    """`for` with a pattern and a head, `while` with a head alone, and `loop` with neither."""

    __slots__ = ("pattern", "head", "body", "label")

    def __init__(self, pattern: str, head: Expr | None, body: Block, label: str) -> None:
        self.pattern = pattern
        self.head = head
        self.body = body
        self.label = label


class Jump(Expr):
    """`return`, or `break` or `continue` with any label."""

    __slots__ = ("keyword", "value")

    def __init__(self, keyword: str, value: Expr | None = None) -> None:
        self.keyword = keyword
        self.value = value


class Let(Node):
    __slots__ = ("pattern", "type", "value")

    def __init__(self, pattern: str, type: str, value: Expr | None) -> None:
        self.pattern = pattern
        self.type = type
        self.value = value


class Item(Node):
    """`preamble` is its comments and attributes, one a line."""

    __slots__ = ("preamble",)

    preamble: tuple[str, ...]


class Lines(Item):
    """Items that have no structure worth a node: `use`, `mod` and the like."""

    __slots__ = ()

    def __init__(self, *lines: str) -> None:
        self.preamble = lines


class Function(Item):
    """`head` is everything before the parameters, such as `pub fn area`."""

    __slots__ = ("head", "parameters", "result", "body")

    def __init__(
        self, head: str, parameters: list[str], result: str, body: Block, *preamble: str
    ) -> None:
        self.preamble = preamble
        self.head = head
        self.parameters = parameters
        self.result = result
        self.body = body


class Braced(Item):
    """A struct, an enum or a macro's input: a head, and members that are each a line."""

    __slots__ = ("head", "members")

    def __init__(self, head: str, members: list[str], *preamble: str) -> None:
        self.preamble = preamble
        self.head = head
        self.members = members


class Group(Item):
    """An `impl` or a `mod`, with its items."""

    __slots__ = ("head", "items")

    def __init__(self, head: str, items: list[Item], *preamble: str) -> None:
        self.preamble = preamble
        self.head = head
        self.items = items


class Macro(Item):
    """A macro's words, and then its braced lists."""

    __slots__ = ("name", "words", "lists")

    def __init__(self, name: str, words: str, *lists: list[str]) -> None:
        self.preamble = ()
        self.name = name
        self.words = words
        self.lists = lists
