"""The part of Java's syntax that the back end uses. Types are strings.

A `line` is a line of the Mochi source, or 0 to stay on that of the code before.
"""

from __future__ import annotations


class Expr:
    __slots__ = ()


class Atom(Expr):
    """A name or a literal."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class Select(Expr):
    __slots__ = ("target", "name")

    def __init__(self, target: Expr, name: str) -> None:
        self.target = target
        self.name = name


class Call(Expr):
    __slots__ = ("target", "name", "arguments", "line", "type_arguments")

    def __init__(
        self,
        target: Expr | None,
        name: str,
        arguments: list[Expr],
        line: int = 0,
        type_arguments: str = "",
    ) -> None:
        self.target = target
        self.name = name
        self.arguments = arguments
        self.line = line
        self.type_arguments = type_arguments


class New(Expr):
    __slots__ = ("type", "arguments")

    def __init__(self, type: str, arguments: list[Expr]) -> None:
        self.type = type
        self.arguments = arguments


class NewArray(Expr):
    __slots__ = ("element", "items")

    def __init__(self, element: str, items: list[Expr]) -> None:
        self.element = element
        self.items = items


class Unary(Expr):
    __slots__ = ("operator", "operand")

    def __init__(self, operator: str, operand: Expr) -> None:
        self.operator = operator
        self.operand = operand


class Cast(Expr):
    __slots__ = ("type", "operand")

    def __init__(self, type: str, operand: Expr) -> None:
        self.type = type
        self.operand = operand


class Binary(Expr):
    """Also an assignment, and `instanceof` with its pattern as an `Atom`."""

    __slots__ = ("left", "operator", "right")

    def __init__(self, left: Expr, operator: str, right: Expr) -> None:
        self.left = left
        self.operator = operator
        self.right = right


class Conditional(Expr):
    __slots__ = ("condition", "then", "otherwise")

    def __init__(self, condition: Expr, then: Expr, otherwise: Expr) -> None:
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Lambda(Expr):
    __slots__ = ("parameters", "body")

    def __init__(self, parameters: list[str], body: list[Stmt]) -> None:
        self.parameters = parameters
        self.body = body


class Stmt:
    __slots__ = ("line",)

    line: int


class Local(Stmt):
    __slots__ = ("type", "name", "value")

    def __init__(self, type: str, name: str, value: Expr, line: int = 0) -> None:
        self.type = type
        self.name = name
        self.value = value
        self.line = line


class Do(Stmt):
    """An expression as a statement."""

    __slots__ = ("value",)

    def __init__(self, value: Expr, line: int = 0) -> None:
        self.value = value
        self.line = line


class Leave(Stmt):
    """`return`, `throw`, `break` or `continue`. A label is an `Atom`."""

    __slots__ = ("keyword", "value")

    def __init__(self, keyword: str, value: Expr | None, line: int = 0) -> None:
        self.keyword = keyword
        self.value = value
        self.line = line


class If(Stmt):
    __slots__ = ("condition", "then", "otherwise")

    def __init__(
        self, condition: Expr, then: list[Stmt], otherwise: list[Stmt], line: int = 0
    ) -> None:
        self.condition = condition
        self.then = then
        self.otherwise = otherwise
        self.line = line


class Block(Stmt):
    """It has a label only once something jumps to it by name."""

    __slots__ = ("label", "body")

    def __init__(self, line: int = 0) -> None:
        self.label = ""
        self.body: list[Stmt] = []
        self.line = line


class While(Block):
    __slots__ = ("condition",)

    def __init__(self, condition: Expr, line: int = 0) -> None:
        super().__init__(line)
        self.condition = condition


class For(Block):
    """Counts the first of its variables up to the limit."""

    __slots__ = ("type", "variables", "limit")

    def __init__(
        self, type: str, variables: list[tuple[str, Expr]], limit: Expr, line: int = 0
    ) -> None:
        super().__init__(line)
        self.type = type
        self.variables = variables
        self.limit = limit


class Try(Stmt):
    __slots__ = ("body", "caught", "handler", "cleanup")

    def __init__(
        self, body: list[Stmt], caught: str, handler: list[Stmt], cleanup: list[Stmt], line: int = 0
    ) -> None:
        self.body = body
        self.caught = caught
        self.handler = handler
        self.cleanup = cleanup
        self.line = line


class Member:
    __slots__ = ()


class Field(Member):
    __slots__ = ("modifiers", "type", "name", "value")

    def __init__(self, modifiers: str, type: str, name: str, value: Expr | None = None) -> None:
        self.modifiers = modifiers
        self.type = type
        self.name = name
        self.value = value


class Method(Member):
    """A constructor has the empty `result`. A parameter is its type and its name."""

    __slots__ = ("modifiers", "result", "name", "parameters", "body", "line", "comment")

    def __init__(
        self,
        modifiers: str,
        result: str,
        name: str,
        parameters: list[str],
        body: list[Stmt] | None,
        line: int = 0,
    ) -> None:
        self.modifiers = modifiers
        self.result = result
        self.name = name
        self.parameters = parameters
        self.body = body
        self.line = line
        self.comment = ""


class CompactConstructor(Member):
    __slots__ = ("name", "body")

    def __init__(self, name: str, body: list[Stmt]) -> None:
        self.name = name
        self.body = body


class Initializer(Member):
    __slots__ = ("body",)

    def __init__(self, body: list[Stmt]) -> None:
        self.body = body


class Class(Member):
    """`kind` is the modifiers and the keyword. Only a record has `components`."""

    __slots__ = (
        "kind",
        "name",
        "components",
        "extends",
        "implements",
        "members",
        "comment",
        "annotation",
        "parameters",
        "tags",
    )

    def __init__(self, kind: str, name: str, comment: str = "") -> None:
        self.kind = kind
        self.name = name
        self.components: list[str] | None = None
        self.extends = ""
        self.implements: list[str] = []
        self.members: list[Member] = []
        self.comment = comment
        self.annotation = ""
        # Its type parameters, in their brackets.
        self.parameters = ""
        # Javadoc's block tags, each with its text.
        self.tags: list[tuple[str, str]] = []


NULL = Atom("null")
THIS = Atom("this")
TRUE = Atom("true")
FALSE = Atom("false")


def assign(place: Expr, value: Expr, line: int = 0) -> Stmt:
    return Do(Binary(place, "=", value), line)


def returning(value: Expr) -> list[Stmt]:
    return [Leave("return", value)]
