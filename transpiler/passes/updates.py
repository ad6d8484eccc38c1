"""Lets `x = append(x, v)` take the list out of `x`, so that it can grow where it is.

The place may be a variable, a field, an element or a map's value, and the operation may be a call.
Nothing may look at the place while it is empty, so the other operands are evaluated first:

    g[i] = append(g[i], len(g[i]))    becomes    let n = len(g[i]); g[i] = append(move(g[i]), n)
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.footprint import Footprint
from transpiler.analysis.places import BAD_INDEX, OUTSIDE, PANICS, VISIBLE, WRITES, reading
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import is_borrowed, is_local
from transpiler.ir.program import Function
from transpiler.ir.types import ANY, BIGINT, PRIMITIVES, STRING, ListType, RecordType, SetType, Type
from transpiler.passes.build import clone, spill

# How many statements may come between taking a value into a variable and storing it back.
_MAX_GAP = 12
_LOOKUPS = {"list.set": "list.get", "map.set": "map.get_or"}

# A node, and the position of one of its operands.
_Operand = tuple[ir.Stmt | ir.Expr, int]


def move_updated_values(outer: Function, effects: Effects) -> None:
    for function, block in effects.blocks.get(outer, ()):
        updater = _Updater(function, effects)
        for index, statement in enumerate(block):
            updater.statement(statement, block, index)


def _can_grow(type: Type) -> bool:
    if type in PRIMITIVES:
        return False
    return isinstance(type, (ListType, SetType)) or type in (STRING, ANY, BIGINT)


def _store_in(statement: ir.Stmt) -> ir.Stmt | ir.Expr | None:
    """The node that stores its last operand in the place that the others give."""
    if type(statement) is ir.Assign or type(statement) is ir.SetField:
        return statement
    if type(statement) is ir.Evaluate:
        value = statement.operands[0]
        if type(value) is ir.Intrinsic and value.op in _LOOKUPS:
            return value
    return None


def _same(left: ir.Expr, right: ir.Expr) -> bool:
    if type(left) is not type(right) or left.type is not right.type:
        return False
    if isinstance(left, (ir.Sequence, ir.Closure, ir.ForeignCall)):
        return False
    for name in ("variable", "value", "field", "op", "function", "variant"):
        if getattr(left, name, None) != getattr(right, name, None):
            return False
    return _all_same(left.operands, right.operands)


def _all_same(left: list[ir.Expr], right: list[ir.Expr]) -> bool:
    return len(left) == len(right) and all(map(_same, left, right))


def _is_target(store: ir.Stmt | ir.Expr, place: ir.Expr) -> bool:
    if type(store) is ir.Assign:
        return type(place) is ir.Read and place.variable is store.variable
    if type(store) is ir.SetField:
        alike = type(place) is ir.GetField and place.field is store.field
    else:
        assert type(store) is ir.Intrinsic
        alike = type(place) is ir.Intrinsic and place.op == _LOOKUPS[store.op]
    given = store.operands[:-1]
    return alike and _all_same(given, place.operands[: len(given)])


def _route(store: ir.Stmt | ir.Expr, user: ir.Expr) -> list[_Operand]:
    """The operations that the store's old value goes through, the first of them first."""
    if type(user) is ir.Intrinsic:
        positions = range(INTRINSICS[user.op].reuses + 1)
    else:
        positions = range(len(user.operands) if isinstance(user, (ir.Call, ir.CallValue)) else 0)
    for position in positions:
        operand = user.operands[position]
        if operand.type is user.type:
            if _is_target(store, operand):
                return [(user, position)]
            if route := _route(store, operand):
                route.append((user, position))
                return route
    return []


class _Updater:
    __slots__ = ("_effects", "_function", "_line")

    def __init__(self, function: Function, effects: Effects) -> None:
        self._function = function
        self._effects = effects
        self._line = 0

    def statement(self, node: ir.Stmt, block: list[ir.Stmt], index: int) -> None:
        if node.blocks or not node.operands:
            return
        self._line = node.line
        store = _store_in(node)
        operands = (store or node).operands
        value = operands[-1]
        if _can_grow(value.type):
            if store and (route := _route(store, value)):
                self._update(node, store, route)
                return
            self._clear_the_way(operands, len(operands) - 1)
        elif type(value) is ir.New and type(value.type) is RecordType:
            for position in range(len(value.operands)):
                self._clear_the_way(value.operands, position)
        if type(node) is ir.Declare and is_local(node.variable):
            taker = value if type(value) is ir.Call else node
            for position, place in enumerate(taker.operands):
                if _can_grow(place.type) and is_borrowed(place):
                    self._check_out(taker, position, block[index + 1 : index + 1 + _MAX_GAP])

    def _footprint(self, nodes: list[ir.Expr] | list[ir.Stmt]) -> Footprint:
        return Footprint(nodes, self._effects)

    def _clear_the_way(self, operands: list[ir.Expr], position: int) -> None:
        """In `return xs[:len(xs) - 1]`, makes the operand that can be reused the last use."""
        user = operands[position]
        if type(user) is not ir.Intrinsic or INTRINSICS[user.op].reuses < 0:
            return
        first, *others = user.operands
        whole = first.operands[0] if type(first) is ir.GetField else first
        if type(whole) is ir.Read and is_local(whole.variable) and first.type is not STRING:
            footprint = self._footprint(others)
            if whole.variable in footprint.reads and not footprint.disturbs(
                self._footprint([first])
            ):
                ahead: list[ir.Stmt] = []
                self._hoist([(user, index) for index in range(1, len(user.operands))], ahead)
                operands[position] = ir.Sequence(ahead, user)

    def _update(self, node: ir.Stmt, store: ir.Stmt | ir.Expr, route: list[_Operand]) -> None:
        first_user, position = route[0]
        place = first_user.operands[position]
        before = [(user, index) for user, at in reversed(route) for index in range(at)]
        after = [(user, i) for user, at in route for i in range(at + 1, len(user.operands))]
        others = self._footprint([user.operands[index] for user, index in before + after])
        finding = self._footprint([place])
        using = inner = 0
        for user, _ in route:
            inner = using
            using |= self._effects.of(user)
        slot = self._effects.places.slot(place)
        if finding.effects & (WRITES | OUTSIDE) or finding.has_statements or using & reading(slot):
            return

        local = place.variable if type(place) is ir.Read and is_local(place.variable) else None
        disturbed = others.disturbs(finding)
        panics = others.effects & PANICS and (not local or self._function in self._effects.catching)
        looks = others.effects & reading(slot) or local in others.reads or others.has_statements
        ahead: list[ir.Stmt] = []
        if disturbed or looks or panics:
            # Operands are evaluated ahead of the inner operations, and of finding the place.
            crosses = inner & (VISIBLE | PANICS) or (inner and others.effects & WRITES)
            early = self._footprint([user.operands[index] for user, index in before])
            if crosses or (finding.effects & PANICS and early.effects & VISIBLE):
                if not (disturbed or looks or local):
                    first_user.operands[position] = ir.Move(place, guarded=True)
                return
            if disturbed:
                if not using & (VISIBLE | PANICS) and not before and not local:
                    self._release_late(node, store, route[0], after)
                return
            self._hoist(before, ahead)
            risk = finding.effects & PANICS
            if risk and others.effects & (VISIBLE | (BAD_INDEX if risk != BAD_INDEX else 0)):
                ahead.append(ir.Evaluate(clone(place), self._line))
            self._hoist(after, ahead)
        # Whether a panic could expose a local is for liveness to say.
        if not (local and (using if ahead else using | others.effects) & PANICS):
            first_user.operands[position] = ir.Move(place, guarded=bool(using & PANICS))
        if ahead:
            node.operands[0] = ir.Sequence(ahead, node.operands[0])

    def _release_late(
        self, node: ir.Stmt, store: ir.Stmt | ir.Expr, first: _Operand, after: list[_Operand]
    ) -> None:
        """The other operands may change the place, so its value is shared until they are done.
        Emptying the place then leaves that value with one owner again."""
        user, position = first
        ahead: list[ir.Stmt] = []
        place = clone(user.operands[position])
        for index, given in enumerate(store.operands[:-1]):
            store.operands[index] = spill(given, ahead, self._line)
            place.operands[index] = clone(store.operands[index])
        user.operands[position] = spill(clone(place), ahead, self._line, "old")
        self._hoist(after, ahead)
        ahead.append(ir.Evaluate(ir.Move(place), self._line))
        node.operands[0] = ir.Sequence(ahead, node.operands[0])

    def _hoist(self, operands: list[_Operand], ahead: list[ir.Stmt]) -> None:
        for user, index in operands:
            value = user.operands[index]
            fixed = type(value) is ir.Read and not value.variable.reassigned
            if type(value) is not ir.Constant and not fixed:
                user.operands[index] = spill(value, ahead, self._line)

    def _check_out(self, taker: ir.Stmt | ir.Expr, position: int, following: list[ir.Stmt]) -> None:
        """In `var row = g[i]; row = append(row, v); g[i] = row`, the first statement moves.

        So it does in `let popped = pop(g[i]); g[i] = popped.rest`.
        """
        place = taker.operands[position]
        for count, statement in enumerate(following):
            store = _store_in(statement)
            if store and _is_target(store, place):
                meanwhile = [*taker.operands[:position], *taker.operands[position + 1 :]]
                between = Footprint(
                    [*meanwhile, *following[:count], ir.Return(store.operands[-1], 0)],
                    self._effects,
                )
                between.effects |= self._effects.of(taker)
                break
        else:
            return
        finding, slot = self._footprint([place]), self._effects.places.slot(place)
        if not slot or finding.effects & (WRITES | OUTSIDE) or finding.has_statements:
            return
        looks = (between.effects | self._footprint(place.operands).effects) & reading(slot)
        if not looks and not between.disturbs(finding) and between.exits == 1:
            taker.operands[position] = ir.Move(place, guarded=bool(between.effects & PANICS))
