"""Finds the arithmetic that cannot wrap and the indexes that cannot miss.

It follows each function in order, and learns from its tests and from the indexes that have not
panicked. What holds ahead of a loop is taken to hold in every round, and what one round is seen to
break is given up. A function is followed again until nothing that it relied on has changed.
"""

from __future__ import annotations

from collections.abc import Container

from transpiler.analysis.confinement import Confinement
from transpiler.analysis.effects import Effects
from transpiler.analysis.facts import (
    DOWN,
    MEASURES,
    UP,
    Facts,
    Limits,
    Term,
    Terms,
    both,
    either,
    forgetting,
    joined,
    limits_of,
    moved,
    range_of,
    under_lengths,
    with_limits,
)
from transpiler.analysis.intervals import Holders, of_operation
from transpiler.analysis.places import WRITES
from transpiler.analysis.ranges import ANY_INT, MAX_INT, Range
from transpiler.analysis.stored_ints import StoredInts
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import GROWING
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import is_endless, never_returns, walk

_WRAPPING = frozenset(("add", "subtract", "multiply", "negate"))
_INDEXING = frozenset(("list.get", "list.set", "string.get", "string.character"))
SIGNS = {"add": 1, "subtract": -1}
# For each, whether its operands change places to make `left + gap <= right`, and the gap.
_ORDERS = {"less": (0, 1), "less_equal": (0, 0), "greater": (1, 1), "greater_equal": (1, 0)}
_UNKNOWN = limits_of(ANY_INT)


class Bounds:
    """No container or string of the back end's is longer than `longest`."""

    __slots__ = ("assumed", "in_range", "longest", "ranges", "terms", "unwrapped")

    def __init__(
        self, library: Library, effects: Effects, confinement: Confinement, longest: int = MAX_INT
    ) -> None:
        self.longest = longest
        self.terms = Terms(effects)
        self.ranges: dict[ir.Expr, Range] = {}
        self.unwrapped: set[ir.Expr] = set()
        # The operations whose index is in range, though it may count from the end.
        self.in_range: set[ir.Expr] = set()
        # Those whose index a back end has tested ahead of their loop.
        self.assumed: Container[ir.Expr] = ()
        _Follower(self, library, effects, confinement).follow_all()

    def of(self, node: ir.Expr) -> Range:
        return self.ranges.get(node, ANY_INT)

    def may_wrap(self, node: ir.Expr) -> bool:
        """Of the operation itself, whatever its operands have done."""
        can = type(node) is ir.Intrinsic and node.op in _WRAPPING and node.type is ty.INT
        return can and node not in self.unwrapped

    def is_position(self, access: ir.Expr) -> bool:
        """Whether its index is in range and counts from the start."""
        is_proved = access in self.in_range and self.of(access.operands[1])[0] >= 0
        return is_proved or access in self.assumed


class _Follower:
    def __init__(
        self, found: Bounds, library: Library, effects: Effects, confinement: Confinement
    ) -> None:
        self._found = found
        self._effects = effects
        self._terms = found.terms
        self._holders = Holders([*library.top_level, *confinement.functions])
        self._stored = StoredInts(library, effects.places, confinement, self._holders, found.of)
        self._facts: Facts = {}
        # The writes so far, of the statement that is being followed.
        self._writes = 0
        # What is known at each `Break` and `Continue`, by its kind and its label.
        self._jumps: dict[tuple[type, ir.Label], list[Facts | None]] = {}
        # For each loop, the limits that had to be loosened. None is for one that is given up.
        self._loosened: dict[ir.Stmt, dict[object, int | None]] = {}
        # The variables that stand for a sum of others, none of which changes.
        self._definitions: dict[ir.Variable, ir.Expr] = {}

    def follow_all(self) -> None:
        pending = self._holders.pending
        while pending:
            self._function: Function = next(iter(pending))
            del pending[self._function]
            self._holders.reader, self._definitions = self._function, {}
            self._block(self._function.body, {})

    def _block(self, statements: list[ir.Stmt], facts: Facts | None) -> Facts | None:
        """Gives what is known at its end. Of code that cannot run, nothing is."""
        self._facts, is_reached = facts or {}, facts is not None
        for node in statements:
            after = self._statement(node)
            self._facts, is_reached = after or {}, is_reached and after is not None
        return self._facts if is_reached else None

    def _statement(self, node: ir.Stmt) -> Facts | None:
        self._writes = 0
        if type(node) is ir.If:
            return joined([*map(self._block, node.blocks, self._test(node.operands[0]))])
        if type(node) is ir.While:
            head = self._facts = self._enter(node)
            inside, outside = self._test(node.operands[0])
            return self._rounds(node, head, inside, None if is_endless(node) else outside)
        values = self._operands(node)
        self._stored.note(node, self._function)
        if type(node) is ir.Declare or type(node) is ir.Assign:
            self._assign(node, values)
            return self._facts
        self._write(node)
        if isinstance(node, ir.Jump):
            self._jumps.setdefault((type(node), node.label), []).append(self._facts)
        if isinstance(node, (ir.Jump, ir.Return)) or any(map(never_returns, node.operands)):
            return None
        for variable in declared_by(node):
            self._facts = forgetting(self._facts, 0, variable)
        before = self._facts
        if type(node) is ir.Block:
            end = self._block(node.blocks[0], before)
            return joined([end, *self._jumps.pop((ir.Break, node.label), [])])
        if type(node) is ir.ForRange or type(node) is ir.ForEach:
            return self._for(node, values)
        if type(node) is ir.Try:
            end = self._block(node.blocks[0], before)
            return joined([end, self._block(node.blocks[1], self._despite(node.blocks[0], before))])
        return joined([self._block(it, before) for it in node.blocks]) if node.blocks else before

    def _despite(self, statements: list[ir.Stmt], facts: Facts) -> Facts:
        for node in walk(statements, closures=False):
            if type(node) is ir.Assign:
                facts = forgetting(facts, 0, node.variable)
        return forgetting(facts, WRITES)

    def _assign(self, node: ir.Declare | ir.Assign, values: list[Limits]) -> None:
        variable, value = node.variable, node.operands[0] if values else None
        term, grown = self._terms.of_variable(variable), None
        length = self._terms.length_of(term) if isinstance(variable.type, ty.ListType) else None
        op = value.op if type(value) is ir.Intrinsic else ""
        if value and length and op in GROWING and self._is_read_of(value.operands[0], term):
            grown = length
        self._facts = forgetting(self._facts, self._effects.of(node), variable, grown)
        if not value:
            return
        if variable.type is ty.INT:
            limits = {key: it for key, it in values[0].items() if variable not in key[1].variables}
            if type(value) is ir.Constant:
                limits = self._with_known_lengths(limits)
            self._facts = with_limits(self._facts, term, limits)
            source = self._terms.of(value)
            if source and not (source.writes or _any_reassigned(variable, *source.variables)):
                self._definitions[variable] = value
        elif length and type(value) is ir.New:
            self._facts = with_limits(self._facts, length, {DOWN: -len(value.operands)})
        elif length and op == "list.fill" and not self._may_change(value.operands[2], node):
            self._facts = with_limits(
                self._facts, length, {DOWN: -self._found.of(value.operands[2])[0]}
            )
            self._learn(value.operands[2], {(1, length): 0})

    def _may_change(self, count: ir.Expr, store: ir.Declare | ir.Assign) -> bool:
        term = self._terms.of(count)
        return not term or bool(term.writes) or store.variable in term.variables

    def _is_read_of(self, node: ir.Expr, variable: Term) -> bool:
        """A move leaves its variable to nothing else."""
        if type(node) is ir.Move:
            return self._terms.of(node.operands[0]) is variable and not variable.writes
        return self._terms.of(node) is variable and not variable.writes & self._writes

    def _with_known_lengths(self, limits: Limits) -> Limits:
        lengths = ((it, known) for it, known in self._facts.items() if it.is_length)
        return limits | {(1, it): limits[UP] + known.get(DOWN, 0) for it, known in lengths}

    def _for(self, loop: ir.ForRange | ir.ForEach, values: list[Limits]) -> Facts | None:
        counter = self._terms.of_variable(loop.variable)
        if type(loop) is ir.ForRange:
            # The loop keeps the counter's limits, if it keeps the lengths that are in them.
            limits = {**under_lengths(values[1], -1), DOWN: values[0][DOWN]}
            limits[UP] = max(values[1][UP] - 1, -limits[DOWN])
            self._holders.put(loop.variable, range_of(limits))
            self._facts = with_limits(self._facts, counter, limits)
        head = self._enter(loop)
        after = self._rounds(loop, head, head, head)
        return after and forgetting(after, 0, loop.variable)

    def _enter(self, loop: ir.Stmt) -> Facts:
        loosened = self._loosened.setdefault(loop, {})
        return {
            term: {
                key: max(most, least)
                for key, most in limits.items()
                if (least := loosened.get((term, key), most)) is not None
            }
            for term, limits in self._facts.items()
        }

    def _rounds(
        self, loop: ir.Labelled, head: Facts, inside: Facts, outside: Facts | None
    ) -> Facts | None:
        end = self._block(loop.blocks[0], inside)
        again = joined([end, *self._jumps.pop((ir.Continue, loop.label), [])])
        counter = self._terms.of_variable(loop.variable) if type(loop) is ir.ForRange else None
        for term, limits in head.items() if again is not None else ():
            for key, most in limits.items():
                now = (again or {}).get(term, {}).get(key)
                if term is counter and key not in (UP, DOWN):
                    # What this round has learnt of its counter says nothing of the next one.
                    now = None if self._terms.changes_in(key[1], loop) else most
                if now is None or now > most:
                    is_useful = now is not None and -1 <= now <= 0
                    self._loosened[loop][term, key] = now if is_useful else None
                    self._holders.pending[self._function] = None
        return joined([outside, *self._jumps.pop((ir.Break, loop.label), [])])

    def _test(self, node: ir.Expr) -> tuple[Facts, Facts]:
        """What is known if it holds, and if it does not."""
        op = node.op if isinstance(node, (ir.Intrinsic, ir.Logic)) else ""
        if op == "not":
            holds, fails = self._test(node.operands[0])
            return fails, holds
        if op == "&&":
            self._facts, fails = self._test(node.operands[0])
            holds, fails_later = self._test(node.operands[1])
            return holds, joined([fails, fails_later]) or {}
        if op == "||":
            holds, self._facts = self._test(node.operands[0])
            holds_later, fails = self._test(node.operands[1])
            return joined([holds, holds_later]) or {}, fails
        if op not in (*_ORDERS, "equal", "not_equal") or node.operands[0].type is not ty.INT:
            self._value(node)
            return self._facts, self._facts
        values = self._operands(node)
        before, sides = self._facts, [*zip(node.operands, values, strict=True)]
        if op in _ORDERS:
            turns, gap = _ORDERS[op]
            left, right = sides[::-1] if turns else sides
            holds = self._ordered(before, left, right, gap)
            return holds, self._ordered(before, right, left, 1 - gap)
        left, right = sides
        equal = self._ordered(self._ordered(before, left, right, 0), right, left, 0)
        unequal = before
        for lower, upper in (sides, sides[::-1]):
            if lower[1][UP] <= -upper[1][DOWN]:
                unequal = self._ordered(before, lower, upper, 1)
        return (equal, unequal) if op == "equal" else (unequal, equal)

    def _ordered(
        self, facts: Facts, left: tuple[ir.Expr, Limits], right: tuple[ir.Expr, Limits], gap: int
    ) -> Facts:
        self._facts = facts
        self._learn(left[0], {**under_lengths(right[1], -gap), UP: right[1][UP] - gap})
        self._learn(right[0], {DOWN: left[1][DOWN] - gap})
        return self._facts

    def _learn(self, node: ir.Expr, limits: Limits) -> None:
        term = self._terms.of(node)
        if not term or type(node) is ir.Constant or term.writes & self._writes:
            return
        self._facts = with_limits(self._facts, term, limits)
        if type(node) is ir.Read and node.variable in self._definitions:
            self._learn(self._definitions[node.variable], limits)
        elif type(node) is ir.Intrinsic and node.op in SIGNS and node in self._found.unwrapped:
            least, greatest = self._found.of(node.operands[1])
            if least == greatest:
                self._learn(node.operands[0], moved(limits, -least * SIGNS[node.op]))
        elif getattr(node, "op", "") == "successor" and self._found.of(node)[1] < ANY_INT[1]:
            self._learn(node.operands[0], moved(limits, -1))

    def _write(self, node: ir.Stmt | ir.Expr) -> None:
        if writes := self._effects.of(node) & WRITES:
            self._writes |= writes
            self._facts = forgetting(self._facts, writes)

    def _operands(self, node: ir.Stmt | ir.Expr) -> list[Limits]:
        values = [self._value(operand) for operand in node.operands]
        return [self._still(it) for it in values] if self._writes else values

    def _still(self, limits: Limits) -> Limits:
        return {key: most for key, most in limits.items() if not key[1].writes & self._writes}

    def _value(self, node: ir.Expr, accesses: list[ir.Intrinsic] | None = None) -> Limits:
        """`accesses` collects the indexing along a path. A back end may test a whole path at once,
        so nothing is learnt from one step until the last has been taken."""
        limits = _UNKNOWN
        if type(node) is ir.Constant:
            limits = limits_of((node.value, node.value)) if type(node.value) is int else limits
        elif type(node) is ir.Logic:
            self._facts = joined(self._test(node)) or {}
        elif type(node) is ir.Conditional:
            ways, values = [], []
            for branch, facts in zip(node.operands[1:], self._test(node.operands[0]), strict=True):
                self._facts = facts
                values.append(self._value(branch))
                ways.append(self._facts)
            self._facts, limits = joined(ways) or {}, either(*values)
        elif type(node) in (ir.GetField, ir.Share) or getattr(node, "op", "") in _INDEXING:
            limits = self._step(node, accesses)
        elif type(node) is ir.Intrinsic and node.op == "map.get_or":
            for operand in node.operands[:2]:
                self._value(operand)
            found, absent = self._facts, self._value(node.operands[2])
            self._facts = joined([found, self._facts]) or {}
            limits = either(limits_of(self._stored.read(node)), absent)
        else:
            values = self._operands(node)
            self._stored.note(node, self._function)
            self._write(node)
            if node.type is ty.INT:
                limits = self._result(node, values)
        if node.type is ty.INT:
            term = self._terms.of(node)
            if term in self._facts and not term.writes & self._writes:
                limits = both(limits, self._facts[term])
            self._found.ranges[node] = range_of(limits)
        return limits

    def _step(self, node: ir.Expr, outer: list[ir.Intrinsic] | None) -> Limits:
        accesses = [] if outer is None else outer
        is_store = type(node) is ir.Intrinsic and node.op == "list.set"
        self._value(node.operands[0], None if is_store else accesses)
        values = [self._value(operand) for operand in node.operands[1:]]
        if type(node) is ir.Intrinsic:
            self._decide(node, self._still(values[0]))
            accesses += [node] * (node.op != "string.character")
            self._stored.note(node, self._function)
        for access in accesses if outer is None else ():
            self._passed(access)
        self._write(node)
        return limits_of(self._stored.read(node)) if node.type is ty.INT else _UNKNOWN

    def _length_in(self, access: ir.Intrinsic) -> Term | None:
        length = self._terms.length_of(self._terms.of(access.operands[0]))
        return None if not length or length.writes & self._writes else length

    def _decide(self, access: ir.Intrinsic, index: Limits) -> None:
        self._found.in_range.discard(access)
        whole, length = access.operands[0], self._length_in(access)
        shortest = len(str(whole.value)) if type(whole) is ir.Constant else 0
        above, below = index[UP] - shortest, index[DOWN] - shortest
        if length:
            shortest = -min(self._facts.get(length, {}).get(DOWN, 0), 0)
            above = min(index[UP] - shortest, index.get((1, length), 0))
            below = min(index[DOWN] - shortest, index.get((-1, length), 1))
        if above < 0 and below <= 0:
            self._found.in_range.add(access)

    def _passed(self, access: ir.Intrinsic) -> None:
        limits = limits_of((-self._found.longest, self._found.longest))
        if length := self._length_in(access):
            limits |= {(1, length): -1, (-1, length): 0}
            least = max(self._found.of(access.operands[1])[0], 0)
            self._facts = with_limits(self._facts, length, {DOWN: -least - 1})
        self._learn(access.operands[1], limits)

    def _result(self, node: ir.Expr, values: list[Limits]) -> Limits:
        if type(node) is not ir.Intrinsic:
            return limits_of(self._stored.read(node))
        found = of_operation(node.op, [*map(range_of, values)], self._found.longest)
        self._found.unwrapped.discard(node)
        if not found:
            return _UNKNOWN
        self._found.unwrapped.add(node)
        limits = limits_of(found)
        if node.op in MEASURES and (length := self._terms.of(node)):
            return limits | {(1, length): 0}
        if node.op == "successor":
            return limits | under_lengths(values[0], 1)
        if node.op not in ("add", "subtract", "divide", "remainder"):
            return limits
        left, right = values
        if node.op in SIGNS:
            return limits | under_lengths(left, right[UP if node.op == "add" else DOWN])
        if max(left[DOWN], right[DOWN]) > 0:
            return limits
        return limits | under_lengths(*((left, 0) if node.op == "divide" else (right, -1)))


def _any_reassigned(*variables: ir.Variable) -> bool:
    return any(variable.reassigned for variable in variables)
