"""Expressions that choose among branches."""

from __future__ import annotations

from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.typing.conversions import close, coerce, condition, convert, mismatch
from transpiler.ir import nodes as ir
from transpiler.ir.types import ANY, UNIT, Type
from transpiler.ir.walk import completes, never_returns
from transpiler.syntax import tree


def block_value(cx: Body, node: tree.BlockExpr, want: Type | None) -> ir.Expr:
    at, nodes = cx.at(node), node.statements
    last = nodes[-1] if nodes else None
    cx.enter()
    value = None
    if type(last) is tree.ExprStatement:
        at.statements = cx.statements(nodes[:-1])
        value = cx.raw(last.value, want)
    else:
        at.statements = cx.statements(nodes)
    cx.leave()
    if value is None:
        return build.Action(ir.Block(ir.Label(), at.statements, at.line))
    return at.result(value)


def merge(
    cx: Body, values: list[ir.Expr], nodes: list[tree.Expr], want: Type | None
) -> list[ir.Expr]:
    """The branches with one type: `unit` if their values are not used, or there are none."""
    types = [value.type for value in values if not _leaves(value)]
    if want is UNIT or (all(type_ is UNIT for type_ in types) and (types or want is None)):
        pairs = zip(values, nodes, strict=True)
        return [build.Action(cx.at(n).discard(close(cx, value, n))) for value, n in pairs]
    type_ = _merged_type(cx, values, nodes, want)
    merged = []
    for value, node in zip(values, nodes, strict=True):
        if value.type is UNIT and _leaves(value):
            at = cx.at(node)
            value = ir.Sequence([at.discard(value)], at.panic(1, "unreachable", type_))
        merged.append(coerce(cx, value, type_, node, "this branch, like the others,"))
    return merged


def _leaves(value: ir.Expr) -> bool:
    if type(value) is build.Action:
        return not completes([value.statement])
    return never_returns(value.operands[0] if type(value) is ir.Sequence else value)


def _merged_type(
    cx: Body, values: list[ir.Expr], nodes: list[tree.Expr], want: Type | None
) -> Type:
    live = [(value, node) for value, node in zip(values, nodes, strict=True) if not _leaves(value)]
    if any(value.type is UNIT for value, _ in live):
        return ANY
    if want is not None and all(
        lattice.join(want, value.type) is want and convert(cx, value, want, node)
        for value, node in live
    ):
        return want
    type_: Type = UNKNOWN
    for value, node in live:
        joined = lattice.join(type_, value.type)
        if joined is None:
            if want is not None and all(convert(cx, v, want, n) for v, n in live):
                return want
            raise mismatch(cx, node, "this branch, like those before it,", type_, value.type)
        type_ = joined
    return type_


def if_value(cx: Body, node: tree.IfExpr, want: Type | None) -> ir.Expr:
    test = condition(cx, node.condition, "the condition of `if`")
    nodes = [node.then, node.otherwise or tree.NoneLiteral(node.start, node.end)]
    values = [cx.raw(branch, want) for branch in nodes]
    if node.otherwise is None and values[0].type is UNIT:
        want = UNIT
    then, otherwise = merge(cx, values, nodes, want)
    if then.type is not UNIT:
        return ir.Conditional(test, then, otherwise)
    at = cx.at(node)
    rest = [at.discard(otherwise)] if node.otherwise else []
    return build.Action(ir.If(test, [at.discard(then)], rest, at.line))
