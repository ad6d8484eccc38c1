"""Statements that direct control."""

from __future__ import annotations

from transpiler.check.expressions import operators
from transpiler.check.model import build
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.symbols import Broken, Local
from transpiler.check.typing import collections
from transpiler.check.typing.conversions import close, condition, operand, typed
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, INT, STRING, UNIT
from transpiler.syntax import tree

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def expression_statement(cx: Body, node: tree.ExprStatement, out: list[ir.Stmt]) -> None:
    cx.note_discarded(node.value)
    out.append(cx.at(node).discard(close(cx, cx.raw(node.value, UNIT), node.value)))


def guard(cx: Body, node: tree.Expr, role: str) -> ir.Expr:
    """A condition whose error does not stop the block under it from being checked."""
    scope = cx.scope
    try:
        return condition(cx, node, role)
    except Refusal as refused:
        cx.abandon(node, refused, scope)
        return build.boolean(False)


def if_statement(cx: Body, node: tree.If, out: list[ir.Stmt]) -> None:
    test = guard(cx, node.condition, "the condition of `if`")
    then = cx.block(node.then.statements)
    otherwise: list[ir.Stmt] = []
    if isinstance(node.otherwise, tree.If):
        if_statement(cx, node.otherwise, otherwise)
    elif node.otherwise is not None:
        otherwise = cx.block(node.otherwise.statements)
    out.append(ir.If(test, then, otherwise, cx.line(node)))


def _loop_body(cx: Body, label: ir.Label, body: tree.Block) -> list[ir.Stmt]:
    cx.loops.append(label)
    statements = cx.block(body.statements)
    cx.loops.pop()
    return statements


def while_loop(cx: Body, node: tree.While, out: list[ir.Stmt]) -> None:
    label = ir.Label()
    test = guard(cx, node.condition, "the condition of `while`")
    out.append(ir.While(label, test, _loop_body(cx, label, node.body), cx.line(node)))


def _rounds(
    cx: Body, node: tree.For | tree.ForRange, type_: ty.Type
) -> tuple[ir.Label, ir.Variable, list[ir.Stmt]]:
    """If the body assigns the loop's variable, it does so to a copy."""
    label = ir.Label()
    cx.enter()
    local = cx.bind(node.variable.name, node.variable, type_, mutable=True)
    body = _loop_body(cx, label, node.body)
    cx.leave()
    if not local.assigned:
        return label, local.variable, body
    original = ir.Variable(local.variable.name, type_)
    return label, original, [ir.Declare(local.variable, ir.Read(original), cx.line(node)), *body]


def range_loop(cx: Body, node: tree.ForRange, out: list[ir.Stmt]) -> None:
    bounds: list[ir.Expr] = [build.integer(0), build.integer(0)]
    try:
        bounds = [typed(cx, bound, INT, "a bound of a range") for bound in (node.low, node.high)]
    except Refusal as refused:
        cx.report(refused)
    label, variable, body = _rounds(cx, node, INT)
    out.append(ir.ForRange(label, variable, bounds[0], bounds[1], body, cx.line(node)))


def range_value(cx: Body, node: tree.Range, want: ty.Type | None) -> ir.Expr:
    low, high = (typed(cx, bound, INT, "a bound of a range") for bound in (node.low, node.high))
    return cx.at(node).numbers(low, high)


def for_loop(cx: Body, node: tree.For, out: list[ir.Stmt]) -> None:
    scope = cx.scope
    try:
        source = collections.copied_from_java(cx, operand(cx, node.source), node.source)
        if node.second is not None:
            out.append(_pair_loop(cx, node, node.second, source))
            return
        items = source if source.type is STRING else collections.items_of(cx, source, node.source)
        if items is None:
            needed = "`for` needs a list, set, map, string or range such as `0..n`"
            raise collections.wrong_kind(cx, node.source, needed, source.type)
    except Refusal:
        cx.scope = scope
        cx.enter()
        for name in filter(None, (node.variable, node.second)):
            cx.scope.values[name.name] = Broken()
        _loop_body(cx, ir.Label(), node.body)
        raise
    element = STRING if items.type is STRING else items.type.parts[0]
    label, variable, body = _rounds(cx, node, element)
    out.append(ir.ForEach(label, variable, items, body, cx.line(node)))


def _pair_loop(cx: Body, node: tree.For, second: tree.Name, source: ir.Expr) -> ir.Stmt:
    """Over a map's keys and values, or a list's positions and elements."""
    at = cx.at(node)
    if isinstance(source.type, ty.RecordType) and not source.type.name:
        source = collections.as_map(cx, source, node.source)
    position = ir.Variable("position", INT)
    type_ = source.type
    first: ir.Expr = ir.Read(position)
    if isinstance(type_, ty.ListType):
        values = at.declare("values", source)
    elif isinstance(type_, ty.MapType) or type_ is ANY:
        table = at.declare("table", source)
        keys = collections.items_of(cx, ir.Read(table), node)
        assert keys is not None
        first = at.element(at.declare("keys", keys), first)
        op, element = ("any.values", ANY) if type_ is ANY else ("map.values", type_.parts[1])
        values = at.declare("values", at.op(op, ty.list_of(element), ir.Read(table)))
    else:
        raise collections.wrong_kind(cx, node.source, "two names need a map or a list", type_)
    label = ir.Label()
    cx.enter()
    body: list[ir.Stmt] = [
        ir.Declare(cx.bind(name.name, name, value.type, mutable=True).variable, value, at.line)
        for name, value in ((node.variable, first), (second, at.element(values, ir.Read(position))))
    ]
    body += _loop_body(cx, label, node.body)
    cx.leave()
    loop = ir.ForRange(label, position, build.integer(0), at.length(values), body, at.line)
    return ir.Block(ir.Label(), [*at.statements, loop], at.line)


def jump(cx: Body, node: tree.Break | tree.Continue, out: list[ir.Stmt]) -> None:
    word, kind = ("break", ir.Break) if type(node) is tree.Break else ("continue", ir.Continue)
    if not cx.loops:
        inside = cx.barrier and cx.file_level is None
        where = f"cannot leave {cx.barrier}" if inside else "is not inside a loop"
        raise cx.refuse(node, f"`{word}` {where}")
    out.append(kind(cx.loops[-1], cx.line(node)))


def try_statement(cx: Body, node: tree.Try, out: list[ir.Stmt]) -> None:
    target = cx.unit.options.target
    if not target.unwinds:
        message = f"`try` is not available on {target.title}, which cannot unwind"
        keyword = tree.Node(node.start, node.start + len("try"))
        raise cx.refuse(
            keyword, message, "test for the failure first, or build for another platform"
        )
    body = cx.block(node.body.statements)
    cx.enter()
    code = Local(ir.Variable("code", INT), False, cx.attempt)
    if node.variable is not None:
        code = cx.bind(node.variable.name, node.variable, INT)
    handler = cx.block(node.handler.statements)
    cx.leave()
    out.append(ir.Try(body, code.variable, handler, cx.line(node)))


def expect(cx: Body, node: tree.Expect, out: list[ir.Stmt]) -> None:
    at, test = cx.at(node), node.condition
    written = " ".join(cx.origin.source.text[test.start : test.end].split())
    message: list[ir.Expr] = [build.text(f"expect failed: {written[:500]}")]
    if type(test) is tree.Binary and test.op in _COMPARISONS:
        holds = operators.compare(cx, test, *operators.comparands(cx, test))
        if type(holds) is ir.Intrinsic and len(holds.operands) == 2:
            for index, side in enumerate(("left: ", "right:")):
                held = at.declare(side.strip(": "), holds.operands[index])
                holds.operands[index] = ir.Read(held)
                message += [
                    build.text(f"\n  {side} "),
                    at.op("show", STRING, at.box(ir.Read(held))),
                ]
    else:
        holds = condition(cx, test, "what follows `expect`")
    text = at.op("string.concat", STRING, *message) if message[1:] else message[0]
    assert holds.type is BOOL
    failure = at.when(at.negation(holds), at.run("test.fail", text))
    out.append(ir.Block(ir.Label(), [*at.statements, failure], at.line))
