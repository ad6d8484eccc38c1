"""Turns a `while` loop that counts into a range, which later passes and the JIT know more about.

    var i = 0; while i < n { ...; i = i + 1 }    becomes    for i in 0..n { ... }

If the variable may be read after the loop, it is still assigned in each round.
"""

from __future__ import annotations

from bisect import bisect_right

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import OUTSIDE, WRITES
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import INT
from transpiler.ir.walk import blocks_in, nodes_in
from transpiler.passes.build import clone, spill


def count_loops(function: Function, effects: Effects) -> None:
    for block in reversed(blocks_in(function.body)):
        if any(map(_counter_of, block)):
            _Block(block, effects).rewrite()


def _counter_of(node: ir.Stmt) -> ir.Variable | None:
    if type(node) is not ir.While or not node.blocks[0]:
        return None
    test = node.operands[0]
    if type(test) is not ir.Intrinsic or test.op not in ("less", "less_equal"):
        return None
    left = test.operands[0]
    if type(left) is not ir.Read or left.type is not INT or not is_local(left.variable):
        return None
    return left.variable if is_increment(node.blocks[0][-1], left.variable) else None


def is_increment(node: ir.Stmt, variable: ir.Variable) -> bool:
    if type(node) is not ir.Assign or node.variable is not variable:
        return False
    value = node.operands[0]
    if type(value) is not ir.Intrinsic or value.op not in ("add", "checked.add"):
        return False
    old, step = value.operands
    is_itself = type(old) is ir.Read and old.variable is variable
    return is_itself and type(step) is ir.Constant and step.value == 1


def _is_small(value: ir.Expr) -> bool:
    return type(value) is ir.Constant and isinstance(value.value, int) and value.value < 2**32


def _only_declares(node: ir.Stmt, variables: set[ir.Variable]) -> bool:
    is_plain = all(isinstance(value, (ir.Constant, ir.Read)) for value in node.operands)
    return type(node) is ir.Declare and node.variable in variables and is_plain


def _increments(loop: ir.While, variable: ir.Variable) -> set[ir.Stmt] | None:
    """None unless every round ends with one, and nothing else assigns the variable."""
    body = loop.blocks[0]
    found = {body[-1]}
    for block in blocks_in(body):
        for index, node in enumerate(block):
            if type(node) is ir.Continue and node.label is loop.label:
                if not index or not is_increment(block[index - 1], variable):
                    return None
                found.add(block[index - 1])
    assignments = (n for b in blocks_in(body) for n in b if type(n) is ir.Assign)
    return found if all(n in found for n in assignments if n.variable is variable) else None


class _Block:
    __slots__ = ("_effects", "_mentions", "_statements")

    def __init__(self, statements: list[ir.Stmt], effects: Effects) -> None:
        self._statements = statements
        self._effects = effects
        # For each variable, the positions of the statements that name it.
        self._mentions: dict[ir.Variable, list[int]] = {}
        for position, statement in enumerate(statements):
            for variable in {
                n.variable
                for n in nodes_in([statement], False)
                if type(n) is ir.Read or type(n) is ir.Assign or type(n) is ir.Declare
            }:
                self._mentions.setdefault(variable, []).append(position)

    def rewrite(self) -> None:
        replacements: dict[int, list[ir.Stmt]] = {}
        counters = set()
        for position, node in enumerate(self._statements):
            if (variable := _counter_of(node)) and type(node) is ir.While:
                counters.add(variable)
                replacements |= self._convert(node, variable, position)
        statements = [
            statement
            for position, node in enumerate(self._statements)
            for statement in replacements.get(position, [node])
        ]
        nodes = nodes_in(statements, False)
        used = {n.variable for n in nodes if type(n) is ir.Read or type(n) is ir.Assign}
        unused = counters - used
        self._statements[:] = [node for node in statements if not _only_declares(node, unused)]

    def _convert(
        self, loop: ir.While, variable: ir.Variable, position: int
    ) -> dict[int, list[ir.Stmt]]:
        test, body = loop.operands[0], loop.blocks[0]
        assert type(test) is ir.Intrinsic
        limit = test.operands[1]
        increments, finding = _increments(loop, variable), Footprint([limit], self._effects)
        if not increments or finding.effects & (WRITES | OUTSIDE):
            return {}
        if Footprint(body, self._effects).disturbs(finding):
            return {}
        mentions = self._mentions[variable]
        turn = bisect_right(mentions, position) - 1
        start = self._setting(variable, mentions[turn - 1]) if turn else None
        if test.op == "less_equal":
            # A range cannot include the greatest int, which from such a start is out of reach.
            if not start or not _is_small(start.operands[0]):
                return {}
            limit = ir.Intrinsic("successor", [limit], INT, loop.line)

        is_unused = self._is_dead_after(variable, mentions, turn)
        replacements: dict[int, list[ir.Stmt]] = {}
        low: ir.Expr = ir.Read(variable)
        if start:
            ahead = replacements[mentions[turn - 1]] = []
            low = start.operands[0]
            if type(low) is not ir.Constant:
                low = spill(low, ahead, start.line, "start")
            if not is_unused or type(start) is ir.Declare:
                start.operands[0] = clone(low)
                ahead.append(start)

        counter = ir.Variable(variable.name, INT)
        for node in nodes_in(body, closures=False):
            if type(node) is ir.Read and node.variable is variable:
                node.variable = counter
        if is_unused:
            for block in blocks_in(body):
                block[:] = [node for node in block if node not in increments]
        replacements[position] = [ir.ForRange(loop.label, counter, low, limit, body, loop.line)]
        return replacements

    def _setting(self, variable: ir.Variable, position: int) -> ir.Stmt | None:
        """The statement, if all that it does with the variable is to give it a value."""
        node = self._statements[position]
        if not isinstance(node, (ir.Declare, ir.Assign)) or node.variable is not variable:
            return None
        reads = Footprint(node.operands, self._effects).reads
        return node if node.operands and variable not in reads else None

    def _is_dead_after(self, variable: ir.Variable, mentions: list[int], turn: int) -> bool:
        """A variable of an outer block may be read there, after a jump."""
        first = self._statements[mentions[0]]
        if type(first) is not ir.Declare or first.variable is not variable:
            return False
        return turn + 1 == len(mentions) or bool(self._setting(variable, mentions[turn + 1]))
