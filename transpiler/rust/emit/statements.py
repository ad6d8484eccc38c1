"""Lowers the body of a function or of a closure."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.program import Function
from transpiler.ir.walk import completes, is_endless, walk
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.assignment import is_plainly_assigned
from transpiler.rust.emit.constants import empty_value
from transpiler.rust.emit.control import Attempt, Control, Target
from transpiler.rust.emit.expressions import Expressions
from transpiler.rust.emit.intrinsics import lower_panic
from transpiler.rust.emit.modules import argument_tuple
from transpiler.rust.emit.places import write
from transpiler.rust.emit.scope import (
    PLACE,
    REFERENCE,
    VALUE,
    Binding,
    Scope,
    is_reference,
)

_CONSTRUCTORS = {"Captured": "Captured::holding", "Slot": "Slot::new"}


class Body:
    __slots__ = (
        "checked",
        "control",
        "function",
        "has_try",
        "module",
        "out",
        "rest",
        "scope",
        "values",
    )

    def __init__(self, scope: Scope, function: Function) -> None:
        self.scope = scope
        self.module = scope.module
        self.function = function
        self.values = Expressions(scope, self._closure)
        self.control = Control()
        self.has_try = any(type(node) is ir.Try for node in walk(function.body, closures=False))
        # The Rust statements of the current block, and its IR from the current statement on.
        self.out: list[rust.Node] = []
        self.rest: tuple[list[ir.Stmt], int] = [], 0
        # The statement before which the stack is checked.
        self.checked: ir.Stmt | None = None

    def lower(self, checks_stack: bool) -> tuple[list[str], rust.Block]:
        """The pattern of each parameter, and the body."""
        patterns = [
            self._pattern(parameter, REFERENCE if is_reference(parameter) else VALUE)
            for parameter in self.function.params
        ]
        body = self.function.body
        # As late as it can be, so that a base case pays nothing.
        self.checked = next((each for each in body if checks_stack and _calls([each])), None)
        self._statements(body)
        last = self.out[-1] if self.out else None
        if type(last) is rust.Jump and last.keyword == "return":
            return patterns, rust.Block(self.out[:-1], last.value)
        return patterns, rust.Block(self.out)

    def _pattern(self, variable: ir.Variable, kind: int = VALUE) -> str:
        """Binds a variable that Rust gives its first value, at the start of the current block."""
        holder = self.scope.holder(variable)
        if not holder:
            name = self.scope.bind(variable, kind).name
            return f"mut {name}" if variable.reassigned else name
        name = self.scope.bind(variable, PLACE).name
        self.out.append(rust.Let(name, "", rust.Call(_CONSTRUCTORS[holder], rust.Atom(name))))
        return name

    def _statements(self, statements: list[ir.Stmt]) -> None:
        crate, loans = self.module.crate, self.scope.loans
        for position, statement in enumerate(statements):
            self.rest = statements, position + 1
            if statement is self.checked:
                check = "rt::check_stack_in_test" if crate.with_tests else "rt::check_stack"
                self.out.append(rust.Call(check, self.scope.site(statement.line)))
            for move in crate.loans.starting.get(statement, ()):
                loans[move] = self.scope.names.claim("loan")
                self.out.append(rust.Let(loans[move], "", rust.Call("rt::Loan::new")))
            lowered = _LOWERINGS[type(statement)](self, statement)
            self.out.append(lowered)
            for move in crate.loans.ending.get(statement, ()):
                self.out.append(rust.MethodCall(rust.Atom(loans[move]), "end"))

    def _block(
        self, statements: list[ir.Stmt], bind: Callable[[], str] = str
    ) -> tuple[str, rust.Block]:
        """`bind` runs first inside the block, and gives the pattern that leads into it."""
        outer, self.out = self.out, []
        mark = self.scope.names.mark()
        pattern = bind()
        self._statements(statements)
        self.scope.names.release(mark)
        block, self.out = rust.Block(self.out), outer
        return pattern, block

    def _declare(self, statement: ir.Declare) -> rust.Node:
        variable = statement.variable
        if not statement.operands:
            return self._declare_unassigned(variable)
        source = statement.operands[0]
        # The closure of a `try` borrows all that it assigns, for longer than the IR reckons.
        if is_reference(variable) and not self.has_try and self.values.is_lasting(source):
            return self._let(variable, self.values.borrowed(source), REFERENCE)
        return self._let(variable, self.values.owned(source))

    def _declare_unassigned(self, variable: ir.Variable) -> rust.Node:
        statements, position = self.rest
        rest = (statements[index] for index in range(position, len(statements)))
        is_bare = not (variable.captured or self.scope.holder(variable))
        if is_bare and is_plainly_assigned(variable, rest):
            return self._let(variable, None)
        empty = empty_value(variable.type)
        return self._let(variable, rust.Atom(empty or "None"), starts_absent=empty is None)

    def _let(
        self,
        variable: ir.Variable,
        value: rust.Expr | None,
        kind: int = VALUE,
        starts_absent: bool = False,
    ) -> rust.Let:
        spelling = self.module.spell(variable.type)
        if starts_absent:
            spelling = f"Option<{spelling}>"
        if holder := self.scope.holder(variable):
            assert value is not None
            name = self.scope.bind(variable, PLACE, starts_absent).name
            return rust.Let(name, f"{holder}<{spelling}>", rust.Call(_CONSTRUCTORS[holder], value))
        name = self.scope.bind(variable, kind, starts_absent).name
        pattern = f"mut {name}" if variable.reassigned else name
        return rust.Let(pattern, f"&{spelling}" if kind == REFERENCE else spelling, value)

    def _assign(self, statement: ir.Assign) -> rust.Node:
        binding = self.scope.find(statement.variable)
        value = self.values.owned(statement.operands[0])
        if binding.starts_absent:
            value = rust.Call("Some", value)
        if binding.kind == PLACE:
            return write(rust.Atom(binding.name), value, statement.variable.type)
        return rust.Binary(rust.Atom(binding.name), "=", value)

    def _set_field(self, statement: ir.SetField) -> rust.Node:
        record, value = statement.operands
        field = self.values.field(record, statement.field)
        return write(field, self.values.owned(value), value.type)

    def _evaluate(self, statement: ir.Evaluate) -> rust.Node:
        value = statement.operands[0]
        if type(value) is ir.Intrinsic and value.op == "panic":
            return lower_panic(self.values, value, is_statement=True)
        lowered = self.values.owned(value, inferred=False)
        if value.type is types.UNIT or type(value) is ir.Call:
            return lowered
        return rust.Let("_", "", lowered)

    def _return(self, statement: ir.Return) -> rust.Node:
        result = statement.operands[0] if statement.operands else None
        if type(result) is ir.Closure and not self.has_try and not self.scope.loans:
            return self.control.leave(self._closure(result, is_last=True))
        value = self.values.owned(result) if result else None
        return self.control.leave(value)

    def _if(self, statement: ir.If) -> rust.Node:
        condition = self.values.owned(statement.operands[0])
        then, otherwise = (self._block(block)[1] for block in statement.blocks)
        return rust.If(condition, then, otherwise if otherwise.statements else None)

    def _loop(
        self, statement: ir.Labelled, head: rust.Expr | None, bind: Callable[[], str] = str
    ) -> rust.Loop:
        target = Target(statement)
        self.control.around.append(target)
        pattern, body = self._block(statement.blocks[0], bind)
        self.control.around.pop()
        return rust.Loop(pattern, head, body, target.name)

    def _labelled_block(self, statement: ir.Block) -> rust.Node:
        lowered = self._loop(statement, None)
        return rust.Block(lowered.body.statements, label=lowered.label)

    def _while(self, statement: ir.While) -> rust.Node:
        condition = None if is_endless(statement) else self.values.owned(statement.operands[0])
        return self._loop(statement, condition)

    def _for_range(self, statement: ir.ForRange) -> rust.Node:
        low, high = statement.operands
        start = self.values.owned(low, inferred=type(low) is ir.Constant is not type(high))
        end = self.values.owned(high, inferred=type(high) is ir.Constant)
        head = rust.Binary(start, "..", end)
        return self._loop(statement, head, lambda: self._pattern(statement.variable))

    def _for_each(self, statement: ir.ForEach) -> rust.Node:
        source = statement.operands[0]
        if source.type is types.STRING:
            head: rust.Expr = rust.MethodCall(self.values.receiver(source), "code_points")
        elif type(source) is ir.Intrinsic and source.op == "string.split":
            text, separator = source.operands
            head = rust.MethodCall(
                self.values.receiver(text), "pieces", self.values.borrowed(separator)
            )
        elif self.values.is_lasting(source):
            head = self.values.borrowed(source)
        else:
            head = self.values.owned(source, inferred=False)
        return self._loop(statement, head, lambda: self._pattern(statement.variable))

    def _match(self, statement: ir.Match) -> rust.Node:
        source = statement.operands[0]
        if type(source) is ir.Move:
            # Out of its variable, which a case may assign.
            name = self.scope.names.claim("subject")
            self.out.append(rust.Let(name, "", self.values.owned(source)))
            subject: rust.Expr = rust.Unary("&", rust.Atom(name))
        else:
            subject = self.values.borrowed(source)
        arms: list[tuple[str, rust.Expr]] = [
            self._block(block, lambda case=case: self._case(case))  # type: ignore[misc]
            for case, block in zip(statement.cases, statement.blocks, strict=False)
        ]
        if len(statement.blocks) > len(statement.cases):
            arms.append(self._block(statement.blocks[-1], lambda: "_"))
        return rust.Match(subject, arms)

    def _case(self, case: ir.Case) -> str:
        union, label = case.variant.union, case.variant.name
        enum = self.module.crate.layouts.enums[union.key]
        path = f"{self.module.spell(union)}::{enum.variant_names[label]}"
        payload = enum.payloads.get(label)
        if payload is None:
            return path
        if not any(case.bindings):
            return f"{path}(_)"
        name = self.scope.names.claim(label.lower())
        for field, variable in zip(payload.fields, case.bindings, strict=True):
            if variable is not None:
                self._bind_field(
                    variable, rust.Field(rust.Atom(name), payload.field_names[field.name])
                )
        return f"{path}({name})"

    def _bind_field(self, variable: ir.Variable, field: rust.Expr) -> None:
        if is_reference(variable):
            self.out.append(self._let(variable, rust.Unary("&", field), REFERENCE))
        elif variable.type in types.PRIMITIVES:
            self.out.append(self._let(variable, field))
        else:
            self.out.append(self._let(variable, rust.MethodCall(field, "clone")))

    def _try(self, statement: ir.Try) -> rust.Node:
        attempt = Attempt()
        self.control.around.append(attempt)
        self.scope.depth += 1
        _, body = self._block(statement.blocks[0])
        self.scope.depth -= 1
        self.control.around.pop()

        arms: list[tuple[str, rust.Expr]] = []
        if attempt.returns:
            name = self.scope.names.claim("result")
            value = None if self.function.result is types.UNIT else rust.Atom(name)
            arms.append((f"Ok(rt::Flow::Return({name}))", self.control.leave(value)))
        for number, jump in enumerate(attempt.jumps, 1):
            arms.append((f"Ok(rt::Flow::Jump({number}))", self.control.jump(jump)))
        can_end = completes(statement.blocks[0])
        result = f"rt::Flow<{self.module.spell(self.function.result)}>" if arms else ""
        if arms and can_end:
            body.value = rust.Atom("rt::Flow::Next")
        arms.append(("Ok(_)", rust.Block([]) if can_end else rust.Call("unreachable!")))
        arms.append(
            self._block(statement.blocks[1], lambda: f"Err({self._pattern(statement.variable)})")
        )
        return rust.Match(rust.Call("rt::catch", rust.Closure("", body, result)), arms)

    def _closure(self, closure: ir.Closure, is_last: bool = False) -> rust.Expr:
        """The last thing that a function makes takes over the variables that it captures."""
        function, scope = closure.function, self.scope
        itself = function.itself if function.itself in closure.captures else None
        shared: list[rust.Node] = []
        # Those that could lead back to the closure are held where the collector can see them.
        cyclic = self.module.crate.survey.cyclic
        traced: list[str] = []
        for variable in closure.captures:
            binding = scope.bindings[variable]
            is_counted = binding.kind == PLACE or variable.type not in types.PRIMITIVES
            if variable is itself or not is_counted:
                continue
            if cyclic.get(variable.type.key, -1) == cyclic.get(closure.type.key):
                traced.append(binding.name)
            elif not is_last or binding.kind == REFERENCE or binding.depth != scope.depth:
                shared.append(_cloned(binding.name))
        mark = scope.names.mark()
        scope.depth += 1
        if itself:
            outer = scope.bindings[itself]
            scope.bindings[itself] = Binding(outer.name, VALUE, scope.depth)
        patterns, body = Body(scope, function).lower(checks_stack=True)
        if itself:
            scope.bindings[itself] = outer
        scope.depth -= 1
        scope.names.release(mark)

        arguments = argument_tuple(patterns, "rt::More({}, {})")
        if function.params:
            parameters = [self.module.spell(each.type) for each in function.params]
            arguments += ": " + argument_tuple(parameters, "rt::More<{}, {}>")
        result = self.module.spell(function.result)
        if not traced and not itself:
            value = rust.Call("Fun::new", rust.Closure(arguments, body, result, moves=True))
        else:
            own = [outer.name] if itself else []
            body.statements[:0] = map(_cloned, own + traced)
            head = f"{own[0]}: &{self.module.spell(closure.type)}" if own else "_"
            pattern, held = "()", "()"
            for name in traced:
                pattern, held = f"({name}, {pattern})", f"({name}.clone(), {held})"
            lowered = rust.Closure(f"{head}, {pattern}, {arguments}", body, result, moves=True)
            value = rust.Call("Fun::holding", rust.Atom(held), lowered)
        return rust.Block(shared, value) if shared else value


def _cloned(name: str) -> rust.Node:
    return rust.Let(name, "", rust.MethodCall(rust.Atom(name), "clone"))


def _calls(statements: list[ir.Stmt]) -> bool:
    return any(
        isinstance(node, (ir.Call, ir.CallValue))
        or (type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & CALLS)
        for node in walk(statements, closures=False)
    )


_LOWERINGS: dict[type, Callable[..., rust.Node]] = {
    ir.Declare: Body._declare,
    ir.Assign: Body._assign,
    ir.SetField: Body._set_field,
    ir.Evaluate: Body._evaluate,
    ir.Return: Body._return,
    ir.If: Body._if,
    ir.Block: Body._labelled_block,
    ir.While: Body._while,
    ir.ForRange: Body._for_range,
    ir.ForEach: Body._for_each,
    ir.Break: lambda body, statement: body.control.jump(statement),
    ir.Continue: lambda body, statement: body.control.jump(statement),
    ir.Try: Body._try,
    ir.Match: Body._match,
}
