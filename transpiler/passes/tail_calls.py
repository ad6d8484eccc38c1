"""Turns a function's calls to itself in tail position into jumps to its start."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, UNIT
from transpiler.ir.walk import walk
from transpiler.passes.build import endless, mutable, spill


def return_early(statements: list[ir.Stmt]) -> None:
    """`if c { x = a } else { x = b }; return x` becomes `if c { return a } else { return b }`.

    That is how a `match` or an `if` in a `return` arrives, and it hides the tail calls in it.
    """
    for index, node in enumerate(statements):
        if index and type(node) is ir.Return and node.operands:
            value = node.operands[0]
            if type(value) is ir.Read and is_local(value.variable) and statements[index - 1].blocks:
                _return_assigned(statements[index - 1], value.variable, set(), True)
        for block in node.blocks:
            return_early(block)


def _return_assigned(node: ir.Stmt, result: ir.Variable, exits: set[ir.Label], last: bool) -> None:
    """`return result` comes straight after a break to one of `exits`, and after a `last` node."""
    if last and isinstance(node, ir.Labelled):
        exits.add(node.label)
        last = type(node) is ir.Block
    for block in node.blocks:
        ends = last
        for index in reversed(range(len(block))):
            inner = block[index]
            if ends and type(inner) is ir.Assign and inner.variable is result:
                block[index] = ir.Return(inner.operands[0], inner.line)
            elif inner.blocks and (ends or exits):
                _return_assigned(inner, result, exits, ends)
            ends = type(inner) is ir.Break and inner.label in exits


def loop_tail_calls(function: Function) -> None:
    looper = _Looper(function)
    looper.block(function.body, function.result is UNIT)
    if not looper.jumps:
        return
    if function.result is UNIT:
        function.body.append(ir.Return(None, function.line))
    first: list[ir.Stmt] = []
    for index, target in sorted(looper.targets.items()):
        target.reassigned = True
        if target is not function.params[index]:
            first.append(ir.Declare(function.params[index], ir.Read(target), function.line))
            function.params[index] = target
    function.body = [endless(looper.start, first + function.body, function.line)]


class _Looper:
    __slots__ = ("_exits", "_function", "jumps", "start", "targets")

    def __init__(self, function: Function) -> None:
        self._function = function
        # The labels after which a function without a result ends.
        self._exits: set[ir.Label] = set()
        self.start = ir.Label()
        self.jumps = False
        # By position, the variable that takes the next round's argument.
        self.targets: dict[int, ir.Variable] = {}

    def block(self, statements: list[ir.Stmt], ends: bool) -> None:
        """`ends` says that the function returns, with no result, when the statements complete."""
        for index in reversed(range(len(statements))):
            node = statements[index]
            if node.blocks:
                if ends and isinstance(node, ir.Labelled):
                    self._exits.add(node.label)
                    ends = type(node) is ir.Block
                # A call inside `try` has a handler to come back to.
                for block in node.blocks[1:] if type(node) is ir.Try else node.blocks:
                    self.block(block, ends)
            last = type(node) is ir.Return or (ends and type(node) is ir.Evaluate)
            if last and node.operands and self._ends_in_call(node.operands[0]):
                statements[index : index + 1] = self._give(node.operands[0], node.line)
            leaves = type(node) is ir.Break and node.label in self._exits
            ends = leaves or (type(node) is ir.Return and not node.operands)

    def _ends_in_call(self, value: ir.Expr) -> bool:
        if type(value) is ir.Conditional or type(value) is ir.Logic:
            return any(self._ends_in_call(branch) for branch in value.operands[1:])
        if type(value) is ir.CallValue and type(callee := value.operands[0]) is ir.Read:
            return callee.variable is self._function.itself
        return type(value) is ir.Call and value.function is self._function

    def _give(self, value: ir.Expr, line: int) -> list[ir.Stmt]:
        if not self._ends_in_call(value):
            return [ir.Return(value, line)]
        if type(value) is ir.Call or type(value) is ir.CallValue:
            return self._jump(value.operands[type(value) is ir.CallValue :], line)
        test, *branches = value.operands
        if type(value) is ir.Logic:
            branches.insert(0 if value.op == "||" else 1, ir.Constant(value.op == "||", BOOL))
        return [ir.If(test, self._give(branches[0], line), self._give(branches[1], line), line)]

    def _jump(self, arguments: list[ir.Expr], line: int) -> list[ir.Stmt]:
        self.jumps = True
        last_use = {
            node.variable: index
            for index, argument in enumerate(arguments)
            for node in walk([argument])
            if type(node) is ir.Read
        }
        now: list[ir.Stmt] = []
        later: list[ir.Stmt] = []
        for index, (param, value) in enumerate(zip(self._function.params, arguments, strict=True)):
            if type(value) is ir.Read and value.variable is param and not param.reassigned:
                continue
            target = self._target(index)
            if last_use.get(param, 0) > index:
                later.append(ir.Assign(target, spill(value, now, line, f"next_{param.name}"), line))
            else:
                now.append(ir.Assign(target, value, line))
        return [*now, *later, ir.Continue(self.start, line)]

    def _target(self, index: int) -> ir.Variable:
        if index not in self.targets:
            param = self._function.params[index]
            # Closures made in one round must not see the next round's argument.
            self.targets[index] = mutable(param.name, param.type) if param.captured else param
        return self.targets[index]
