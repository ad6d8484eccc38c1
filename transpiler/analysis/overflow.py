"""Finds the arithmetic that cannot wrap, for a platform on which wrapping is not free."""

from __future__ import annotations

from transpiler.analysis.ranges import ANY_INT, Range, Ranges, union
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Library

WRAPPING = frozenset(("add", "subtract", "multiply", "negate"))
# No run changes one variable more often: at two billion a second, that takes nine years.
_MOST_STEPS = 2**59
_LONGEST_STEP = 8
_FIXED = {
    **dict.fromkeys(("bits.count_ones", "bits.leading_zeros", "bits.trailing_zeros"), (0, 64)),
    **dict.fromkeys(("list.find", "string.find", "any.position"), (-1, 2**31)),
    **dict.fromkeys(("any.size", "any.kind", "type.size", "type.kind"), (0, 2**31)),
    "string.code_at": (0, 0x10FFFF),
    "string.unit_at": (-1, 0x10FFFF),
}


class Overflow(Ranges):
    """It also bounds a counter, which only ever moves by small steps from where it was put."""

    __slots__ = ("_of_nodes",)

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._of_nodes: dict[ir.Expr, Range] = {}

    def may_wrap(self, node: ir.Expr) -> bool:
        """Of the operation itself, whatever its operands have done."""
        if type(node) is not ir.Intrinsic or node.op not in WRAPPING or node.type is not ty.INT:
            return False
        return self.of(node) == ANY_INT

    def of(self, node: ir.Expr) -> Range:
        if type(node) is not ir.Intrinsic or node.type is not ty.INT:
            return super().of(node)
        found = self._of_nodes.get(node) or _unless_wrapped(*self._of_operation(node))
        # While a variable is being bounded, what reads it gets a wider answer than it will later.
        if not self._depth:
            self._of_nodes[node] = found
        return found

    def _of_operation(self, node: ir.Intrinsic) -> Range:
        op = node.op
        if op in _FIXED:
            return _FIXED[op]
        if op not in ("negate", "abs", "remainder", "bits.and"):
            return super().of(node)
        (least, greatest), *others = map(self.of, node.operands)
        if op == "negate":
            return -greatest, -least
        if op == "abs":
            return 0, max(greatest, -least)
        if op == "bits.and":
            masks = [high for low, high in ((least, greatest), *others) if low >= 0]
            return (0, min(masks)) if masks else ANY_INT
        most = max(others[0][1], -others[0][0], 1) - 1
        return max(min(least, 0), -most), min(max(greatest, 0), most)

    def _from_sources(self, variable: ir.Variable) -> Range:
        if self._sources is None:
            self._sources = self._find_sources()
        steps = {source: _step(source, variable) for source in self._sources.get(variable, ())}
        starts = [source for source, step in steps.items() if step is None]
        if not starts:
            return super()._from_sources(variable)
        least, greatest = union([self.of(start) for start in starts])
        moves = [step * _MOST_STEPS for step in (0, *steps.values()) if step is not None]
        return _unless_wrapped(least + min(moves), greatest + max(moves))


def _unless_wrapped(least: int, greatest: int) -> Range:
    return (least, greatest) if least >= ANY_INT[0] and greatest <= ANY_INT[1] else ANY_INT


def _step(source: ir.Expr, variable: ir.Variable) -> int | None:
    """What the source adds to the variable, if it does only that, and the amount is small."""
    if type(source) is ir.Read:
        return 0 if source.variable is variable else None
    if type(source) is not ir.Intrinsic or source.op not in ("add", "subtract"):
        return None
    old, amount = source.operands
    if _step(old, variable) != 0 or type(amount) is not ir.Constant:
        return None
    assert isinstance(amount.value, int)
    step = amount.value if source.op == "add" else -amount.value
    return step if abs(step) <= _LONGEST_STEP else None
