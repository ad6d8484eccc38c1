"""Lowers expressions. What is not an operation of the IR's table is here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from transpiler.analysis.measure import is_table
from transpiler.c.emit import operations
from transpiler.c.emit.constants import lower_constant, lower_table
from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.frame import (
    AND,
    ATOM,
    BORROWED,
    CHOICE,
    COMPARISON,
    FREE,
    OR,
    ORDER,
    OWNED,
    WORLD,
    Frame,
    Value,
)
from transpiler.c.emit.intrinsics import lower_intrinsic
from transpiler.c.emit.layout import is_counted, is_plain, suffix
from transpiler.c.emit.lookups import lower_lookup
from transpiler.c.emit.tree import Compound, Line, Node
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import is_borrowed

# A list of up to this many constants is written where it is used.
_MOST_IN_PLACE = 16


class Expressions:
    __slots__ = ("frame", "lower_closure", "unit")

    def __init__(self, frame: Frame, lower_closure: Callable[[ir.Closure], Value]) -> None:
        self.frame = frame
        self.unit = frame.unit
        self.lower_closure = lower_closure

    def lower(self, node: ir.Expr) -> Value:
        return _LOWERINGS[type(node)](self, node)

    def owned(self, node: ir.Expr) -> Value:
        return self.frame.owned(self.lower(node))

    def operands(self, nodes: Sequence[ir.Expr], kept: Sequence[int] = ()) -> list[Value]:
        """Those at the positions in `kept` are owned, and the rest are only looked at."""
        return self.frame.in_order(
            [(partial(self.lower, node), at in kept) for at, node in enumerate(nodes)]
        )

    def view(self, node: ir.Expr) -> Value:
        return self.operands([node])[0]

    def variable(self, variable: ir.Variable) -> Value:
        """Its code can be assigned to."""
        if variable.library is not None:
            code, reads = self.unit.global_name(variable), WORLD * variable.reassigned
        elif (binding := self.frame.bindings[variable]).holder:
            code, reads = f"{binding.code}->value", WORLD
        else:
            code, reads = binding.code, binding.bit
        return Value(code, variable.type, BORROWED, variable.name).after(reads=reads)

    def field(self, record: Value, field: ty.Field) -> Value:
        member = self.unit.struct(record.type).members[field.name]
        arrow, reads = (".", 0) if is_plain(record.type) else ("->", WORLD)
        if record.form == FREE and not is_plain(record.type):
            # It is the null that stands for a panic, and has no type.
            record = self.frame.spill(record)
        value = Value(f"{record.within(ATOM)}{arrow}{member}", field.type, BORROWED, field.name)
        return value.after(record, reads=reads)

    def choose(
        self, test: Value, branches: Sequence[Callable[[], Value]], type_: ty.Type, borrows: bool
    ) -> Value:
        """Evaluates the first branch if the test holds, and otherwise the second."""
        frame = self.frame
        blocks, values = [], []
        for branch in branches:
            with frame.block() as statements:
                values.append(branch())
            blocks.append(statements)
        # What a branch holds is dropped with its block.
        if not borrows or any(value.holds or value.form == OWNED for value in values):
            values = list(map(frame.owned, values))
        form = min(value.form for value in values)
        if not any(blocks):
            code = f"{test.within(OR)} ? {values[0].within(OR)} : {values[1].code}"
            return Value(code, type_, form, values[0].name, CHOICE).after(test, *values)
        name = frame.temporary(self.unit.spell(type_), "chosen", frame.zero(type_), form == OWNED)
        for statements, value in zip(blocks, values, strict=True):
            statements.append(frame.at(f"{name} = {value.code};"))
        self._branch(test, *blocks)
        frame.note(*values)
        return frame.taken(name, type_) if form == OWNED else Value(name, type_, form, name)

    def _branch(self, test: Value, then: list[Node], otherwise: list[Node]) -> None:
        frame = self.frame
        clauses = [(frame.at(f"if ({test.code})"), then), (Line("else"), otherwise)]
        frame.out.append(Compound(*clauses[: 1 + bool(otherwise)]))
        frame.note(test)

    def _conditional(self, node: ir.Conditional) -> Value:
        test, *branches = node.operands
        lowerings = [partial(self.lower, each) for each in branches]
        return self.choose(self.view(test), lowerings, node.type, is_borrowed(node))

    def _logic(self, node: ir.Logic) -> Value:
        frame, left = self.frame, self.view(node.operands[0])
        with frame.block() as statements:
            right = self.view(node.operands[1])
        if not statements:
            binds = AND if node.op == "&&" else OR
            # Compilers ask for brackets round `&&` inside `||`.
            sides = (
                it.code if it.binds == binds else it.within(COMPARISON) for it in (left, right)
            )
            return Value(f" {node.op} ".join(sides), ty.BOOL, binds=binds).after(left, right)
        name = frame.temporary("bool", "holds", left)
        statements.append(frame.at(f"{name} = {right.code};"))
        self._branch(Value(name if node.op == "&&" else f"!{name}", ty.BOOL), statements, [])
        frame.note(right)
        return Value(name, ty.BOOL)

    def _call(self, node: ir.Call) -> Value:
        function = node.function
        kept = [at for at, parameter in enumerate(function.params) if not parameter.borrowed]
        values = self.operands(node.operands, kept)
        codes = [value.code for value in values]
        codes += [self.frame.site(node.line)] * self.unit.takes_caller(function)
        code = f"{self.unit.function_name(function)}({', '.join(codes)})"
        name = f"{function.method_name or function.name} result"
        return Value(code, node.type, OWNED, name).after(*values, writes=WORLD | ORDER)

    def _call_value(self, node: ir.CallValue) -> Value:
        type_ = node.operands[0].type
        assert isinstance(type_, ty.FunctionType)
        values = self.operands(node.operands, range(1, len(node.operands)))
        code = f"{operations.caller(self.unit, type_)}({', '.join(it.code for it in values)})"
        name = f"{values[0].name} result"
        return Value(code, node.type, OWNED, name).after(*values, writes=WORLD | ORDER)

    def _construct(self, node: ir.Expr, of: ty.Type | ty.Variant, name: str) -> Value:
        values = self.operands(node.operands, range(len(node.operands)))
        if node in self.unit.library.open_agents:
            values[-1].code = f"mochi_mailbox_sharing({values[-1].code})"
        codes = ", ".join(value.code for value in values)
        if is_plain(node.type):
            code = f"({self.unit.spell(node.type)}){{{codes}}}"
        else:
            code = f"{operations.constructor(self.unit, of)}({codes})"
        return Value(code, node.type, OWNED, name.lower()).after(*values)

    def _new(self, node: ir.New) -> Value:
        type_, count = node.type, len(node.operands)
        if isinstance(type_, ty.RecordType):
            return self._construct(node, type_, type_.name or "record")
        if is_table(node) and count > (_MOST_IN_PLACE if isinstance(type_, ty.ListType) else 0):
            return lower_table(self.frame, node)
        if not isinstance(type_, ty.ListType):
            return self._new_table(node)
        values = self.operands(node.operands, range(count))
        items = ", ".join(value.code for value in values)
        items = f"({self.unit.declare(type_.element, '[]')}){{{items}}}" if count else "NULL"
        code = f"mochi_list_of({describe(self.unit, type_)}, {count}, {items})"
        return Value(code, type_, OWNED, "list").after(*values)

    def _new_table(self, node: ir.New) -> Value:
        frame, type_, step = self.frame, node.type, len(node.type.parts)
        empty = Value(f"mochi_table_new({describe(self.unit, type_)})", type_, OWNED, "table")
        if not node.operands:
            return empty
        name = frame.temporary(self.unit.spell(type_), "table", empty, is_owned=True)
        prefix = operations.container(self.unit, type_)
        for at in range(0, len(node.operands), step):
            values = self.operands(node.operands[at : at + step], [1])
            verb = "set" if step == 2 else "add"
            frame.emit(f"{prefix}_{verb}({name}, {', '.join(it.code for it in values)});", *values)
            frame.release(*values)
        return frame.taken(name, type_)

    def _move(self, node: ir.Move) -> Value:
        [place] = node.operands
        if not is_counted(place.type):
            return self.lower(place)
        take = f"mochi_take{'_if_unobserved' * node.guarded}{suffix(node.type)}"
        writes = WORLD | ORDER * node.guarded
        if type(place) is ir.Intrinsic and place.op == "map.get_or":
            return lower_lookup(self, place, take)
        if type(place) is ir.Intrinsic:
            found = lower_intrinsic(self, place, "list.at")
            return Value(f"{take}({found.code})", node.type, OWNED, "item").after(
                found, writes=writes
            )
        found = self.lower(place)
        if type(place) is ir.Read and place.variable.library is None:
            binding = self.frame.bindings[place.variable]
            if not binding.holder:
                # After `longjmp`, C promises only the variables that the `try` has left alone.
                if not binding.is_owned or binding.depth < self.frame.depth:
                    return self.frame.owned(found)
                writes = binding.bit
        return Value(f"{take}(&{found.code})", node.type, OWNED, found.name).after(
            found, writes=writes
        )


_LOWERINGS: dict[type, Callable[..., Value]] = {
    ir.Constant: lambda self, node: lower_constant(self.frame, node),
    ir.Read: lambda self, node: self.variable(node.variable),
    ir.GetField: lambda self, node: self.field(self.view(node.operands[0]), node.field),
    ir.Intrinsic: lower_intrinsic,
    ir.Call: Expressions._call,
    ir.CallValue: Expressions._call_value,
    ir.Closure: lambda self, node: self.lower_closure(node),
    ir.New: Expressions._new,
    ir.NewVariant: lambda self, node: self._construct(node, node.variant, node.variant.name),
    ir.Conditional: Expressions._conditional,
    ir.Logic: Expressions._logic,
    ir.Share: lambda self, node: self.owned(node.operands[0]),
    ir.Move: Expressions._move,
}
