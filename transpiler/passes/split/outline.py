"""Moves runs of statements into functions of their own, the parts.

A part that returns from its function, or jumps out of itself, gives a number that tells its caller
to do so. Parts are left using their callers' variables, for `storage` to put right.
"""

from __future__ import annotations

from transpiler.analysis.measure import measure
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.types import BOOL, INT, UNIT
from transpiler.ir.walk import completes
from transpiler.passes.build import Names, mutable, spill, unreachable

_MAX_CASES = 40
_MAX_KEPT = 8


class Outliner:
    __slots__ = ("_max_nodes", "library", "names", "parts")

    def __init__(self, library: Library, max_nodes: int) -> None:
        self.library = library
        self.parts: set[Function] = set()
        self._max_nodes = max_nodes
        self.names = Names(library)

    def function(self, function: Function) -> None:
        for closure in measure(function.body)[1]:
            self.function(closure.function)
        result = mutable("result", function.result)
        self._shrink_block(function.body, function, result)
        if function.result is not UNIT:
            function.body.insert(0, ir.Declare(result, None, function.line))

    def _shrink_block(self, block: list[ir.Stmt], owner: Function, result: ir.Variable) -> int:
        """Gives the size that the block is left with."""
        for index, node in enumerate(block):
            if type(node) is ir.Match and len(node.cases) > _MAX_CASES:
                block[index] = _in_stages(node) if measure([node])[0] > self._max_nodes else node
        sizes = [self._shrink(node, owner, result) for node in block]
        kept = _opening_declarations(block, sizes, self._max_nodes // 10)
        while len(block) > kept + 1 and sum(sizes) > self._max_nodes:
            runs: list[list[ir.Stmt]] = []
            room = 0
            for node, size in zip(block[kept:], sizes[kept:], strict=True):
                if size > room:
                    runs.append([])
                    room = self._max_nodes
                runs[-1].append(node)
                room -= size
            block[kept:] = [node for run in runs for node in self._outline(run, owner, result)]
            before, sizes = sum(sizes), [measure([node])[0] for node in block]
            # What is left may be all the tests for ways out, which would only be made again.
            if sum(sizes) >= before:
                break
        return sum(sizes)

    def _shrink(self, node: ir.Stmt, owner: Function, result: ir.Variable) -> int:
        sizes = [self._shrink_block(block, owner, result) for block in node.blocks]
        total = 1 + measure(node.operands)[0] + sum(sizes)
        for size, block in sorted(zip(sizes, node.blocks, strict=True), key=lambda pair: -pair[0]):
            if total <= self._max_nodes or not block:
                break
            block[:] = self._outline(block[:], owner, result)
            total += measure(block)[0] - size
        return total

    def _outline(self, run: list[ir.Stmt], owner: Function, result: ir.Variable) -> list[ir.Stmt]:
        """Gives the statements that take the place of the run."""
        line, falls_through = run[0].line, completes(run)
        exits: dict[object, ir.Stmt] = {}
        _number_exits(run, set(), exits, result)
        name = self.names.fresh(f"{owner.name or 'closure'}_part")
        part = Function(self.library.name, name, [], INT if exits else UNIT, owner.file, line)
        part.body, part.template = run, owner.template
        self.parts.add(part)
        self.library.functions.append(part)

        call = ir.Call(part, [], line)
        out: list[ir.Stmt] = []
        if exits:
            taken = spill(call, out, line, "exit").variable
            for number, leave in enumerate(exits.values(), 1):
                test = ir.Intrinsic("equal", [ir.Read(taken), ir.Constant(number, INT)], BOOL, line)
                out.append(ir.If(test, [leave], [], line))
            if falls_through:
                run.append(ir.Return(ir.Constant(0, INT), run[-1].line))
        else:
            out.append(ir.Evaluate(call, line))
        if not falls_through:
            out.append(ir.Evaluate(unreachable(UNIT, line), line))
        return out


def _opening_declarations(block: list[ir.Stmt], sizes: list[int], room: int) -> int:
    """How many stay where they are, so that every part can take their variables as parameters.

    The subject of a `match` is one. Declared in the first part, it would have to be stored.
    """
    for count, (node, size) in enumerate(zip(block[:_MAX_KEPT], sizes, strict=False)):
        room -= size
        if type(node) is not ir.Declare or room < 0:
            return count
    return min(len(block), _MAX_KEPT)


def _number_exits(
    block: list[ir.Stmt], inner: set[ir.Label], exits: dict[object, ir.Stmt], result: ir.Variable
) -> None:
    """Puts `return n` in the place of each way out, whose statement becomes the nth of `exits`."""
    for node in block:
        if isinstance(node, ir.Labelled):
            inner.add(node.label)
        for nested in node.blocks:
            _number_exits(nested, inner, exits, result)
    last = block[-1] if block else None
    way: object
    if isinstance(last, ir.Jump) and last.label not in inner:
        way = (type(last), last.label)
    elif isinstance(last, ir.Return):
        way = ir.Return
    else:
        return
    block.pop()
    if last.operands:
        value, last.operands[0] = last.operands[0], ir.Read(result)
        if type(value) is not ir.Read or value.variable is not result:
            block.append(ir.Assign(result, value, last.line))
    exits.setdefault(way, last)
    block.append(ir.Return(ir.Constant(list(exits).index(way) + 1, INT), last.line))


def _in_stages(match: ir.Match) -> ir.Block:
    """A match with many cases, as a series of matches with a few each."""
    line, label = match.line, ir.Label()
    body: list[ir.Stmt] = []
    subject = spill(match.operands[0], body, line, "subject").variable
    arms, default = match.blocks[: len(match.cases)], match.blocks[len(match.cases) :]
    for arm in arms:
        if completes(arm):
            arm.append(ir.Break(label, line))
    for start in range(0, len(arms), _MAX_CASES):
        stage = slice(start, start + _MAX_CASES)
        body.append(ir.Match(ir.Read(subject), match.cases[stage], [*arms[stage], []], line))
    body += default[0] if default else [ir.Evaluate(unreachable(UNIT, line), line)]
    return ir.Block(label, body, line)
