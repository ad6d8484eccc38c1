"""What is known of ints at one point of a function.

All of it is upper bounds: of a value, of its negation, and of either of those less some length.
"""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import RESIZES
from transpiler.analysis.ranges import Range
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.walk import walk

_PURE = frozenset(("add", "subtract", "multiply", "divide", "remainder", "successor", "list.get"))
MEASURES = frozenset(("list.length", "string.length"))
# Beyond this the oldest are forgotten, so that a long function takes linear time.
_MOST_TERMS = 48


class Term:
    """All the expressions that are written alike. These variables and writes can change it."""

    __slots__ = ("is_length", "variables", "writes")

    def __init__(self, variables: frozenset[ir.Variable], writes: int, is_length: bool) -> None:
        self.variables = variables
        self.writes = writes
        self.is_length = is_length


ZERO = Term(frozenset(), 0, False)
# `{(sign, term): c}` says that `sign * value <= term + c`. None is changed once it is made.
Limits = dict[tuple[int, Term], int]
UP, DOWN = (1, ZERO), (-1, ZERO)
Facts = dict[Term, Limits]


def limits_of(value: Range) -> Limits:
    return {UP: value[1], DOWN: -value[0]}


def range_of(limits: Limits) -> Range:
    return -limits[DOWN], limits[UP]


def both(one: Limits, other: Limits) -> Limits:
    merged = one | {key: min(most, one.get(key, most)) for key, most in other.items()}
    # They contradict each other only in code that cannot run.
    return one if UP in merged and DOWN in merged and merged[UP] < -merged[DOWN] else merged


def either(one: Limits, other: Limits) -> Limits:
    if one is other:
        return one
    return {key: max(most, other[key]) for key, most in one.items() if key in other}


def moved(limits: Limits, amount: int) -> Limits:
    """Of the value plus the amount."""
    return {key: most + key[0] * amount for key, most in limits.items()}


def under_lengths(limits: Limits, slack: int) -> Limits:
    """Of something that is at most the value plus the slack."""
    return {key: most + slack for key, most in limits.items() if key[0] > 0 and key != UP}


def joined(ways: Iterable[Facts | None]) -> Facts | None:
    """What holds whichever way control came. None stands for a way that it never comes."""
    found = None
    for facts in ways:
        if found is None or facts is None:
            found = facts if found is None else found
        else:
            found = {it: either(limits, facts[it]) for it, limits in found.items() if it in facts}
    return found


def with_limits(facts: Facts, term: Term, limits: Limits) -> Facts:
    facts = facts | {term: both(facts.get(term, {}), limits)}
    if len(facts) > _MOST_TERMS:
        del facts[next(iter(facts))]
    return facts


def forgetting(
    facts: Facts, writes: int, variable: ir.Variable | None = None, grown: Term | None = None
) -> Facts:
    """After the writes and an assignment. `grown` is a length that they can only have raised."""
    kept = {}
    for term, limits in facts.items():
        if term is grown:
            kept[term] = {DOWN: limits.get(DOWN, 0)}
        elif not (term.writes & writes or variable in term.variables):
            kept[term] = {
                key: most
                for key, most in limits.items()
                if key[1] is grown or not (key[1].writes & writes or variable in key[1].variables)
            }
    return kept


class Terms:
    __slots__ = ("_by_key", "_effects", "_of_nodes", "_places")

    def __init__(self, effects: Effects) -> None:
        self._effects, self._places = effects, effects.places
        self._by_key: dict[object, Term] = {}
        self._of_nodes: dict[ir.Expr, Term | None] = {}

    def of(self, node: ir.Expr) -> Term | None:
        if node not in self._of_nodes:
            self._of_nodes[node] = self._find(node)
        return self._of_nodes[node]

    def of_variable(self, variable: ir.Variable) -> Term:
        if variable not in self._by_key:
            writes = self._places.write_variable(variable)
            self._by_key[variable] = Term(frozenset([variable]), writes, False)
        return self._by_key[variable]

    def length_of(self, whole: Term | None) -> Term | None:
        return self._made("length", [whole], RESIZES)

    def changes_in(self, term: Term, loop: ir.Stmt) -> bool:
        return any(
            self._effects.of(node) & term.writes
            or (type(node) is ir.Assign and node.variable in term.variables)
            or (isinstance(node, ir.Stmt) and not term.variables.isdisjoint(declared_by(node)))
            for node in walk(loop.blocks[0], closures=False)
        )

    def _find(self, node: ir.Expr) -> Term | None:
        if type(node) is ir.Read:
            return self.of_variable(node.variable)
        if type(node) is ir.Constant:
            return self._made(node.value, [], 0) if node.type is ty.INT else None
        if type(node) is ir.Share:
            return self.of(node.operands[0])
        if type(node) is ir.GetField:
            return self._made(node.field, [self.of(node.operands[0])], self._places.slot(node))
        if type(node) is not ir.Intrinsic:
            return None
        if node.op in MEASURES:
            return self.length_of(self.of(node.operands[0]))
        if node.op not in _PURE or (node.op != "list.get" and node.type is not ty.INT):
            return None
        return self._made(node.op, [*map(self.of, node.operands)], self._places.slot(node))

    def _made(self, label: object, parts: list[Term | None], writes: int) -> Term | None:
        key = (label, *parts)
        if key not in self._by_key:
            variables: frozenset[ir.Variable] = frozenset()
            for part in parts:
                if part is None:
                    return None
                variables, writes = variables | part.variables, writes | part.writes
            self._by_key[key] = Term(variables, writes, label == "length")
        return self._by_key[key]
