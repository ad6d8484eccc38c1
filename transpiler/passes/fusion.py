"""Joins a loop that builds a list to the loop that walks it, where nothing else uses the list.

So `reduce(filter(map(xs, f), g), h, 0)` is one loop, and makes no list. The rounds of the two loops
then take turns, which only shows if both have effects.
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import PANICS, VISIBLE
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.walk import blocks_in, completes, walk

# How many statements may come between the list's start and the loop that walks it.
_MAX_GAP = 12


def fuse_loops(function: Function, effects: Effects) -> None:
    fuser = _Fuser(function, effects)
    for block in blocks_in(function.body):
        index = 2
        while index < len(block):
            if type(block[index]) is ir.ForEach:
                index = fuser.fuse(block, index)
            index += 1


class _Fuser:
    __slots__ = ("_effects", "_function", "_uses")

    def __init__(self, function: Function, effects: Effects) -> None:
        self._function = function
        self._effects = effects
        self._uses: dict[ir.Variable, int] = {}

    def fuse(self, block: list[ir.Stmt], index: int) -> int:
        """Gives the position that the loop at `index` ends up at."""
        consumer = block[index]
        assert type(consumer) is ir.ForEach
        source = consumer.operands[0]
        names: list[ir.Variable] = []
        between: list[ir.Stmt] = []
        for position in range(index - 1, max(index - _MAX_GAP, 0), -1):
            node = block[position]
            if type(source) is not ir.Read or not is_local(source.variable):
                break
            if type(node) is ir.Declare and node.variable is source.variable and node.operands:
                names.append(source.variable)
                source = node.operands[0]
            elif type(node) is ir.Declare:
                between.insert(0, node)
            else:
                first = max(position - _MAX_GAP, 0)
                ahead = [
                    each for each in block[first:position] if not _starts(each, source.variable)
                ]
                if len(ahead) < position - first and self._join(
                    node, source.variable, names, between, consumer
                ):
                    block[first : index + 1] = [*ahead, *between, node]
                    return first + len(ahead) + len(between)
                break
        return index

    def _join(
        self,
        producer: ir.Stmt,
        items: ir.Variable,
        names: list[ir.Variable],
        between: list[ir.Stmt],
        consumer: ir.ForEach,
    ) -> bool:
        # The list is named twice where it grows, and once where it is walked or renamed.
        if self._count(items) != 3 or any(self._count(name) != 1 for name in names):
            return False
        sites = [
            (block, index)
            for block in blocks_in([producer])[1:]
            for index, node in enumerate(block)
            if _appends_to(node, items)
        ]
        body = consumer.blocks[0]
        if not sites or not completes(body) or not self._can_take_turns(producer, between, body):
            return False
        block, index = sites[0]
        value = block[index].operands[0].operands[1]
        block[index : index + 1] = [ir.Declare(consumer.variable, value, block[index].line), *body]
        return True

    def _can_take_turns(
        self, producer: ir.Stmt, between: list[ir.Stmt], body: list[ir.Stmt]
    ) -> bool:
        first, then = Footprint([producer], self._effects), Footprint(between + body, self._effects)
        caught = (
            self._function in self._effects.catching and (first.effects | then.effects) & PANICS
        )
        return not (
            caught
            or first.exits
            or then.exits
            or (first.effects & (VISIBLE | PANICS) and then.effects & (VISIBLE | PANICS))
            or first.disturbs(then)
            or then.disturbs(first)
            or first.assigns & then.assigns
        )

    def _count(self, variable: ir.Variable) -> int:
        if not self._uses:
            for node in walk(self._function.body, closures=False):
                if type(node) is ir.Read or type(node) is ir.Assign:
                    self._uses[node.variable] = self._uses.get(node.variable, 0) + 1
        return self._uses[variable]


def _starts(node: ir.Stmt, items: ir.Variable) -> bool:
    """Whether it declares the variable, with an empty list."""
    if type(node) is not ir.Declare or node.variable is not items:
        return False
    return any(type(value) is ir.New and not value.operands for value in node.operands)


def _appends_to(node: ir.Stmt, items: ir.Variable) -> bool:
    if type(node) is not ir.Assign or node.variable is not items:
        return False
    value = node.operands[0]
    if type(value) is not ir.Intrinsic or value.op != "list.append":
        return False
    old = value.operands[0]
    old = old.operands[0] if type(old) is ir.Move else old
    return type(old) is ir.Read and old.variable is items
