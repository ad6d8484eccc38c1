"""Finds integers that fit Java's `int`.

HotSpot unrolls a loop and drops its bounds checks only when it counts and indexes with `int`, which
makes a loop over lists about twice as fast as with `long`.
"""

from __future__ import annotations

from itertools import chain

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Library
from transpiler.ir.walk import nodes_in, walk

Range = tuple[int, int]

MAX_INT = 2**31 - 1
# No container or string is longer: see the runtime's `Container.grown`.
_LENGTH = (0, MAX_INT - 16)
ANY_INT = (-(2**63), 2**63 - 1)
LENGTHS = frozenset(("list.length", "string.length", "map.length", "set.length", "any.length"))
_INDEXING = frozenset(("list.get", "list.set", "string.get"))
_GIVING = frozenset((ir.Call, ir.Declare, ir.Assign, ir.ForRange))
_DEEPEST = 12


class Ranges:
    """The least and the greatest value of an expression, from all that is ever assigned."""

    __slots__ = ("_depth", "_known", "_library", "_loops", "_sources")

    def __init__(self, library: Library) -> None:
        self._library = library
        self._known: dict[ir.Variable, Range] = {}
        self._sources: dict[ir.Variable, list[ir.Expr]] | None = None
        self._loops: dict[ir.Variable, ir.ForRange] = {}
        self._depth = 0

    def fits(self, node: ir.Expr) -> bool:
        least, greatest = self.of(node)
        return least >= -MAX_INT and greatest <= MAX_INT

    def counts_in_int(self, loop: ir.ForRange) -> bool:
        """If so, and its limit does not fit, it panics before it has counted to `MAX_INT`."""
        low, limit = loop.operands
        return self.fits(low) and (self.fits(limit) or _always_indexes(loop))

    def of(self, node: ir.Expr) -> Range:
        if type(node) is ir.Constant and type(node.value) is int:
            return node.value, node.value
        if type(node) is ir.Read:
            return self._of_variable(node.variable)
        if type(node) is ir.Conditional:
            return union([self.of(branch) for branch in node.operands[1:]])
        if type(node) is not ir.Intrinsic:
            return ANY_INT
        if node.op in LENGTHS:
            return _LENGTH
        if node.op == "successor":
            least, greatest = self.of(node.operands[0])
            return least, min(greatest + 1, ANY_INT[1])
        op = node.op.removeprefix("checked.")
        if op not in ("add", "subtract", "multiply", "divide", "remainder"):
            return ANY_INT
        result = arithmetic(op, *map(self.of, node.operands))
        return result if result[0] >= ANY_INT[0] and result[1] <= ANY_INT[1] else ANY_INT

    def _of_variable(self, variable: ir.Variable) -> Range:
        found = self._known.get(variable)
        if found is None:
            # This is the answer for a variable that depends on itself.
            found = self._known[variable] = ANY_INT
            if self._depth < _DEEPEST:
                self._depth += 1
                found = self._known[variable] = self._from_sources(variable)
                self._depth -= 1
        return found

    def _from_sources(self, variable: ir.Variable) -> Range:
        if self._sources is None:
            self._sources = self._find_sources()
        loop = self._loops.get(variable)
        if loop:
            least = self.of(loop.operands[0])[0]
            limit = self.of(loop.operands[1])[1]
            limit = min(limit, MAX_INT) if self.counts_in_int(loop) else limit
            return least, max(least, limit - 1)
        sources = self._sources.get(variable)
        return union([self.of(source) for source in sources]) if sources else ANY_INT

    def _find_sources(self) -> dict[ir.Variable, list[ir.Expr]]:
        """Only for variables whose every value this library gives: those that it declares, its
        private globals, and the parameters of its private functions."""
        library = self._library
        own = [variable for variable in library.globals if not variable.exported]
        own += [
            p for function in library.functions if not function.exported for p in function.params
        ]
        sources: dict[ir.Variable, list[ir.Expr]] = {v: [] for v in own if v.type is ty.INT}
        for node in chain.from_iterable(nodes_in(each.body) for each in library.all_functions()):
            if type(node) not in _GIVING:
                continue
            if type(node) is ir.Call:
                for parameter, argument in zip(node.function.params, node.operands, strict=True):
                    if parameter in sources:
                        sources[parameter].append(argument)
            elif type(node) is ir.Declare and node.variable.type is ty.INT:
                sources.setdefault(node.variable, []).extend(node.operands)
            elif type(node) is ir.Assign and node.variable in sources:
                sources[node.variable] += node.operands
            elif type(node) is ir.ForRange:
                self._loops[node.variable] = node
        return sources


def union(ranges: list[Range]) -> Range:
    return min(least for least, _ in ranges), max(greatest for _, greatest in ranges)


def arithmetic(op: str, left: Range, right: Range) -> Range:
    if op == "add":
        return left[0] + right[0], left[1] + right[1]
    if op == "subtract":
        return left[0] - right[1], left[1] - right[0]
    if op == "multiply":
        products = [a * b for a in left for b in right]
        return min(products), max(products)
    if right[0] < 0:
        return ANY_INT
    if op == "divide":
        divisor = max(right[0], 1)
        return min(left[0] // divisor, 0), max(left[1] // divisor, 0)
    return max(min(left[0], 0), -right[1]), min(max(left[1], 0), right[1])


def _always_indexes(loop: ir.ForRange) -> bool:
    """Whether each round that leads to another uses the counter as an index."""
    for statement in loop.blocks[0]:
        if any(_indexes(operand, loop.variable) for operand in statement.operands):
            return True
        if any(type(node) is ir.Continue for node in walk([statement], closures=False)):
            return False
    return False


def _is_nearly_zero(node: ir.Expr) -> bool:
    return type(node) is ir.Constant and node.value in range(8)


def _indexes(node: ir.Expr, counter: ir.Variable) -> bool:
    operands = node.operands
    if type(node) is ir.Intrinsic and node.op in _INDEXING:
        index = operands[1]
        if type(index) is ir.Intrinsic and index.op in ("add", "subtract"):
            index = index.operands[0] if _is_nearly_zero(index.operands[1]) else index
        if type(index) is ir.Read and index.variable is counter:
            return True
    lazy = type(node) in (ir.Conditional, ir.Logic) or (
        type(node) is ir.Intrinsic and node.op == "map.get_or"
    )
    return any(_indexes(operand, counter) for operand in (operands[:1] if lazy else operands))
