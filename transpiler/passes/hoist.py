"""Finds a row once, ahead of an innermost loop that would find it again in every round.

    for j in 0..n { t = t + a[i][j] }    becomes    if 0 < n { let row = a[i]; for j in 0..n {...} }

Neither the JIT nor LLVM will, since finding it can panic. So it is moved only if the first round is
sure to look for it, before doing anything that could be seen.
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import RESIZES, VISIBLE, WRITES, reading
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import VIEWS, root_of
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, INT, PRIMITIVES
from transpiler.ir.walk import is_endless, walk
from transpiler.passes.build import clone, spill

_ARITHMETIC = frozenset(("add", "subtract", "multiply", "list.length"))
_LOOKS = frozenset(
    op
    for op, operation in INTRINSICS.items()
    if op.startswith(("list.", "map.", "string.")) and operation.reuses < 0
)


def hoist_rows(function: Function, effects: Effects, variables_too: bool) -> None:
    """With `variables_too`, also what is in a global, a cell or a field, as the JIT does itself."""
    catching = function in effects.catching

    def visit(block: list[ir.Stmt]) -> bool:
        has_loop = False
        for index in reversed(range(len(block))):
            node = block[index]
            if not node.blocks:
                continue
            nested = False
            for inner in node.blocks:
                nested |= visit(inner)
            if not nested and (type(node) is ir.ForRange or type(node) is ir.While):
                block[index : index + 1] = _hoist(node, effects, catching, variables_too)
            has_loop |= nested or isinstance(node, ir.LOOPS)
        return has_loop

    visit(function.body)


def _hoist(
    loop: ir.ForRange | ir.While, effects: Effects, catching: bool, variables_too: bool
) -> list[ir.Stmt]:
    counted = type(loop) is ir.ForRange
    repeated: list[ir.Stmt | ir.Expr] = [*([] if counted else loop.operands), *loop.blocks[0]]
    nodes = list(walk(repeated, closures=False))
    lookers = [node for node in nodes if _looks_into(node, variables_too and counted)]
    if not lookers or (type(loop) is ir.While and is_endless(loop)):
        return [loop]
    analysis = _Round(loop, nodes, effects, catching)
    if variables_too and not analysis.writes & WRITES:
        # LLVM then does it alone, and holds no reference whose release would spill registers.
        return [loop]
    certain: set[object] = set()
    if not counted and not _can_be_repeated(loop.operands[0], effects):
        return [loop]
    analysis.follow(repeated, certain)
    rows: dict[object, ir.Variable] = {}
    ahead: list[ir.Stmt] = []
    guard = None if counted else clone(loop.operands[0])
    for looker in lookers:
        whole = looker.operands[0]
        key = analysis.key(whole)
        if key is None or (key not in certain and _may_be_missing(whole)):
            continue
        if key not in rows:
            rows[key] = spill(clone(whole), ahead, loop.line, _name_for(whole)).variable
        looker.operands[0] = ir.Read(rows[key])
    return _guarded(loop, guard, ahead) if rows else [loop]


def _guarded(loop: ir.Stmt, guard: ir.Expr | None, ahead: list[ir.Stmt]) -> list[ir.Stmt]:
    """The rows have a scope of their own, so that nothing holds them once the loop is over."""
    bounds: list[ir.Stmt] = []
    if guard is None:
        if any(bound.operands for bound in loop.operands):
            loop.operands = [
                bound if type(bound) is ir.Constant else spill(bound, bounds, loop.line, name)
                for bound, name in zip(loop.operands, ("start", "end"), strict=True)
            ]
        guard = ir.Intrinsic("less", [clone(bound) for bound in loop.operands], BOOL, loop.line)
    return [*bounds, ir.If(guard, [*ahead, loop], [], loop.line)]


def _can_be_repeated(condition: ir.Expr, effects: Effects) -> bool:
    return not any(
        isinstance(node, (ir.Call, ir.Closure)) or effects.of(node) & VISIBLE
        for node in walk([condition])
    )


def _looks_into(node: ir.Stmt | ir.Expr, variables_too: bool) -> bool:
    """Whether its first operand is worth a variable, and is only looked at."""
    if type(node) is ir.Intrinsic:
        if node.op not in _LOOKS:
            return False
    elif type(node) is not ir.GetField and type(node) is not ir.SetField:
        return False
    whole = node.operands[0]
    if type(whole) is ir.Read:
        variable = whole.variable
        return variables_too and bool(
            variable.library or (variable.captured and variable.reassigned)
        )
    return root_of(whole) is not None and (variables_too or _may_be_missing(whole))


def _may_be_missing(path: ir.Expr) -> bool:
    return any(type(node) is ir.Intrinsic and node.op in VIEWS for node in walk([path]))


def _name_for(path: ir.Expr) -> str:
    if type(path) is ir.GetField:
        return path.field.name
    return path.variable.name if type(path) is ir.Read else f"{_name_for(path.operands[0])}_item"


class _Round:
    """What one round of a loop changes, and what it is sure to evaluate first."""

    __slots__ = ("_catching", "_changed", "_effects", "writes")

    def __init__(
        self, loop: ir.Stmt, nodes: list[ir.Stmt | ir.Expr], effects: Effects, catching: bool
    ) -> None:
        self._effects = effects
        self._catching = catching
        self.writes = 0
        self._changed = set(declared_by(loop))
        for node in nodes:
            self.writes |= effects.of(node)
            if type(node) is ir.Assign:
                self._changed.add(node.variable)
            elif isinstance(node, ir.Stmt):
                self._changed.update(declared_by(node))
            if (
                type(node) is ir.Return
                and node.operands
                and node.operands[0].type not in PRIMITIVES
            ):
                # A variable cannot be moved out while a row is borrowed from it.
                self._changed.update(Footprint(node.operands, effects).reads)

    def key(self, node: ir.Expr) -> object:
        """The same for equal expressions. None if the value may differ from round to round."""
        label: object
        if type(node) is ir.Constant:
            return node.value if node.type is INT else None
        if type(node) is ir.Intrinsic and node.op in _ARITHMETIC and node.type is INT:
            label = node.op
            if reading(self.writes & RESIZES) & self._effects.of(node):
                return None
        elif type(node) is ir.Read:
            changes = node.variable in self._changed or self._is_written(node)
            return None if changes else node.variable
        elif type(node) is ir.GetField or (type(node) is ir.Intrinsic and node.op == "list.get"):
            if self._is_written(node):
                return None
            label = getattr(node, "field", "list.get")
        else:
            return None
        keys = [self.key(operand) for operand in node.operands]
        return None if None in keys else (label, *keys)

    def _is_written(self, place: ir.Expr) -> bool:
        return bool(self.writes & self._effects.places.slot(place))

    def follow(self, nodes: list[ir.Stmt | ir.Expr], certain: set[object]) -> bool:
        """Adds the keys of the elements that are found. Gives whether nothing could be seen."""
        return all(self._step(node, certain) for node in nodes)

    def _step(self, node: ir.Stmt | ir.Expr, certain: set[object]) -> bool:
        ways: list[list[ir.Stmt | ir.Expr]] = []
        first = node.operands
        if type(node) is ir.If:
            ways = [[*block] for block in node.blocks]
        elif type(node) is ir.Conditional:
            first, ways = first[:1], [[branch] for branch in first[1:]]
        elif type(node) is ir.Logic or (type(node) is ir.Intrinsic and node.op == "map.get_or"):
            first, ways = first[:-1], [[first[-1]], []]
        if not self.follow([*first], certain):
            return False
        if ways:
            one, other = set[object](), set[object]()
            unseen = self.follow(ways[0], one) & self.follow(ways[1], other)
            certain |= one & other
            return unseen
        if isinstance(node, ir.Expr):
            if node.operands and node.type not in PRIMITIVES:
                certain.add(self.key(node))
        elif node.blocks or isinstance(node, (ir.Jump, ir.Return)):
            return False
        seen_by_handler = type(node) is ir.Assign and self._catching
        return not (seen_by_handler or self._effects.of(node) & VISIBLE)
