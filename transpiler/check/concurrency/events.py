"""`stream S { }`: a record type with a list of handlers, which `emit` calls in order."""

from __future__ import annotations

from transpiler.check.expressions import records
from transpiler.check.model import build
from transpiler.check.model.context import Body, Unit
from transpiler.check.model.symbols import Origin, Scope, Traits
from transpiler.check.scoping import functions
from transpiler.check.typing import resolution
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.ir.types import UNIT
from transpiler.syntax import tree


def declare_stream(
    unit: Unit, origin: Origin, scope: Scope, node: tree.StreamDecl, event: ty.RecordType
) -> None:
    event.fields = resolution.resolve_fields(unit, origin, scope, node.fields)
    at = build.Builder(origin.source.line(node.start))
    handler_type = ty.function_of([event], UNIT)
    handlers = ir.Variable(f"{event.name}_handlers", ty.list_of(handler_type))
    unit.make_global(handlers)
    unit.prologue.append(at.assign(handlers, ir.New(handlers.type, [])))
    added, each = ir.Variable("handler", handler_type), ir.Variable("handler", handler_type)
    value = ir.Variable("event", event)
    deliver = at.discard(ir.CallValue([ir.Read(each), ir.Read(value)], UNIT, at.line))
    traits = unit.traits[event] = Traits("stream")
    for name, param, statement in (
        ("on", added, at.push(handlers, ir.Read(added))),
        ("emit", value, at.loop(each, ir.Read(handlers), [deliver])),
    ):
        label = unit.unique(f"{event.name}_{name}")
        function = Function(unit.library.name, label, [param], UNIT, origin.source.path, at.line)
        function.body = [statement]
        unit.library.functions.append(function)
        traits.helpers[name] = functions.ready_made(name, function, origin)


def stream_named(cx: Body, node: tree.NamedType) -> ty.RecordType:
    symbol = resolution.find_type(cx.unit, cx.origin, cx.scope, node)
    name = ".".join(node.parts)
    type_ = resolution.resolve(cx.unit, cx.origin, cx.scope, node) if symbol else None
    traits = cx.unit.traits.get(type_) if type_ else None
    if not (isinstance(type_, ty.RecordType) and traits and traits.kind == "stream"):
        near = None if symbol else did_you_mean(name, cx.scope.type_names())
        hint = near or f"declare it, as in `stream {name} {{ ... }}`"
        raise cx.refuse(node, f"there is no stream named `{name}`", hint)
    return type_


def call_helper(
    cx: Body, type_: ty.Type, name: str, args: list[ir.Expr], node: tree.Node
) -> ir.Expr:
    instance = functions.instance_of(cx.unit, cx.unit.traits[type_].helpers[name], [])
    return ir.Call(functions.use(cx, instance, node), args, cx.line(node))


def emit(cx: Body, node: tree.Emit, out: list[ir.Stmt]) -> None:
    stream = stream_named(cx, node.stream)
    if cx.notes:
        cx.notes.fields(cx.origin, node.fields, stream)
    event = records.fill(cx, stream, node.fields, node)
    out.append(cx.at(node).discard(call_helper(cx, stream, "emit", [event], node)))


def on(cx: Body, node: tree.On, out: list[ir.Stmt]) -> None:
    stream = stream_named(cx, node.stream)
    event = ir.Variable(node.variable.name, stream)
    if cx.notes:
        cx.notes.declared(event, cx.origin, node.variable)
    handler = functions.closure_of(cx, "handler", [event], UNIT, node.body)
    out.append(cx.at(node).discard(call_helper(cx, stream, "on", [handler], node)))
