"""Finds the local lists that never have a second name, and so need no identity of their own."""

from __future__ import annotations

from transpiler.analysis.ranges import ANY_INT
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import CALLS, EFFECT, INTRINSICS
from transpiler.ir.program import Function
from transpiler.ir.types import ListType
from transpiler.ir.walk import blocks_in, walk

# Each gives a list that nothing else has.
_MAKERS = frozenset((
    *("list.append", "list.fill", "list.concat", "list.slice", "list.reverse", "list.sort"),
    *("list.order", "string.split", "set.items", "map.keys", "map.values"),
))  # fmt: skip
# None keeps its first operand.
_USERS = _MAKERS | {"list.get", "list.set", "list.length", "list.find", "string.join"}


def is_fresh(value: ir.Expr) -> bool:
    return type(value) is ir.New or (type(value) is ir.Intrinsic and value.op in _MAKERS)


def confined_lists(function: Function) -> set[ir.Variable]:
    """Each is only given fresh lists, and lets one out only at its last use."""
    declared: set[ir.Variable] = set()
    escaping: set[ir.Variable] = set()
    handovers = _handovers(function)
    for node in walk(function.body, closures=False):
        if node in handovers:
            declared.add(handovers[node][1])
            continue
        if isinstance(node, (ir.Declare, ir.Assign)) and type(node.variable.type) is ListType:
            if type(node) is ir.Declare and not node.variable.captured:
                declared.add(node.variable)
            if not all(is_fresh(value) or _reserves(value, node) for value in node.operands):
                escaping.add(node.variable)
        for position, operand in enumerate(node.operands):
            is_use = type(node) is ir.ForEach or (
                type(node) is ir.Intrinsic and node.op in _USERS and position == 0
            )
            if type(operand) is ir.Move:
                # A handler may see a list that a guarded move has only shared.
                is_use, operand = is_use or not operand.guarded, operand.operands[0]
            if type(operand) is ir.Read and not is_use and type(node) is not ir.Move:
                escaping.add(operand.variable)
    for giver, taker in handovers.values():
        if giver in escaping or giver not in declared:
            escaping.add(taker)
    return declared - escaping


def _handovers(function: Function) -> dict[ir.Expr | ir.Stmt, tuple[ir.Variable, ir.Variable]]:
    """Each `let taker = giver` that is the last that a block has to do with a list of its own."""
    nodes = walk(function.body, closures=False)
    last = {node.variable: node for node in nodes if isinstance(node, (ir.Read, ir.Assign))}
    found: dict[ir.Expr | ir.Stmt, tuple[ir.Variable, ir.Variable]] = {}
    for block in blocks_in(function.body):
        own = set()
        for node in block:
            if type(node) is not ir.Declare or type(node.variable.type) is not ListType:
                continue
            for value in node.operands if not node.variable.captured else ():
                giver = value.variable if type(value) is ir.Read else None
                if giver and giver in own and last[giver] is value:
                    found[node] = giver, node.variable
            own.add(node.variable)
    return found


def queues(function: Function, confined: set[ir.Variable]) -> set[ir.Variable]:
    """Those that lose their first element, and are otherwise only added to, read and measured."""
    found: set[ir.Variable] = set()
    others: set[ir.Variable | None] = set()
    updates: set[ir.Expr] = set()
    for node in walk(function.body, closures=False):
        if type(node) is ir.Assign and node.variable in confined:
            [value] = node.operands
            if type(value) is ir.Intrinsic and _list_in(value.operands[0]) is node.variable:
                found.update([node.variable] * is_rest(value))
                updates.update([value] * (is_rest(value) or only_added(value) is not None))
        is_read = type(node) is ir.Intrinsic and node.op in ("list.get", "list.length")
        if not (is_read or node in updates or type(node) is ir.Move):
            others.update(map(_list_in, node.operands))
    return found.difference(others)


def grown_alone(loop: ir.Stmt) -> list[ir.Variable]:
    """The lists that it appends to, and that get no second name while it runs."""
    grown: dict[ir.Variable, None] = {}
    others: set[ir.Variable | None] = set()
    updates: set[ir.Expr] = set()
    calls = False
    for node in walk([loop], closures=False):
        if isinstance(node, (ir.Declare, ir.Assign)):
            value = node.operands[0] if node.operands else None
            is_append = type(value) is ir.Intrinsic and only_added(value) is not None
            if value and is_append and _list_in(value.operands[0]) is node.variable:
                grown[node.variable] = None
                updates.add(value)
            else:
                others.add(node.variable)
        is_use = node in updates
        if type(node) is ir.Intrinsic:
            is_use |= node.op in ("list.get", "list.set", "list.length")
            calls |= bool(INTRINSICS[node.op].flags & (CALLS | EFFECT))
        calls |= isinstance(node, (ir.Call, ir.CallValue))
        if isinstance(node, ir.Stmt):
            others.update(declared_by(node))
        if type(node) is not ir.Move:
            others.update(map(_list_in, node.operands[is_use:]))
    return [it for it in grown if it not in others and not (calls and (it.library or it.captured))]


def is_rest(value: ir.Intrinsic) -> bool:
    """`list[1:]`"""
    bounds = [it.value for it in value.operands[1:] if type(it) is ir.Constant]
    return value.op == "list.slice" and bounds == [1, ANY_INT[1]]


def only_added(value: ir.Intrinsic) -> ir.Expr | None:
    """The `item` of `append(list, item)` and of `list + [item]`."""
    if value.op not in ("list.append", "list.concat"):
        return None
    more = value.operands[-1]
    if value.op == "list.concat" and type(more) is ir.New and len(more.operands) == 1:
        return more.operands[0]
    return more if value.op == "list.append" else None


def _list_in(node: ir.Expr) -> ir.Variable | None:
    node = node.operands[0] if type(node) is ir.Move else node
    return node.variable if type(node) is ir.Read else None


def _reserves(value: ir.Expr, store: ir.Declare | ir.Assign) -> bool:
    if type(value) is not ir.Intrinsic or value.op != "list.reserve":
        return False
    return any(
        type(it) is ir.Read and it.variable is store.variable for it in walk(value.operands[:1])
    )
