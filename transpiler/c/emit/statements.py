"""Lowers the statements of a function or of a closure."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from transpiler.analysis.reference_cycles import may_lead_to
from transpiler.analysis.variables import declared_by
from transpiler.c.emit.expressions import Expressions
from transpiler.c.emit.frame import BORROWED, FREE, ORDER, OWNED, UNARY, WORLD, Frame, Value
from transpiler.c.emit.layout import is_counted, suffix
from transpiler.c.emit.operations import cell, container
from transpiler.c.emit.selection import leads_to_test, selected_variable
from transpiler.c.emit.tree import Compound, Line, Node
from transpiler.c.emit.unrolling import rounds_to_unroll
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.walk import is_endless, walk


def _assigned_in_try(body: list[ir.Stmt]) -> set[ir.Variable]:
    """Those from outside a `try` that it assigns. `longjmp` would leave their values in doubt."""
    found: set[ir.Variable] = set()
    for attempt in (node for node in walk(body, closures=False) if type(node) is ir.Try):
        inside = [it for it in walk(attempt.blocks[0], closures=False) if isinstance(it, ir.Stmt)]
        own = {variable for node in inside for variable in declared_by(node)}
        found |= {node.variable for node in inside if type(node) is ir.Assign} - own
    return found


class _Target:
    """A loop or a block, and the labels that its jumps have needed."""

    __slots__ = ("done", "next", "statement")

    def __init__(self, statement: ir.Labelled) -> None:
        self.statement = statement
        self.done = self.next = ""


class Statements:
    __slots__ = ("_around", "_has_try", "_in_cells", "checked", "frame", "unit", "values")

    def __init__(
        self, frame: Frame, body: list[ir.Stmt], lower_closure: Callable[[ir.Closure], Value]
    ) -> None:
        self.frame = frame
        self.unit = frame.unit
        # After a `setjmp`, gcc may not see a loop as one.
        self._has_try = any(type(node) is ir.Try for node in walk(body, closures=False))
        self.values = Expressions(frame, lower_closure)
        # The statement before which the stack is checked.
        self.checked: ir.Stmt | None = None
        self._in_cells = _assigned_in_try(body)
        self._around: list[_Target] = []

    def lower(self, statements: list[ir.Stmt]) -> None:
        for statement in statements:
            self.frame.line = statement.line
            if statement is self.checked:
                self.frame.emit(f"mochi_check_stack({self.frame.site(statement.line)});")
            _LOWERINGS[type(statement)](self, statement)

    def needs_cell(self, variable: ir.Variable) -> bool:
        return (variable.captured and variable.reassigned) or variable in self._in_cells

    def start(self, variable: ir.Variable, value: Value) -> None:
        """Declares a local with its first value."""
        frame = self.frame
        is_view = variable.borrowed and value.form != OWNED and not value.holds
        is_owned = is_counted(variable.type) and not is_view
        value = frame.owned(value) if is_owned else value
        if self.needs_cell(variable):
            holder = cell(self.unit, variable.type)
            made = Value(f"{holder}_new({value.code})", ty.ANY).after(value)
            frame.bind(
                variable, frame.temporary(f"{holder} *", variable.name, made, True), holder, False
            )
        else:
            is_owned &= value.form != FREE or variable.reassigned
            name = frame.temporary(self.unit.spell(variable.type), variable.name, value, is_owned)
            frame.bind(variable, name, "", is_owned)
        frame.release(value)

    def _block(self, statements: list[ir.Stmt], first: Callable[[], object] = str) -> list[Node]:
        line = self.frame.line
        with self.frame.block() as lowered:
            first()
            self.lower(statements)
        self.frame.line = line
        return lowered

    def _declare(self, statement: ir.Declare) -> None:
        variable, given = statement.variable, statement.operands
        self.start(
            variable, self.values.lower(given[0]) if given else self.frame.zero(variable.type)
        )

    def _store(self, place: Value, value: Value, source: ir.Expr) -> None:
        code, kind = value.code, suffix(value.type)
        taken = f"mochi_take{kind}(&{place.code})"
        if not is_counted(place.type):
            self.frame.emit(f"{place.code} = {code};")
        elif _grows_in_place(source) and code.count(taken) == 1 and not value.writes & ORDER:
            code, in_memory = code.replace(taken, place.code), place.reads & WORLD and not kind
            self.frame.emit(
                f"mochi_update({place.code}, {code});" if in_memory else f"{place.code} = {code};"
            )
        else:
            self.frame.emit(f"mochi_assign{kind}(&{place.code}, {code});")
        self.frame.release(place, value)

    def _assign(self, statement: ir.Assign) -> None:
        variable, frame = statement.variable, self.frame
        binding = frame.bindings.get(variable)
        if binding and binding.holder and variable.captured and may_lead_to(None, [variable.type]):
            frame.emit(f"mochi_track({binding.code});")
        [source] = statement.operands
        self._store(self.values.variable(variable), self.values.owned(source), source)

    def _set_field(self, statement: ir.SetField) -> None:
        record, source = statement.operands
        if may_lead_to(record.type, [source.type]):
            holder = self.frame.stable(self.values.view(record))
            self.frame.emit(f"mochi_track({holder.code});")
            value = self.values.owned(source)
        else:
            holder, value = self.values.operands(statement.operands, [1])
        self._store(self.values.field(holder, statement.field), value, source)

    def _evaluate(self, statement: ir.Evaluate) -> None:
        value = self.values.lower(statement.operands[0])
        if value.form == OWNED:
            value = self.frame.spill(value, keeps=False)
        elif value.type is ty.UNIT and value.code:
            self.frame.emit(f"{value.code};")
        elif value.writes:
            self.frame.emit(f"(void){value.within(UNARY)};")
        self.frame.release(value)

    def _return(self, statement: ir.Return) -> None:
        given = "".join(f" {self.values.owned(each).code}" for each in statement.operands)
        self.frame.emit(f"return{given};")

    def _select(self, statement: ir.If, variable: ir.Variable) -> None:
        [test], blocks = statement.operands, statement.blocks
        if type(test) is ir.Logic and test.op == "&&" and not blocks[1]:
            inner = ir.If(test.operands[1], blocks[0], [], statement.line)
            self._if(ir.If(test.operands[0], [inner], [], statement.line))
            return
        self.frame.is_speculative = True
        self.lower([declaration for block in blocks for declaration in block[:-1]])
        sources = [block[-1].operands[0] if block else ir.Read(variable) for block in blocks]
        self.frame.line = statement.line
        codes = ", ".join(value.code for value in self.values.operands([test, *sources]))
        self.frame.is_speculative = False
        self.frame.emit(f"{self.values.variable(variable).code} = mochi_select({codes});")

    def _if(self, statement: ir.If) -> None:
        is_repeated = any(isinstance(each.statement, ir.LOOPS) for each in self._around)
        variable = selected_variable(statement) if is_repeated else None
        if variable and not leads_to_test(variable, statement.operands[0]):
            self._select(statement, variable)
            return
        head = self.frame.at(f"if ({self.values.view(statement.operands[0]).code})")
        then, otherwise = map(self._block, statement.blocks)
        lowered = Compound((head, [*then, *[Line("mochi_keep_branch();")] * bool(variable)]))
        only = otherwise[0] if len(otherwise) == 1 else None
        if isinstance(only, Compound) and only.clauses[0][0].text.startswith("if ("):
            only.clauses[0][0].text = f"else {only.clauses[0][0].text}"
            lowered.clauses += only.clauses
        elif otherwise:
            lowered.clauses.append((Line("else"), otherwise))
        self.frame.out.append(lowered)

    def _labelled(
        self, statement: ir.Labelled, head: str, first: Callable[[], object] = str
    ) -> None:
        target = _Target(statement)
        self._around.append(target)
        body = self._block(statement.blocks[0], first)
        self._around.pop()
        if target.next:
            # No jump may pass a declaration that has a clean-up.
            body = [Compound((Line(""), body)), Line(f"{target.next}:;")]
        self.frame.out.append(Compound((self.frame.at(head) if head else Line(""), body)))
        if target.done:
            self.frame.out.append(Line(f"{target.done}:;"))

    def _jump(self, statement: ir.Jump) -> None:
        target = next(it for it in self._around if it.statement.label is statement.label)
        loops = [it for it in self._around if type(it.statement) is not ir.Block]
        is_break = type(statement) is ir.Break
        if loops and loops[-1] is target:
            self.frame.emit("break;" if is_break else "continue;")
        elif is_break:
            target.done = target.done or self.frame.claim("done")
            self.frame.emit(f"goto {target.done};")
        else:
            target.next = target.next or self.frame.claim("next")
            self.frame.emit(f"goto {target.next};")

    def _while(self, statement: ir.While) -> None:
        frame = self.frame
        with frame.block() as ahead:
            test = self.values.view(statement.operands[0])

        def leave() -> None:
            frame.out += ahead
            frame.emit(f"if (!{test.within(UNARY)}) break;")

        if ahead:
            self._labelled(statement, "for (;;)", leave)
        else:
            self._labelled(
                statement, "for (;;)" if is_endless(statement) else f"while ({test.code})"
            )

    def _for_range(self, statement: ir.ForRange) -> None:
        frame, last = self.frame, statement.operands[1]
        low, high = self.values.operands(statement.operands)
        name = frame.claim(statement.variable.name)
        frame.bind(statement.variable, name, "", False)
        start, end = f"int64_t {name} = {low.code}", high.code
        if not (
            type(last) is ir.Constant or (type(last) is ir.Read and not last.variable.reassigned)
        ):
            end = frame.claim(f"{name} end")
            start += f", {end} = {high.code}"
        head = f"for ({start}; {name} < {end}; {name}++)"
        rounds = 0 if self._has_try else rounds_to_unroll(statement, low.code, high.code)
        self._labelled(statement, f"MOCHI_UNROLL({rounds}) {head}" if rounds else head)

    def _for_each(self, statement: ir.ForEach) -> None:
        frame, variable, [source] = self.frame, statement.variable, statement.operands
        at = frame.claim(f"{variable.name} at")
        if type(source) is ir.Intrinsic and source.op == "string.split":
            # Nothing else sees the list, so it is never made.
            held = [
                frame.spill(it, keeps=False) for it in self.values.operands(source.operands, [0, 1])
            ]
            piece = f"mochi_string_piece({held[0].code}, {held[1].code}, &{at})"
            head, item = f"for (size_t {at} = 0;;)", Value(piece, ty.STRING, OWNED, variable.name)
        else:
            held = [whole] = [frame.stable(self.values.view(source))]
            if source.type is ty.STRING:
                head = f"for (size_t {at} = 0; {at} < mochi_string_size({whole.code});)"
                item = Value(f"mochi_string_next({whole.code}, &{at})", ty.STRING)
            else:
                head = f"for (int64_t {at} = 0; {at} < {whole.code}->length; {at}++)"
                code = f"{container(self.unit, source.type)}_get({whole.code}, {at}, MOCHI_PROVED)"
                item = Value(code, variable.type, BORROWED)

        def first() -> None:
            self.start(variable, item)
            if item.form == OWNED:
                frame.emit(f"if (!{self.values.variable(variable).code}.bits) break;")

        self._labelled(statement, head, first)
        frame.release(*held)

    def _match(self, statement: ir.Match) -> None:
        frame = self.frame
        subject = frame.stable(self.values.view(statement.operands[0]))

        def bind(case: ir.Case) -> None:
            for field, variable in zip(case.variant.fields, case.bindings, strict=False):
                if variable is not None:
                    struct = self.unit.struct(case.variant)
                    code = f"(({struct.name} *){subject.code})->{struct.members[field.name]}"
                    self.start(variable, Value(code, field.type, BORROWED))

        lowered = Compound()
        for position, block in enumerate(statement.blocks):
            case = statement.cases[position] if position < len(statement.cases) else None
            head = Line("else" * bool(position))
            if case and position < len(statement.blocks) - 1:
                test = f"if ({subject.code}->tag == {self.unit.tag(case.variant)})"
                head = frame.at(f"{head.text} {test}".strip())
            opening = partial(bind, case) if case else lambda: None
            lowered.clauses.append((head, self._block(block, opening)))
        frame.out.append(lowered)
        frame.release(subject)

    def _try(self, statement: ir.Try) -> None:
        frame = self.frame
        head = frame.at(f"mochi_try({frame.claim('attempt')})")
        frame.depth += 1
        body = self._block(statement.blocks[0])
        frame.depth -= 1
        caught = Value("mochi_catch()", ty.INT)
        handler = self._block(statement.blocks[1], lambda: self.start(statement.variable, caught))
        frame.out.append(Compound((Line(""), [Compound((head, body), (Line("else"), handler))])))


def _grows_in_place(value: ir.Expr) -> bool:
    """Whether it is sure to take a value out of its place, and hand that to the runtime."""
    while type(value) is ir.Intrinsic and INTRINSICS[value.op].reuses == 0:
        value = value.operands[0]
    return type(value) is ir.Move


_LOWERINGS: dict[type, Callable[..., None]] = {
    ir.Declare: Statements._declare,
    ir.Assign: Statements._assign,
    ir.SetField: Statements._set_field,
    ir.Evaluate: Statements._evaluate,
    ir.Return: Statements._return,
    ir.If: Statements._if,
    ir.Block: lambda self, statement: self._labelled(statement, ""),
    ir.While: Statements._while,
    ir.ForRange: Statements._for_range,
    ir.ForEach: Statements._for_each,
    ir.Break: Statements._jump,
    ir.Continue: Statements._jump,
    ir.Try: Statements._try,
    ir.Match: Statements._match,
}
