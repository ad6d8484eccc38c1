"""Channels, streams and futures."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import Use, builtin
from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body
from transpiler.check.typing.collections import wrong_kind
from transpiler.check.typing.conversions import coerce, open_value, operand
from transpiler.check.typing.widening import widen
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import INT, UNIT
from transpiler.syntax import tree

_NOUNS = {"chan": "a channel", "stream": "a stream", "sub": "a subscription", "future": "a future"}


def handle(cx: Body, node: tree.Expr, kind: str, user: str) -> ir.Expr:
    value = operand(cx, node)
    if not (isinstance(value.type, ty.HandleType) and value.type.kind == kind):
        raise wrong_kind(cx, node, f"{user} needs {_NOUNS[kind]}", value.type)
    return value


def put(cx: Body, kind: str, user: str, target: tree.Expr, node: tree.Expr) -> ir.Expr:
    destination = handle(cx, target, kind, user)
    element = destination.type.parts[0]
    value = open_value(cx, node, element)
    if lattice.is_open(element):
        widen(cx, target, ty.handle_of(kind, value.type))
    value = coerce(cx, value, element, node, f"a value for this `{destination.type}`")
    return cx.at(target).op(
        "chan.send" if kind == "chan" else "stream.emit", UNIT, destination, value
    )


def take(cx: Body, kind: str, user: str, node: tree.Expr) -> ir.Expr:
    source = handle(cx, node, kind, user)
    op = {"chan": "chan.receive", "sub": "stream.receive", "future": "future.await"}[kind]
    return cx.at(node).op(op, source.type.parts[0], source)


@builtin("make_chan", 1)
def make_chan(use: Use) -> ir.Expr:
    return use.at.op("chan.new", ty.handle_of("chan", lattice.UNKNOWN), use.typed(0, INT))


@builtin("make_stream", 1, 2)
def make_stream(use: Use) -> ir.Expr:
    buffer = use.typed(0, INT)
    replay = use.typed(1, INT) if use.args[1:] else build.integer(0)
    return use.at.op("stream.new", ty.handle_of("stream", lattice.UNKNOWN), buffer, replay)


@builtin("send emit publish", 2)
def send(use: Use) -> ir.Expr:
    return put(use.cx, "chan" if use.name == "send" else "stream", f"`{use.name}`", *use.args)


@builtin("recv recv_sub", 1)
def receive(use: Use) -> ir.Expr:
    return take(use.cx, "chan" if use.name == "recv" else "sub", f"`{use.name}`", use.args[0])


@builtin("subscribe", 1)
@builtin("subscribe_limit", 2)
def subscribe(use: Use) -> ir.Expr:
    stream = handle(use.cx, use.args[0], "stream", f"`{use.name}`")
    limit = use.typed(1, INT) if use.args[1:] else build.integer(0)
    return use.at.op("stream.subscribe", ty.handle_of("sub", stream.type.parts[0]), stream, limit)


@builtin("await_all", 1)
def await_all(use: Use) -> ir.Expr:
    at, futures = use.at, use.items(0)
    future = futures.type.parts[0]
    if not (isinstance(future, ty.HandleType) and future.kind == "future"):
        use.cx.require_known(future)
        raise use.needs(0, "a list of futures", futures.type)
    results = at.new_list("results", future.element)
    at.each(
        futures, lambda f: [at.push(results, at.op("future.await", future.element, ir.Read(f)))]
    )
    return at.result(ir.Read(results))
