"""A function's variables and temporaries, and the order in which its expressions are evaluated.

C evaluates operands in any order, and drops nothing that is only part of an expression. So a value
goes into a variable when another could tell the difference, or when a panic could lose it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from transpiler.c.emit.layout import is_counted, suffix
from transpiler.c.emit.names import Namespace
from transpiler.c.emit.tree import Line, Node
from transpiler.c.emit.unit import Unit, joined
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import Type

# What a value reads and writes: all that is not a local, and the order of panics. Each counted
# local has a higher bit.
WORLD, ORDER = 1, 2
# The code of a value gives an owner, looks at what something else owns, or needs no owner.
OWNED, BORROWED, FREE = range(3)
# How tightly its code binds.
CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(8)


class Value:
    """`holds` are the temporaries that it needs. `name` is what to call a variable for it."""

    __slots__ = ("binds", "code", "form", "holds", "name", "reads", "source", "type", "writes")

    def __init__(
        self, code: str, type: Type, form: int = FREE, name: str = "value", binds: int = ATOM
    ) -> None:
        self.code = code
        self.type = type
        self.form = form if is_counted(type) else FREE
        self.name = name
        self.binds = binds
        self.reads = self.writes = 0
        self.holds: list[str] = []
        # The temporary that it is taken out of, if that is all that its code does.
        self.source = ""

    def after(self, *operands: Value, reads: int = 0, writes: int = 0) -> Value:
        """Its code has that of the operands in it."""
        self.reads |= reads
        self.writes |= writes
        for operand in operands:
            self.reads |= operand.reads
            self.writes |= operand.writes
            self.holds += operand.holds
        return self

    def within(self, binds: int) -> str:
        return self.code if self.binds >= binds else f"({self.code})"


class Binding:
    """`holder` is the type of its cell, if it is in one. `code` then names that."""

    __slots__ = ("bit", "code", "depth", "holder", "is_owned")

    def __init__(self, code: str, holder: str, is_owned: bool, bit: int, depth: int) -> None:
        self.code = code
        self.holder = holder
        self.is_owned = is_owned
        self.bit = bit
        # How many `try` blocks surround its declaration.
        self.depth = depth


class Frame:
    def __init__(self, unit: Unit, first_line: int) -> None:
        self.unit = unit
        self.bindings: dict[ir.Variable, Binding] = {}
        # In the standard library: the code for the line of the program that called it.
        self.caller = ""
        self.depth = self.line = 0
        self.out: list[Node] = []
        # The code may run where the program's would not, so nothing that is proved holds of it.
        self.is_speculative = False
        self._first_line = first_line
        self._names = Namespace()
        # Of the statements that the operand which is being lowered has needed so far.
        self._reads = self._writes = 0

    def inner(self) -> Frame:
        return Frame(self.unit, self._first_line)

    def claim(self, name: str) -> str:
        claimed = self._names.claim(name, self.unit.names.taken)
        self.unit.local_names.add(claimed)
        return claimed

    def bind(self, variable: ir.Variable, code: str, holder: str, is_owned: bool) -> None:
        bit = ORDER << 1 + len(self.bindings) % 60 if is_owned else 0
        self.bindings[variable] = Binding(code, holder, is_owned, bit, self.depth)

    def site(self, line: int) -> str:
        return self.caller or f"AT({self._first_line + line})"

    def at(self, text: str) -> Line:
        return Line(text, self._first_line + self.line)

    def emit(self, text: str, *values: Value) -> None:
        self.out.append(self.at(text))
        self.note(*values)

    def note(self, *values: Value) -> None:
        """Their code is now in a statement."""
        for value in values:
            self._reads |= value.reads
            self._writes |= value.writes

    @contextmanager
    def block(self) -> Iterator[list[Node]]:
        outer, self.out = self.out, []
        yield self.out
        self.out = outer

    def zero(self, type_: Type) -> Value:
        spelling = self.unit.spell(type_)
        if type_ in (ty.INT, ty.FLOAT, ty.TIME, ty.DURATION, ty.BOOL, ty.UNIT):
            return Value("false" if type_ is ty.BOOL else "0", type_)
        if spelling.endswith("*"):
            return Value("NULL", type_)
        return Value("mochi_none" if type_ is ty.ANY else f"({spelling}){{0}}", type_)

    def release(self, *values: Value) -> None:
        for value in values:
            self.out += (Line(f"mochi_clear(&{name});") for name in value.holds)

    def owned(self, value: Value) -> Value:
        if value.form != BORROWED:
            return value
        code = f"mochi_share{suffix(value.type)}({value.code})"
        return Value(code, value.type, OWNED, value.name).after(value)

    def taken(self, name: str, type_: Type) -> Value:
        value = Value(f"mochi_take{suffix(type_)}(&{name})", type_, OWNED, name)
        value.source = name
        return value

    def temporary(self, spelling: str, name: str, value: Value, is_owned: bool = False) -> str:
        claimed = self.claim(name)
        self.emit(f"{'mochi_owned ' * is_owned}{joined(spelling, claimed)} = {value.code};", value)
        return claimed

    def spill(self, value: Value, keeps: bool = True) -> Value:
        """Evaluates it now. An owner is handed on only if the consumer `keeps` it."""
        is_owned = value.form == OWNED
        name = value.source or self.temporary(
            self.unit.spell(value.type), value.name, value, is_owned
        )
        if value.form != BORROWED:
            self.release(value)
        if is_owned and keeps:
            return self.taken(name, value.type)
        spilled = Value(name, value.type, BORROWED if is_owned else value.form, value.name)
        spilled.holds = [name] if is_owned else value.holds if value.form == BORROWED else []
        return spilled

    def stable(self, value: Value) -> Value:
        """A view whose code may be written twice."""
        is_name = value.code.replace("->", "").isidentifier() and not value.reads & WORLD
        return value if is_name and value.form == BORROWED else self.spill(value, keeps=False)

    def in_order(self, operands: Sequence[tuple[Callable[[], Value], bool]]) -> list[Value]:
        """Lowers operands, each with whether it is kept, to what C may evaluate in any order."""
        outer = self._reads, self._writes
        lowered = []
        for lower, keeps in operands:
            self._reads = self._writes = 0
            with self.block() as statements:
                value = self.owned(lower()) if keeps else lower()
            lowered.append((value, keeps, statements, self._reads, self._writes))
        owners = sum(keeps and value.form == OWNED for value, keeps, *_ in lowered)
        spills, reads, writes = [], 0, 0
        for value, keeps, _, earlier_reads, earlier_writes in reversed(lowered):
            is_owner = keeps and value.form == OWNED
            spills.append(
                bool(value.writes & (reads | writes) or value.reads & writes)
                or bool(value.writes & ORDER and owners > is_owner)
                or (value.form == OWNED and not keeps)
                or (bool(value.holds) and value.form != BORROWED)
            )
            reads |= value.reads | earlier_reads
            writes |= value.writes | earlier_writes
        self._reads, self._writes = outer
        values = []
        for value, keeps, statements, earlier_reads, earlier_writes in lowered:
            self.out += statements
            self._reads |= earlier_reads
            self._writes |= earlier_writes
            values.append(self.spill(value, keeps) if spills.pop() else value)
        return values
