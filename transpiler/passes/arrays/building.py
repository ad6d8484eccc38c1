"""Finds the statements that build a new list, before anything else can hold it or see it."""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import PANICS, TASKS, reading
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import GROWING
from transpiler.ir.walk import nodes_in

_LOOKING = frozenset(("list.get", "list.set", "list.length"))
# Keeps the search linear in a block that starts many lists.
_MOST_STATEMENTS = 24


class Building:
    """`uses` are the reads and assignments of the variable from `first` to `last`."""

    __slots__ = ("block", "first", "last", "uses")

    def __init__(self, block: list[ir.Stmt], first: ir.Declare | ir.Assign) -> None:
        self.block = block
        self.first = first
        self.last: ir.Stmt = first
        self.uses: list[ir.Read | ir.Assign] = []

    def separate(self, builder: ir.Variable) -> None:
        """The builder does the work, and then the variable gets the array."""
        block, first = self.block, self.first
        if filled := self._only_filling():
            filled.operands[0] = first.operands[0]
            block[block.index(self.last)] = self._finish(filled)
            block.remove(first)
            return
        builder.reassigned = True
        for use in self.uses:
            use.variable = builder
        block.insert(block.index(self.last) + 1, self._finish(ir.Move(ir.Read(builder))))
        block[block.index(first)] = ir.Declare(builder, first.operands[0], first.line)

    def _only_filling(self) -> ir.Expr | None:
        """If that is all that is done to an empty list, it needs no builder."""
        if len(self.uses) != 2 or self.first.operands[0].operands or self.uses[0] is not self.last:
            return None
        value = self.last.operands[0]
        is_fill = type(value) is ir.Intrinsic and value.op == "list.fill"
        return value if is_fill and _is(value.operands[0], self.first.variable) else None

    def _finish(self, items: ir.Expr) -> ir.Stmt:
        variable = self.first.variable
        array = ir.Intrinsic("list.as_array", [items], variable.type, self.first.line)
        return type(self.first)(variable, array, self.last.line)


def building_at(
    block: list[ir.Stmt], start: int, effects: Effects, panic_shows: bool
) -> Building | None:
    """For a statement that gives its variable a new list. With `panic_shows`, code that runs after
    a panic could find that the variable had been left behind."""
    first = block[start]
    assert isinstance(first, (ir.Declare, ir.Assign))
    variable, building = first.variable, Building(block, first)
    if variable.captured:
        return None
    outlives = type(first) is ir.Assign
    written = effects.places.write_variable(variable)
    seen_by = written | reading(written) | TASKS if written else 0
    seen_by |= PANICS if outlives and panic_shows else 0
    uses: list[ir.Read | ir.Assign] = []
    following = block[start + 1 : start + 1 + _MOST_STATEMENTS]
    while following and not _assigns(following[-1], variable):
        following.pop()
    for statement in following:
        nodes = nodes_in([statement])
        own = [
            n
            for n in nodes
            if (type(n) is ir.Read or type(n) is ir.Assign) and n.variable is variable
        ]
        users = (n for n in nodes if type(n) is ir.Intrinsic or type(n) is ir.Assign)
        if own and len(own) != sum(_private_uses(node, variable) for node in users):
            break
        if outlives and (_leaves(nodes) or _shows(nodes, seen_by, effects)):
            break
        uses += own
        if any(type(use) is ir.Assign for use in own):
            building.last, building.uses = statement, [*uses]
    return building if building.uses else None


def _assigns(statement: ir.Stmt, variable: ir.Variable) -> bool:
    if not statement.blocks:
        return type(statement) is ir.Assign and statement.variable is variable
    return any(_assigns(inner, variable) for block in statement.blocks for inner in block)


def _private_uses(node: ir.Stmt | ir.Expr, variable: ir.Variable) -> int:
    """How many uses of the variable the node makes that give its list no other holder."""
    if type(node) is ir.Assign and node.variable is variable:
        value = node.operands[0]
        while type(value) is ir.Intrinsic and value.op in GROWING:
            value = value.operands[0]
        return 2 if value is not node.operands[0] and _is(value, variable) else 0
    looks = type(node) is ir.Intrinsic and node.op in _LOOKING
    return int(looks and _is(node.operands[0], variable))


def _is(value: ir.Expr, variable: ir.Variable) -> bool:
    value = value.operands[0] if type(value) is ir.Move else value
    return type(value) is ir.Read and value.variable is variable


def _leaves(nodes: list[ir.Stmt | ir.Expr]) -> bool:
    labels = {node.label for node in nodes if isinstance(node, ir.Labelled)}
    return any(
        isinstance(node, (ir.Return, ir.Closure))
        or (isinstance(node, ir.Jump) and node.label not in labels)
        for node in nodes
    )


def _shows(nodes: list[ir.Stmt | ir.Expr], seen_by: int, effects: Effects) -> bool:
    """Whether it runs other code that could look at the variable."""
    running = (ir.Call, ir.CallValue, ir.ForeignCall, ir.Intrinsic)
    return any(effects.of(node) & seen_by for node in nodes if isinstance(node, running))
