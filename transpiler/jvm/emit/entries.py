"""Searches a map once for a key that is looked up again and again.

    if k in m { m[k] = m[k] + 1 }

Until a map loses an entry it renumbers none, so the number that one search finds serves those after
it, as long as the map `knows` it. It is kept in an `int`, which is -1 until the key has been found.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import is_same
from transpiler.jvm.emit.types import bare

_LOOKUPS = ("map.contains", "map.get_or")


class Entry:
    __slots__ = ("key", "uses")

    def __init__(self, key: ir.Variable) -> None:
        self.key = key
        self.uses: list[ir.Expr] = []


_Known = dict[tuple[ir.Variable, ir.Variable], Entry]


def repeated_entries(body: list[ir.Stmt]) -> dict[ir.Stmt, list[Entry]]:
    """By the statement that first looks each up. Closures are not entered."""
    firsts: list[tuple[ir.Stmt, Entry]] = []
    _note_block(body, {}, firsts)
    repeated: dict[ir.Stmt, list[Entry]] = {}
    for statement, entry in firsts:
        if len(entry.uses) > 1:
            repeated.setdefault(statement, []).append(entry)
    return repeated


def _note_block(block: list[ir.Stmt], known: _Known, firsts: list[tuple[ir.Stmt, Entry]]) -> None:
    outer = len(known)
    for statement in block:
        store = statement.operands[0] if type(statement) is ir.Evaluate else None
        if type(store) is not ir.Intrinsic or store.op != "map.set":
            store = None
        nodes = [] if store and increment(store) else [*statement.operands]
        for node in nodes:
            nodes += node.operands
            if type(node) is ir.Intrinsic and node.op in _LOOKUPS and (pair := _pair(node)):
                if pair not in known:
                    known[pair] = Entry(pair[1])
                    firsts.append((statement, known[pair]))
                known[pair].uses.append(node)
        if store and (pair := _pair(store)) and pair in known:
            known[pair].uses.append(store)
        for inner in statement.blocks:
            _note_block(inner, known, firsts)
    while len(known) > outer:
        known.popitem()


def _pair(node: ir.Expr) -> tuple[ir.Variable, ir.Variable] | None:
    """The map and the key, if both are variables that keep their values."""
    table, key = bare(node.operands[0]), bare(node.operands[1])
    if type(table) is not ir.Read or type(key) is not ir.Read:
        return None
    is_plain = key.type is ty.INT or key.type is ty.STRING
    changes = table.variable.reassigned or key.variable.reassigned
    return (table.variable, key.variable) if is_plain and not changes else None


def increment(store: ir.Expr) -> ir.Expr | None:
    """The amount in `m[k] = m[k] + amount`, if evaluating it first makes no difference."""
    table, key, value = store.operands
    if type(value) is not ir.Intrinsic or value.op != "add" or value.type is not ty.INT:
        return None
    old, amount = value.operands
    if type(old) is not ir.Intrinsic or old.op != "map.get_or" or not is_same(amount, amount):
        return None
    same = map(is_same, old.operands, (table, key, ir.Constant(0, ty.INT)))
    return amount if all(same) else None
