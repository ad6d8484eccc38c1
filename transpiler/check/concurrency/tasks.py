"""Futures, scopes and the arrows of channels."""

from __future__ import annotations

from transpiler.check.builtins.concurrency import put, take
from transpiler.check.concurrency.agents import agent_named, spawn_agent
from transpiler.check.model import synthetic
from transpiler.check.model.context import Body
from transpiler.check.typing.conversions import value_of
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import UNIT, Type
from transpiler.syntax import tree


def _start(cx: Body, node: tree.Expr, want: Type | None) -> ir.Expr:
    task = cx.nested(UNIT)
    task.barrier = "a task"
    value = value_of(task, node, want.element if isinstance(want, ty.HandleType) else None)
    future = ty.handle_of("future", value.type)
    return cx.at(node).op("future.start", future, cx.closure([], value, node))


def async_value(cx: Body, node: tree.Async, want: Type | None) -> ir.Expr:
    return _start(cx, node.value, want)


def await_value(cx: Body, node: tree.Await, want: Type | None) -> ir.Expr:
    return take(cx, "future", "`await`", node.value)


def spawn(cx: Body, node: tree.Spawn, want: Type | None) -> ir.Expr:
    """`spawn f(x)` takes its arguments at once, and runs only the call as a task."""
    call, at = node.call, cx.at(node)
    agent = agent_named(cx, call.callee)
    if agent is not None:
        return at.result(ir.Read(spawn_agent(cx, at, agent, call)[0]))
    args: list[tree.Expr] = [
        arg
        if isinstance(arg, tree.Lambda)
        else synthetic.Checked(arg, ir.Read(at.declare("argument", value_of(cx, arg))))
        for arg in call.args
    ]
    return at.result(_start(cx, tree.Call(call.start, call.end, call.callee, args), want))


def receive(cx: Body, node: tree.Receive, want: Type | None) -> ir.Expr:
    return take(cx, "chan", "`<-`", node.channel)


def send(cx: Body, node: tree.Send, out: list[ir.Stmt]) -> None:
    out.append(cx.at(node).discard(put(cx, "chan", "`<-`", node.channel, node.value)))


def scope(cx: Body, node: tree.Scope, out: list[ir.Stmt]) -> None:
    inner, at = cx.nested(UNIT), cx.at(node)
    inner.barrier = "a `scope`"
    function = cx.function("scope", [], UNIT, at.line)
    function.body = inner.statements(node.body.statements)
    out.append(at.run("scope.run", ir.Closure(function)))
