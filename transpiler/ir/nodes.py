"""Expressions and statements.

Every node holds its expressions in `operands`, and a statement its statement lists in `blocks`,
so that one walker serves all. The tree shares no node. Types match exactly: each conversion is
written out. Operands are evaluated left to right, once, unless the node says otherwise.
"""

from __future__ import annotations

from transpiler.ir.types import BOOL, Field, Type, Variant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.ir.program import Function

# Most nodes can never have an operand, or a block. They share these, which every pass reads.
_NO_OPERANDS: list[Expr] = []
_NO_BLOCKS: list[list[Stmt]] = []


class Variable:
    """A local, a parameter, or a global of `library`. Names of locals need not be distinct."""

    __slots__ = (
        "borrowed",
        "captured",
        "constant",
        "exported",
        "library",
        "name",
        "reassigned",
        "type",
    )

    def __init__(self, name: str, type: Type, library: str | None = None) -> None:
        self.name = name
        self.type = type
        self.library = library
        self.exported = False
        # An exported `let`, which no library assigns twice.
        self.constant = False
        # The passes set the rest.
        # Whether an `Assign` targets it. One that is also captured lives in a shared cell.
        self.reassigned = False
        self.captured = False
        # It refers to a value that something else owns for all its life: a parameter that is not
        # kept, a loop variable, a binding of a `Case`. It is never reassigned or captured.
        self.borrowed = False

    def __repr__(self) -> str:
        return f"<variable {self.name}: {self.type}>"


class Label:
    """Names a loop or a `Block` for `Break` and `Continue`."""

    __slots__ = ()


class Expr:
    __slots__ = ("operands", "type")

    operands: list[Expr]
    type: Type


class Constant(Expr):
    """An int, float, bool, string or bigint; or `None`, of an optional type or `any`."""

    __slots__ = ("value",)

    def __init__(self, value: int | float | str | None, type: Type) -> None:
        self.operands = _NO_OPERANDS
        self.type = type
        self.value = value


class Read(Expr):
    __slots__ = ("variable",)

    def __init__(self, variable: Variable) -> None:
        self.operands = _NO_OPERANDS
        self.type = variable.type
        self.variable = variable


class GetField(Expr):
    """A field of the record that is its operand."""

    __slots__ = ("field",)

    def __init__(self, record: Expr, field: Field) -> None:
        self.operands = [record]
        self.type = field.type
        self.field = field


class Intrinsic(Expr):
    """An operation of `intrinsics.INTRINSICS`."""

    __slots__ = ("line", "op")

    def __init__(self, op: str, operands: list[Expr], type: Type, line: int) -> None:
        self.operands = operands
        self.type = type
        self.op = op
        self.line = line


class Call(Expr):
    __slots__ = ("function", "line")

    def __init__(self, function: Function, arguments: list[Expr], line: int) -> None:
        self.operands = arguments
        self.type = function.result
        self.function = function
        self.line = line


class CallValue(Expr):
    """Calls the first operand with the others."""

    __slots__ = ("line",)

    def __init__(self, operands: list[Expr], type: Type, line: int) -> None:
        self.operands = operands
        self.type = type
        self.line = line


class ForeignCall(Expr):
    """A call into the host platform. `foreign.py` says what `member` is.

    It keeps its operands, may change or resize the containers in them, may panic, may wait, and
    may call any function value.
    """

    __slots__ = ("line", "member")

    def __init__(self, member: object, operands: list[Expr], type: Type, line: int) -> None:
        self.operands = operands
        self.type = type
        self.member = member
        self.line = line


class Closure(Expr):
    """The only function value. Its body refers to the enclosing functions' variables directly."""

    __slots__ = ("captures", "function")

    def __init__(self, function: Function) -> None:
        self.operands = _NO_OPERANDS
        self.type = function.type
        self.function = function
        # The locals of enclosing functions that it, or a closure inside it, uses. A pass sets it.
        self.captures: list[Variable] = []


class New(Expr):
    """By its type: a list or set of the operands, a map of alternating keys and values, or a
    record with the operands in the order of its fields."""

    __slots__ = ()

    def __init__(self, type: Type, operands: list[Expr]) -> None:
        self.operands = operands
        self.type = type


class NewVariant(Expr):
    __slots__ = ("variant",)

    def __init__(self, variant: Variant, operands: list[Expr]) -> None:
        self.operands = operands
        self.type = variant.union
        self.variant = variant


class Conditional(Expr):
    """The second operand if the first holds, and otherwise the third. Only one is evaluated."""

    __slots__ = ()

    def __init__(self, condition: Expr, then: Expr, otherwise: Expr) -> None:
        self.operands = [condition, then, otherwise]
        self.type = then.type


class Logic(Expr):
    """`&&` or `||`. The second operand is evaluated only if it is needed."""

    __slots__ = ("op",)

    def __init__(self, op: str, left: Expr, right: Expr) -> None:
        self.operands = [left, right]
        self.type = BOOL
        self.op = op


class Sequence(Expr):
    """Runs the statements, which may return or break, and then gives its operand.

    A pass removes these: a back end never meets one.
    """

    __slots__ = ("statements",)

    def __init__(self, statements: list[Stmt], value: Expr) -> None:
        self.operands = [value]
        self.type = value.type
        self.statements = statements


class Share(Expr):
    """A second owner for a borrowed value: Rust clones it and the JVM marks it aliased.

    After the ownership pass, `Read`, `GetField` and `view` intrinsics give borrowed values, whose
    place is not assigned while they are in use. Every other expression gives an owned value, and
    a `Conditional` is what both its branches are. Whatever is stored, returned or kept is owned,
    unless its variable is `borrowed`. Values of primitive types are never shared or moved.
    """

    __slots__ = ()

    def __init__(self, value: Expr) -> None:
        self.operands = [value]
        self.type = value.type


class Move(Expr):
    """Takes the value out of a place that is not read again until it has been assigned.

    The place is a `Read`, a `GetField`, a `list.get` or a `map.get_or`. A `guarded` move is one
    that a panic could expose: it moves only while no `try` or test is running and the program has
    started no task, and otherwise shares.
    """

    __slots__ = ("guarded",)

    def __init__(self, place: Expr, guarded: bool = False) -> None:
        self.operands = [place]
        self.type = place.type
        self.guarded = guarded


class Stmt:
    __slots__ = ("blocks", "line", "operands")

    def __init__(self, operands: list[Expr], blocks: list[list[Stmt]], line: int) -> None:
        self.operands = operands
        self.blocks = blocks
        self.line = line


class Declare(Stmt):
    """Starts a local, to the end of its block. With no operand, every path assigns it first."""

    __slots__ = ("variable",)

    def __init__(self, variable: Variable, value: Expr | None, line: int) -> None:
        self.operands = [] if value is None else [value]
        self.blocks = _NO_BLOCKS
        self.line = line
        self.variable = variable


class Assign(Stmt):
    __slots__ = ("variable",)

    def __init__(self, variable: Variable, value: Expr, line: int) -> None:
        self.operands = [value]
        self.blocks = _NO_BLOCKS
        self.line = line
        self.variable = variable


class SetField(Stmt):
    __slots__ = ("field",)

    def __init__(self, record: Expr, field: Field, value: Expr, line: int) -> None:
        super().__init__([record, value], _NO_BLOCKS, line)
        self.field = field


class Evaluate(Stmt):
    """Evaluates any expression and drops its value."""

    __slots__ = ()

    def __init__(self, value: Expr, line: int) -> None:
        self.operands = [value]
        self.blocks = _NO_BLOCKS
        self.line = line


class Return(Stmt):
    """It has an operand exactly when the function's result is not `unit`."""

    __slots__ = ()

    def __init__(self, value: Expr | None, line: int) -> None:
        super().__init__([] if value is None else [value], _NO_BLOCKS, line)


class If(Stmt):
    __slots__ = ()

    def __init__(self, condition: Expr, then: list[Stmt], otherwise: list[Stmt], line: int) -> None:
        super().__init__([condition], [then, otherwise], line)


class Labelled(Stmt):
    __slots__ = ("label",)

    def __init__(self, label: Label, operands: list[Expr], body: list[Stmt], line: int) -> None:
        super().__init__(operands, [body], line)
        self.label = label


class Block(Labelled):
    """A scope that `Break` can leave."""

    __slots__ = ()

    def __init__(self, label: Label, body: list[Stmt], line: int) -> None:
        super().__init__(label, [], body, line)


class While(Labelled):
    """Its operand is evaluated before each round."""

    __slots__ = ()

    def __init__(self, label: Label, condition: Expr, body: list[Stmt], line: int) -> None:
        super().__init__(label, [condition], body, line)


class ForRange(Labelled):
    """Counts from the first operand up to the second. Both are evaluated once.

    As in `ForEach`, the variable is new in each round and is never assigned.
    """

    __slots__ = ("variable",)

    def __init__(
        self, label: Label, variable: Variable, low: Expr, high: Expr, body: list[Stmt], line: int
    ) -> None:
        super().__init__(label, [low, high], body, line)
        self.variable = variable


class ForEach(Labelled):
    """Walks a list, reading each element as its round starts, or the code points of a string."""

    __slots__ = ("variable",)

    def __init__(
        self, label: Label, variable: Variable, source: Expr, body: list[Stmt], line: int
    ) -> None:
        super().__init__(label, [source], body, line)
        self.variable = variable


LOOPS = (While, ForRange, ForEach)


class Jump(Stmt):
    __slots__ = ("label",)

    def __init__(self, label: Label, line: int) -> None:
        super().__init__([], [], line)
        self.label = label


class Break(Jump):
    __slots__ = ()


class Continue(Jump):
    __slots__ = ()


class Try(Stmt):
    """If the first block panics, the second runs with the code in `variable`."""

    __slots__ = ("variable",)

    def __init__(
        self, body: list[Stmt], variable: Variable, handler: list[Stmt], line: int
    ) -> None:
        super().__init__([], [body, handler], line)
        self.variable = variable


class Case:
    """A variant, and for each of its fields a variable, never assigned, or `None`."""

    __slots__ = ("bindings", "variant")

    def __init__(self, variant: Variant, bindings: list[Variable | None]) -> None:
        self.variant = variant
        self.bindings = bindings


class Match(Stmt):
    """Runs the block of the case for its operand's variant. No variant has two cases.

    There is one more block, for the other variants, exactly when some have no case.
    """

    __slots__ = ("cases",)

    def __init__(
        self, subject: Expr, cases: list[Case], blocks: list[list[Stmt]], line: int
    ) -> None:
        super().__init__([subject], blocks, line)
        self.cases = cases
