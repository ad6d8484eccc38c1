"""Finds the lists that never have a second name, and so need no identity of their own."""

from __future__ import annotations

from functools import cached_property

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import OUTSIDE, TASKS
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.ownership import place_in, variable_in
from transpiler.ir.program import Function, Library
from transpiler.ir.types import Field, ListType, RecordType, Type
from transpiler.ir.walk import blocks_in, walk

# Each gives a list that nothing else has.
_MAKERS = frozenset((
    *("list.append", "list.fill", "list.concat", "list.slice", "list.reverse", "list.sort"),
    *("list.order", "string.split", "set.items", "map.keys", "map.values"),
))  # fmt: skip
_IN_PLACE = frozenset(("list.get", "list.set", "list.length"))
# None keeps its first operand.
_USERS = _MAKERS | _IN_PLACE | {"list.find", "string.join", "equal", "not_equal"}
_USE_BOTH = frozenset(("list.concat", "list.order", "equal", "not_equal"))

# A function holds its result.
Holder = ir.Variable | Field | Function
_Node = ir.Stmt | ir.Expr


def is_fresh(value: ir.Expr) -> bool:
    return type(value) is ir.New or (type(value) is ir.Intrinsic and value.op in _MAKERS)


class Confinement:
    """A holder that is `alone` is only given fresh lists, and lets one out only at its last use.

    So is a private function's parameter that is `viewed`, of a list that no call of it changes,
    and one that is `lent` a caller's variable.
    """

    def __init__(self, library: Library, effects: Effects) -> None:
        self._library, self._effects = library, effects
        # With the closures.
        self.functions = library.all_functions()
        self._nodes: dict[Function, list[_Node]] = {}
        for function in self.functions:
            nodes = self._nodes[function] = [*walk(function.body, closures=False)]
            self.functions += (node.function for node in nodes if type(node) is ir.Closure)
        self.private = {it for it in library.functions if it.body and not it.exported}
        params = [it for each in self.private for it in each.params if _is_own_list(it)]

        # A holder is lost once any that it needs is. `None` is lost from the start.
        self._needed_by: dict[Holder | None, list[Holder]] = {}
        self._find_views()
        self.viewed = {it for it in params if not it.reassigned} - self._lost()

        self.lent = {it for it in params if it.borrowed} - self.viewed
        self.alone: set[Holder] = {*params, *filter(_is_own_list, library.globals)}
        self.alone.update(it for it in self.private if type(it.result) is ListType)
        self._needed_by = {}
        for function in self.functions:
            self._survey(function)
        for other in self._needed_by.keys() - self.alone:
            self._need(other, None)
        self.alone = self.alone - self._lost() | self.viewed
        self.lent &= self.alone

    def may_write(self, node: _Node, type_: Type) -> bool:
        """Whether the node itself may change a list of the type that was there before it ran."""
        effects = self._effects
        if type(node) is ir.Call and not effects.of(node) & (TASKS | OUTSIDE):
            effects = self._on_older_lists if _changes(effects, node, type_) else effects
        return _changes(effects, node, type_)

    @cached_property
    def _on_older_lists(self) -> Effects:
        stores: dict[ir.Variable, list[ir.Expr]] = {}
        nodes = [node for each in self._nodes.values() for node in each]
        for node in nodes:
            if type(node) is ir.Declare and _is_own_list(node.variable):
                stores[node.variable] = [*node.operands]
            elif type(node) is ir.Assign and node.variable in stores:
                stores[node.variable] += node.operands
        made: set[ir.Variable | None] = set()
        for variable, values in stores.items():
            if all(
                is_fresh(it) or _reserves(it, variable) or variable_in(it) in made for it in values
            ):
                made.add(variable)
        sets = (it for it in nodes if type(it) is ir.Intrinsic and it.op == "list.set")
        return _Without(self._library, {it for it in sets if variable_in(it.operands[0]) in made})

    def _need(self, holder: Holder | None, needed: Holder | None) -> None:
        if holder:
            self._needed_by.setdefault(needed, []).append(holder)

    def _lost(self) -> set[Holder | None]:
        lost: set[Holder | None] = {None}
        pending = [*lost]
        while pending:
            fresh = set(self._needed_by.get(pending.pop(), ())) - lost
            lost |= fresh
            pending += fresh
        return lost

    def _find_views(self) -> None:
        for node in (node for nodes in self._nodes.values() for node in nodes):
            for position, operand in enumerate(node.operands):
                if type(operand.type) is not ListType or type(node) in (ir.Move, ir.Share):
                    continue
                if type(node) is not ir.Call or node.function not in self.private:
                    if not _uses(node, position) or getattr(node, "op", "") == "list.set":
                        self._need(variable_in(operand), None)
                    continue
                param = node.function.params[position]
                self._need(variable_in(operand), param)
                meanwhile = [node, *walk(node.operands[position + 1 :], closures=False)]
                is_fixed = not (param.reassigned or param.captured)
                if not is_fixed or any(self.may_write(it, param.type) for it in meanwhile):
                    self._need(param, None)

    def _survey(self, function: Function) -> None:
        handovers = _handovers(function, self._nodes[function])
        for node in self._nodes[function]:
            if type(node) is ir.Declare and _is_own_list(node.variable):
                self.alone.add(node.variable)
            if type(node) is ir.Declare and node in handovers:
                self._need(node.variable, variable_in(node.operands[0]))
            elif type(node) is not ir.Move and type(node) is not ir.Share:
                for position, operand in enumerate(node.operands):
                    if type(operand.type) is ListType:
                        self._operand(node, position, self._taker(node, position, function))

    def _taker(self, node: _Node, position: int, function: Function) -> Holder | None:
        if type(node) is ir.Declare or type(node) is ir.Assign:
            return node.variable
        if type(node) is ir.Call:
            return node.function.params[position]
        if type(node) is ir.SetField:
            return node.field
        if type(node) is ir.New and isinstance(node.type, RecordType):
            places, field = self._effects.places, node.type.fields[position]
            if node.type not in places.boxed and node.type not in places.public:
                self.alone.add(field)
            return field
        return function if type(node) is ir.Return else None

    def _operand(self, node: _Node, position: int, taker: Holder | None) -> None:
        value = node.operands[position]
        place, variable = place_in(value), variable_in(value)
        giver = place.field if type(place) is ir.GetField else variable
        if taker in self.viewed or (isinstance(taker, ir.Variable) and _reserves(value, taker)):
            return
        if taker in self.lent and type(value) is ir.Read and not value.variable.library:
            self._need(taker, None if giver in self.viewed else giver)
            self._need(giver, taker)
            return
        # A handler may see a list that a guarded move has only shared.
        is_handed = variable and type(value) is ir.Move and not value.guarded
        if not is_fresh(value):
            source = value.function if type(value) is ir.Call else None
            self._need(taker, variable if is_handed else source)
        is_used = type(value) is not ir.Share and _uses(node, position)
        if not (is_handed or is_used) or (type(value) is ir.Read and _is_overtaken(node, position)):
            self._need(giver, None)


class _Without(Effects):
    """As if some stores were not there."""

    __slots__ = ("_ignored",)

    def __init__(self, library: Library, ignored: set[ir.Intrinsic]) -> None:
        self._ignored = ignored
        super().__init__(library)

    def of(self, node: _Node) -> int:
        return 0 if node in self._ignored else super().of(node)


def _changes(effects: Effects, node: _Node, type_: Type) -> bool:
    return bool(effects.of(node) & effects.places.elements(type_))


def _is_own_list(variable: ir.Variable) -> bool:
    return type(variable.type) is ListType and not (variable.captured or variable.exported)


def _uses(node: _Node, position: int) -> bool:
    if type(node) is ir.Intrinsic:
        return node.op in _USE_BOTH or (node.op in (*_USERS, "list.reserve") and position == 0)
    return type(node) is ir.ForEach


def _is_overtaken(node: _Node, position: int) -> bool:
    """Whether a call can change the list after it is found, and before the node looks at it."""
    return getattr(node, "op", "") not in _IN_PLACE and any(
        isinstance(later, (ir.Call, ir.CallValue))
        or (type(later) is ir.Intrinsic and INTRINSICS[later.op].flags & CALLS)
        for later in walk(node.operands[position + 1 :], closures=False)
    )


def _handovers(function: Function, nodes: list[_Node]) -> set[ir.Stmt]:
    """Each `let taker = giver` that is the last that a block has to do with a list of its own."""
    last = {node.variable: node for node in nodes if isinstance(node, (ir.Read, ir.Assign))}
    found: set[ir.Stmt] = set()
    for block in blocks_in(function.body):
        own = set()
        for node in block:
            if type(node) is not ir.Declare or type(node.variable.type) is not ListType:
                continue
            for value in node.operands if not node.variable.captured else ():
                giver = value.variable if type(value) is ir.Read else None
                if giver and giver in own and last[giver] is value:
                    found.add(node)
            own.add(node.variable)
    return found


def _reserves(value: ir.Expr, variable: ir.Variable) -> bool:
    is_reserve = type(value) is ir.Intrinsic and value.op == "list.reserve"
    return is_reserve and variable_in(value.operands[0]) is variable
