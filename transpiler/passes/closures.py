"""Removes the closures that are only ever called by name.

An anonymous one with a single call, as the argument of `map` or `filter` is, takes that call's
place. Any other becomes a function of the library, with a parameter for each variable that it
captured. It then needs no allocation, can borrow its arguments, and makes no cycle by recursing.
"""

from __future__ import annotations

from transpiler.analysis.variables import mark_locals
from transpiler.ir import nodes as ir
from transpiler.ir.program import ANONYMOUS, Function, Library
from transpiler.ir.types import UNIT, Field, RecordType, anonymous_record
from transpiler.ir.walk import walk
from transpiler.passes.build import Names, mutable

_MAX_PARAMETERS = 16


def remove_closures(library: Library, owners: list[Function]) -> None:
    """`owners` are the functions that have closures in them."""
    names = Names(library)
    for owner in owners:
        plan = _Plan(owner)
        if not (plan.inlined or plan.lifted):
            continue
        _Rewriter(plan).block(owner.body)
        for variable, function in plan.lifted.items():
            function.name = names.fresh(variable.name)
            function.library, function.template = owner.library, owner.template
            function.itself = None
            library.functions.append(function)
        for variable in plan.captured:
            variable.captured = False
        for function in (owner, *plan.lifted.values()):
            mark_locals(function)


class _Plan:
    __slots__ = ("captured", "cells", "inlined", "lifted", "needs")

    def __init__(self, owner: Function) -> None:
        # Both are by the variable that holds the closure.
        self.inlined: dict[ir.Variable, Function] = {}
        self.lifted: dict[ir.Variable, Function] = {}
        self.needs: dict[ir.Variable, list[ir.Variable]] = {}
        self.captured: set[ir.Variable] = set()
        # A variable that a lifted function shares, and that changes, becomes a record's field.
        self.cells: dict[ir.Variable, ir.Variable] = {}

        held: dict[ir.Variable, ir.Closure] = {}
        initialised: set[ir.Variable] = set()
        calls: dict[ir.Variable, int] = {}
        uses: dict[ir.Variable, int] = {}
        for node in walk(owner.body):
            if type(node) is ir.Read or type(node) is ir.Assign:
                uses[node.variable] = uses.get(node.variable, 0) + 1
            elif type(node) is ir.CallValue and type(callee := node.operands[0]) is ir.Read:
                calls[callee.variable] = calls.get(callee.variable, 0) + 1
            elif type(node) is ir.Declare and node.operands:
                initialised.add(node.variable)
                if type(node.operands[0]) is ir.Closure:
                    held[node.variable] = node.operands[0]
            elif type(node) is ir.Closure:
                self.captured.update(node.captures)
                if node.function.itself:
                    held[node.function.itself] = node
                    uses[node.function.itself] -= 1
                    initialised.discard(node.function.itself)
        for variable, closure in held.items():
            if uses.get(variable, 0) == calls.get(variable, 0):
                self._add(variable, closure, calls.get(variable, 0), initialised)

    def _add(
        self, variable: ir.Variable, closure: ir.Closure, calls: int, initialised: set[ir.Variable]
    ) -> None:
        needs = {
            need: None
            for captured in closure.captures
            if captured is not variable
            for need in self.needs.get(captured, [captured])
        }
        function = closure.function
        changing = [need for need in needs if need.reassigned]
        if calls == 1 and function.name == ANONYMOUS:
            self.inlined[variable] = function
        elif len(needs) + len(function.params) > _MAX_PARAMETERS:
            return
        elif initialised.issuperset(changing):
            self.lifted[variable] = function
            for need in changing:
                cell = ir.Variable(need.name, anonymous_record({"value": need.type}))
                self.cells.setdefault(need, cell)
        else:
            return
        self.needs[variable] = list(needs)


class _Rewriter:
    __slots__ = ("_params", "_plan")

    def __init__(self, plan: _Plan) -> None:
        self._plan = plan
        # Inside a lifted function, the parameter that stands for each variable that it needs.
        self._params: dict[ir.Variable, ir.Variable] = {}

    def block(self, block: list[ir.Stmt]) -> None:
        block[:] = [new for node in block if (new := self._statement(node))]

    def _statement(self, node: ir.Stmt) -> ir.Stmt | None:
        plan = self._plan
        named = node.variable if isinstance(node, (ir.Declare, ir.Assign)) else None
        if named and named in plan.needs:
            value = node.operands[0]
            if type(value) is ir.Closure and value.function is plan.lifted.get(named):
                self._lift(value.function, plan.needs[named])
            return None
        self._operands(node)
        for block in node.blocks:
            self.block(block)
        if not named or named not in plan.cells:
            return node
        cell = self._read(named)
        if type(node) is ir.Declare:
            return ir.Declare(cell.variable, ir.New(cell.type, node.operands), node.line)
        return ir.SetField(cell, _content(cell), node.operands[0], node.line)

    def _lift(self, function: Function, needs: list[ir.Variable]) -> None:
        outer = self._params
        self._params = {need: ir.Variable(need.name, self._read(need).type) for need in needs}
        function.params = [*function.params, *self._params.values()]
        self.block(function.body)
        self._params = outer

    def _read(self, variable: ir.Variable) -> ir.Read:
        return ir.Read(self._params.get(variable) or self._plan.cells.get(variable, variable))

    def _operands(self, node: ir.Stmt | ir.Expr) -> None:
        node.operands = [self._expression(operand) for operand in node.operands]

    def _expression(self, node: ir.Expr) -> ir.Expr:
        if type(node) is ir.Read:
            read = self._read(node.variable)
            return ir.GetField(read, _content(read)) if node.variable in self._plan.cells else read
        if type(node) is ir.Closure:
            self.block(node.function.body)
        elif type(node) is ir.Sequence:
            self.block(node.statements)
        elif type(node) is ir.CallValue:
            callee = node.operands[0]
            if type(callee) is ir.Read and callee.variable in self._plan.needs:
                return self._call(callee.variable, node)
        self._operands(node)
        return node

    def _call(self, callee: ir.Variable, node: ir.CallValue) -> ir.Expr:
        arguments = [self._expression(argument) for argument in node.operands[1:]]
        if function := self._plan.inlined.get(callee):
            self.block(function.body)
            return _inline(function, arguments, node.line)
        arguments += map(self._read, self._plan.needs[callee])
        return ir.Call(self._plan.lifted[callee], arguments, node.line)


def _content(cell: ir.Read) -> Field:
    assert isinstance(cell.type, RecordType)
    return cell.type.fields[0]


def _inline(function: Function, arguments: list[ir.Expr], line: int) -> ir.Expr:
    pairs = zip(function.params, arguments, strict=True)
    start: list[ir.Stmt] = [ir.Declare(param, argument, line) for param, argument in pairs]
    body = function.body
    nodes = list(walk(body, closures=False))
    returns = [node for node in nodes if type(node) is ir.Return]
    if function.result is not UNIT and returns and returns == body[-1:]:
        return ir.Sequence(start + body[:-1], body[-1].operands[0])

    label, result = ir.Label(), mutable("result", function.result)

    def leaving(node: ir.Stmt) -> list[ir.Stmt]:
        if type(node) is not ir.Return:
            return [node]
        assignments = (ir.Assign(result, value, node.line) for value in node.operands)
        return [*assignments, ir.Break(label, node.line)]

    blocks = [body, *(node.statements for node in nodes if type(node) is ir.Sequence)]
    blocks += [block for node in nodes if isinstance(node, ir.Stmt) for block in node.blocks]
    for block in blocks:
        block[:] = [new for node in block for new in leaving(node)]
    whole = ir.Block(label, body, line)
    if function.result is UNIT:
        return ir.Sequence([*start, whole], ir.Constant(None, UNIT))
    return ir.Sequence([*start, ir.Declare(result, None, line), whole], ir.Read(result))
