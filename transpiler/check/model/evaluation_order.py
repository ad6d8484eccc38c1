"""Whether a program could tell that an expression ran earlier or later than it is written."""

from __future__ import annotations

from collections.abc import Collection

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import EFFECT, INTRINSICS, PANICS, WRITES
from transpiler.ir.types import ANY
from transpiler.ir.walk import walk

_TOTAL = ("equal", "not_equal", "is_none", "any.holds")


def order_matters(values: Collection[ir.Expr]) -> bool:
    """Of two that may panic, the first decides the code that a handler sees."""
    return any(map(has_effects, values)) or sum(map(may_panic, values)) > 1


def has_effects(value: ir.Expr) -> bool:
    """Whether evaluating it may do more than read, or panic."""
    own: set[ir.Variable | ir.Label] = set()
    reached: set[ir.Variable | ir.Label] = set()
    for node in walk([value], closures=False):
        if isinstance(node, ir.Call | ir.CallValue | ir.ForeignCall | ir.SetField | ir.Return):
            return True
        if type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & (WRITES | EFFECT):
            return True
        if isinstance(node, ir.Declare | ir.Assign):
            (own if type(node) is ir.Declare else reached).add(node.variable)
        elif isinstance(node, ir.Labelled | ir.Jump):
            (own if isinstance(node, ir.Labelled) else reached).add(node.label)
    return not reached <= own


def may_panic(value: ir.Expr) -> bool:
    return any(
        type(node) is ir.Intrinsic
        and (
            INTRINSICS[node.op].flags & PANICS
            or (node.op not in _TOTAL and any(part.type is ANY for part in node.operands))
        )
        for node in walk([value])
    )
