"""Gives the parts of a function the variables that they use.

One that a part only reads becomes its parameter. Any other that is used on both sides of a call is
stored where both can reach it: in a global, if it belongs to the top level, and otherwise in a
frame, which is a list that the variable's block makes for the variables of one type.
"""

from __future__ import annotations

from transpiler.analysis.measure import MAX_PARAMETERS
from transpiler.analysis.variables import declared_by, mark_locals
from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.program import Function
from transpiler.ir.types import INT, UNIT, Type
from transpiler.passes.build import ZEROS, mutable
from transpiler.passes.split.outline import Outliner


def connect_parts(function: Function, outliner: Outliner) -> None:
    survey = _Survey(outliner.parts)
    survey.enter(function, _Scope(function.body, once=function in outliner.library.top_level))
    rewriter = _Rewriter(outliner.parts)
    for variable, home in survey.homes.items():
        if variable not in survey.stored:
            continue
        scope = home.scope
        if scope.once or (scope.top and not variable.captured):
            name = outliner.names.fresh(variable.name)
            shared = rewriter.globals[variable] = ir.Variable(name, variable.type, function.library)
            shared.reassigned = variable.reassigned or not scope.once
            outliner.library.globals.append(shared)
        else:
            rewriter.slots[variable] = scope.add_slot(variable.type)
        variable.captured = variable.reassigned = False
        if home.bound:
            scope.bound.append(variable)
    rewriter.scopes = {id(home.scope.block): home.scope for home in survey.homes.values()}
    rewriter.block(function.body, function.line)
    for changed in (function, *survey.parts):
        mark_locals(changed)


class _Scope:
    """A block as it was before parts were taken out of it."""

    __slots__ = ("block", "bound", "frames", "once", "top")

    def __init__(self, block: list[ir.Stmt], once: bool, top: bool = False) -> None:
        self.block = block
        # Whether it runs once in a program, and whether it is never running twice at a time.
        self.once = once
        self.top = top or once
        # By the type of their slots, each frame and its length.
        self.frames: dict[Type, tuple[ir.Variable, int]] = {}
        # The stored variables that get their values on the way into the block.
        self.bound: list[ir.Variable] = []

    def add_slot(self, held: Type) -> tuple[ir.Variable, int]:
        slot = _blank(held).type
        frame, length = self.frames.get(slot) or (ir.Variable("frame", types.list_of(slot)), 0)
        self.frames[slot] = frame, length + 1
        return frame, length


def _blank(held: Type) -> ir.Expr:
    """What a slot starts with. One for a type that has no simple value is optional."""
    if held in ZEROS:
        return ir.Constant(ZEROS[held], held)
    if isinstance(held, (types.ListType, types.SetType)):
        return ir.New(held, [])
    return ir.Constant(None, types.optional_of(held))


class _Home:
    __slots__ = ("bound", "function", "scope")

    def __init__(self, function: Function, scope: _Scope, bound: bool) -> None:
        self.function = function
        self.scope = scope
        self.bound = bound


class _Survey:
    """Finds the variables that have to be stored."""

    __slots__ = ("_all_parts", "_open", "_unset", "homes", "parts", "stored")

    def __init__(self, all_parts: set[Function]) -> None:
        self._all_parts = all_parts
        # The parts and closures that enclose this point, with the outer variables that each needs.
        self._open: dict[Function, set[ir.Variable]] = {}
        self._unset: set[ir.Variable] = set()
        self.homes: dict[ir.Variable, _Home] = {}
        self.parts: list[Function] = []
        self.stored: set[ir.Variable] = set()

    def enter(self, function: Function, scope: _Scope) -> None:
        self._open[function] = set()
        self._block(function.body, function.params, function, scope)
        del self._open[function]

    def _block(
        self, block: list[ir.Stmt], bound: list[ir.Variable], function: Function, scope: _Scope
    ) -> None:
        for variable in bound:
            self.homes[variable] = _Home(function, scope, bound=True)
        for node in block:
            for operand in node.operands:
                self._expression(operand, scope)
            if type(node) is ir.Declare:
                self.homes[node.variable] = _Home(function, scope, bound=False)
                if not node.operands:
                    self._unset.add(node.variable)
            elif type(node) is ir.Assign:
                self._use(node.variable, assigns=True)
            repeats = isinstance(node, ir.LOOPS)
            for index, inner in enumerate(node.blocks):
                inner_scope = _Scope(inner, scope.once and not repeats, scope.top)
                self._block(inner, _bound_in(node, index), function, inner_scope)

    def _expression(self, root: ir.Expr, scope: _Scope) -> None:
        nodes = [root]
        for node in nodes:
            nodes += node.operands
            if type(node) is ir.Read:
                self._use(node.variable, assigns=False)
            elif type(node) is ir.Closure:
                self.enter(node.function, _Scope(node.function.body, once=False))
            elif type(node) is ir.Call and node.function in self._all_parts:
                self.parts.append(node.function)
                self.enter(node.function, scope)

    def _use(self, variable: ir.Variable, assigns: bool) -> None:
        if variable.library is not None or variable in self.stored:
            return
        home = self.homes[variable].function
        changes = assigns or variable in self._unset or (variable.captured and variable.reassigned)
        for function, needs in reversed(self._open.items()):
            if function is home:
                return
            if changes and function in self._all_parts:
                break
            if variable not in needs and len(needs) >= MAX_PARAMETERS:
                break
            needs.add(variable)
        self.stored.add(variable)


def _bound_in(node: ir.Stmt, index: int) -> list[ir.Variable]:
    if type(node) is ir.Match:
        return [b for case in node.cases[index : index + 1] for b in case.bindings if b]
    return declared_by(node) if index == len(node.blocks) - 1 else []


class _Rewriter:
    __slots__ = ("_declared", "_line", "_params", "_parts", "globals", "scopes", "slots")

    def __init__(self, parts: set[Function]) -> None:
        self._parts = parts
        self.globals: dict[ir.Variable, ir.Variable] = {}
        self.slots: dict[ir.Variable, tuple[ir.Variable, int]] = {}
        self.scopes: dict[int, _Scope] = {}
        self._line = 0
        # Inside a part: its own variables, and the parameter that stands for each of the others.
        self._declared: set[ir.Variable] = set()
        self._params: dict[ir.Variable, ir.Variable] | None = None

    def block(self, block: list[ir.Stmt], line: int) -> None:
        out: list[ir.Stmt] = []
        if scope := self.scopes.get(id(block)):
            for slot, (frame, length) in scope.frames.items():
                out += _make_frame(frame, slot, length, line)
                self._declared.add(frame)
            out += [self._store(variable, ir.Read(variable), line) for variable in scope.bound]
        for node in block:
            self._line = node.line
            self._operands(node)
            self._declared.update(declared_by(node))
            for inner in node.blocks:
                self.block(inner, node.line)
            named = node.variable if isinstance(node, (ir.Declare, ir.Assign)) else None
            if named and (named in self.globals or named in self.slots):
                out += [self._store(named, value, node.line) for value in node.operands]
            else:
                out.append(node)
        block[:] = out

    def _operands(self, node: ir.Stmt | ir.Expr) -> None:
        for index, operand in enumerate(node.operands):
            if type(operand) is ir.Read:
                node.operands[index] = self._load(operand.variable)
            elif type(operand) is ir.Closure:
                self._declared.update(operand.function.params)
                self.block(operand.function.body, operand.function.line)
            elif type(operand) is ir.Call and operand.function in self._parts:
                self._call(operand)
            else:
                self._operands(operand)

    def _call(self, call: ir.Call) -> None:
        outer = self._declared, self._params
        params: dict[ir.Variable, ir.Variable] = {}
        self._declared, self._params = set(), params
        self.block(call.function.body, call.line)
        self._declared, self._params = outer
        call.function.params = list(params.values())
        call.operands = [self._read(variable) for variable in params]

    def _read(self, variable: ir.Variable) -> ir.Read:
        if self._params is None or variable.library is not None or variable in self._declared:
            return ir.Read(variable)
        return ir.Read(self._params.setdefault(variable, ir.Variable(variable.name, variable.type)))

    def _load(self, variable: ir.Variable) -> ir.Expr:
        if variable not in self.slots:
            return self._read(self.globals.get(variable, variable))
        frame, index = self.slots[variable]
        slot = frame.type.parts[0]
        value = ir.Intrinsic(
            "list.get", [self._read(frame), ir.Constant(index, INT)], slot, self._line
        )
        if slot is variable.type:
            return value
        return ir.Intrinsic("optional.unwrap", [value], variable.type, self._line)

    def _store(self, variable: ir.Variable, value: ir.Expr, line: int) -> ir.Stmt:
        if variable in self.globals:
            return ir.Assign(self.globals[variable], value, line)
        frame, index = self.slots[variable]
        if frame.type.parts[0] is not value.type:
            value = ir.Intrinsic("optional.wrap", [value], frame.type.parts[0], line)
        operands = [self._read(frame), ir.Constant(index, INT), value]
        return ir.Evaluate(ir.Intrinsic("list.set", operands, UNIT, line), line)


def _make_frame(frame: ir.Variable, slot: Type, length: int, line: int) -> list[ir.Stmt]:
    slots = mutable("slots", frame.type)
    longer = ir.Intrinsic("list.append", [ir.Read(slots), _blank(slot)], frame.type, line)
    low, high = ir.Constant(0, INT), ir.Constant(length, INT)
    fill: list[ir.Stmt] = [ir.Assign(slots, longer, line)]
    return [
        ir.Declare(slots, ir.New(frame.type, []), line),
        ir.ForRange(ir.Label(), ir.Variable("slot", INT), low, high, fill, line),
        ir.Declare(frame, ir.Read(slots), line),
    ]
