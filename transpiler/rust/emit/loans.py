"""Which guarded moves become the runtime's `Loan`s, and so need not share where a panic is caught.

`heap = put(heap, v)` becomes

    let loan = Loan::new();
    HEAP.write(put(loan.lend(HEAP.take(), |old| HEAP.write(old)), v));
    loan.end();

A loan lasts from the move to the statement that fills the place again. Nothing in between may
leave early, write such a place, or let another task run.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from transpiler.analysis.cycles import components
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import ANY, FunctionType, ListType, SetType, reachable
from transpiler.ir.walk import blocks_in, walk
from transpiler.rust.emit.survey import Survey, symbol_of

_Node = ir.Stmt | ir.Expr

_MAX_STATEMENTS = 40
# Beside each function's symbol, and each function type's key for the closures of that type.
_ANY_CLOSURE = "any closure"
# Beside the kinds of place that code writes.
_WAITS, _WRITES_THROUGH_ANY = "waits", "writes through any"


class Loans:
    """`functions` are all that a program has. With `is_called`, Rust code can catch its panics."""

    __slots__ = (
        "_callees",
        "_foreign",
        "_has_tasks",
        "_nodes",
        "ending",
        "is_observed",
        "noted",
        "slots",
        "starting",
    )

    def __init__(self, functions: Sequence[Function], survey: Survey, is_called: bool) -> None:
        # Whether anything could ever find a place empty.
        self.is_observed = is_called or survey.catches or survey.has_tasks
        self.starting: dict[ir.Stmt, list[ir.Move]] = {}
        self.ending: dict[ir.Stmt, list[ir.Move]] = {}
        # The locals that are lent, and so must be places that a loan can write.
        self.slots: set[ir.Variable] = set()
        # The `list.set`s and the moves out of elements that may meet a list that is on loan.
        self.noted: set[_Node] = set()
        self._has_tasks = survey.has_tasks
        # The host's own function values may call back in, and would find the place empty.
        offered = (part for f in functions if is_called and f.exported for part in f.type.parts)
        self._foreign = survey.reachable(offered).keys()
        self._nodes: dict[Hashable, list[_Node]] = defaultdict(list)
        self._callees: dict[Hashable, list[Hashable]] = {_ANY_CLOSURE: []}
        if self.is_observed:
            self._plan(self._read(functions))

    def _read(self, functions: Sequence[Function]) -> list[Function]:
        """Finds what calls what. Gives the functions, and the closures in them."""
        bodies: list[tuple[Hashable, Function]] = [(symbol_of(each), each) for each in functions]
        for caller, function in bodies:
            nodes = list(walk(function.body, closures=False))
            self._nodes[caller] += nodes
            self._callees.setdefault(caller, []).extend(_called_by(nodes))
            for node in nodes:
                if type(node) is ir.Closure:
                    bodies.append((node.type.key, node.function))
                    self._callees[_ANY_CLOSURE].append(node.type.key)
                elif type(node) is ir.CallValue:
                    self._callees.setdefault(node.operands[0].type.key, [])
                elif type(node) is ir.Intrinsic and node.op == "any.cast":
                    for made in reachable([node.type]):
                        if isinstance(made, FunctionType):
                            self._callees.setdefault(made.key, []).append(_ANY_CLOSURE)
        return [function for _, function in bodies]

    def _plan(self, functions: Iterable[Function]) -> None:
        spans = [
            (node, span)
            for function in functions
            for block in blocks_in(function.body)
            for index, statement in enumerate(block)
            for node in (() if statement.blocks else walk([statement], closures=False))
            if type(node) is ir.Move and node.guarded and _is_lendable(node)
            if (span := _span(node, block[index : index + _MAX_STATEMENTS]))
        ]
        if not spans:
            return
        places = {_place(move.operands[0]) for move, _ in spans}
        deeds = self._deeds_of_callees({*places, _WAITS, _WRITES_THROUGH_ANY})
        during: dict[str, list[_Node]] = defaultdict(list)
        for move, span in spans:
            place, store = move.operands[0], _store(span[-1])
            nodes = [node for node in walk(span, closures=False) if node is not store]
            done = set(map(self._deed, nodes)).union(*(deeds[it] for it in _called_by(nodes)))
            unseen = () if type(place) is ir.Read else (_WRITES_THROUGH_ANY,)
            if done.isdisjoint((_place(place), _WAITS, *unseen)) and not _leaves(nodes):
                self.starting.setdefault(span[0], []).append(move)
                self.ending.setdefault(span[-1], []).append(move)
                during[move.type.key] += nodes
                if type(place) is ir.Read and is_local(place.variable):
                    self.slots.add(place.variable)
        for lent, nodes in during.items():
            self._note_writes(lent, nodes)

    def _deed(self, node: _Node) -> Hashable:
        if type(node) is ir.Intrinsic and node.op == "any.set":
            return _WRITES_THROUGH_ANY
        if type(node) is ir.CallValue and node.operands[0].type.key in self._foreign:
            return _WAITS
        if self._has_tasks and _calls_unknown(node) and getattr(node, "op", "") != "any.call":
            return _WAITS
        return _place(node) if _is_store(node) else None

    def _deeds_of_callees(self, wanted: set[Hashable]) -> dict[Hashable, set[Hashable]]:
        """A callee's locals are its own, even in a call of the very function that lends one."""
        wanted = {it for it in wanted if not (isinstance(it, ir.Variable) and is_local(it))}
        deeds: dict[Hashable, set[Hashable]] = {}
        for component in components(self._callees):
            done: set[Hashable] = set()
            for caller in component:
                done |= wanted.intersection(map(self._deed, self._nodes[caller]))
                done.update(*(deeds.get(callee, ()) for callee in self._callees[caller]))
            deeds |= dict.fromkeys(component, done)
        return deeds

    def _note_writes(self, lent: str, nodes: list[_Node]) -> None:
        """An `any` may hold a list of any type."""
        reached = list(dict.fromkeys(_called_by(nodes)))
        seen = set(reached)
        for caller in reached:
            fresh = set(self._callees[caller]) - seen
            seen |= fresh
            reached += fresh
            nodes += self._nodes[caller]
        for node in nodes:
            access = node.operands[0] if type(node) is ir.Move else node
            op = "list.get" if type(node) is ir.Move else "list.set"
            is_write = type(access) is ir.Intrinsic and access.op == op
            if is_write and lent in (ANY.key, access.operands[0].type.key):
                self.noted.add(node)


def _is_lendable(move: ir.Move) -> bool:
    """A string that is shared still grows in place."""
    return isinstance(move.type, (ListType, SetType)) or move.type is ANY


def _store(statement: ir.Stmt) -> _Node:
    return statement.operands[0] if type(statement) is ir.Evaluate else statement


def _is_store(node: _Node) -> bool:
    if type(node) is ir.Intrinsic:
        return node.op in ("list.set", "map.set")
    return type(node) is ir.Assign or type(node) is ir.SetField


def _place(node: _Node) -> Hashable:
    """The kind of place that it reads or stores in. Libraries share these by name."""
    if isinstance(node, (ir.Read, ir.Assign)):
        variable = node.variable
        return variable if variable.library is None else ("global", variable.library, variable.name)
    field = node.field.name if isinstance(node, (ir.GetField, ir.SetField)) else ""
    return node.operands[0].type.key, field


def _span(move: ir.Move, following: list[ir.Stmt]) -> list[ir.Stmt]:
    place = _place(move.operands[0])
    for count, store in enumerate(map(_store, following), 1):
        if _is_store(store) and _place(store) == place:
            return following[:count]
    return []


def _leaves(nodes: list[_Node]) -> bool:
    inner = {node.label for node in nodes if isinstance(node, ir.Labelled)}
    return any(
        type(node) is ir.Return or (isinstance(node, ir.Jump) and node.label not in inner)
        for node in nodes
    )


def _calls_unknown(node: _Node) -> bool:
    return type(node) is ir.Intrinsic and bool(INTRINSICS[node.op].flags & CALLS)


def _called_by(nodes: Iterable[_Node]) -> Iterable[Hashable]:
    for node in nodes:
        if type(node) is ir.Call:
            yield symbol_of(node.function)
        elif type(node) is ir.CallValue:
            yield node.operands[0].type.key
        elif _calls_unknown(node):
            yield _ANY_CLOSURE
