"""Agents and supervisors.

An agent is a record whose last field is a mailbox. Each intent is two methods: the one that
others call posts a closure to the mailbox, and the closure calls the one with the body.
"""

from __future__ import annotations

from transpiler.check.concurrency.events import call_helper, stream_named
from transpiler.check.model import build, lattice, synthetic
from transpiler.check.model.context import Attempt, Body, Hints, Refusal, Unit, refusal
from transpiler.check.model.symbols import (
    Broken,
    FunSymbol,
    Local,
    Namespace,
    Origin,
    Scope,
    Traits,
)
from transpiler.check.scoping import functions, names
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import typed, value_of
from transpiler.check.typing.zero import zero_value
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import UNIT
from transpiler.syntax import tree

DEFAULT_RESTARTS = 3


def declare_agent(
    unit: Unit, origin: Origin, scope: Scope, node: tree.AgentDecl, agent: ty.RecordType
) -> None:
    traits = unit.traits[agent] = Traits("agent")
    traits.inside = {}

    def function(declaration: tree.FunDecl, name: str, is_method: bool = True) -> FunSymbol:
        symbol = FunSymbol(name, declaration, scope, origin)
        symbol.receiver = agent if is_method else None
        return symbol

    if len(node.fields) > resolution.MAX_MEMBERS:
        unit.report(resolution.too_many(origin, node.fields[resolution.MAX_MEMBERS], "fields"))
    members: list[tree.Let | tree.FunDecl] = [*node.fields, *node.intents]
    for member in members:
        if agent.field(member.name) or member.name in traits.methods:
            message = f"`{agent.name}` already has a member named `{member.name}`"
            unit.report(refusal(origin, member, message))
        elif isinstance(member, tree.FunDecl) and member.type_params:
            unit.report(refusal(origin, member, "an intent cannot be generic"))
        elif isinstance(member, tree.FunDecl):
            traits.inside[member.name] = function(member, f"handle_{member.name}")
            traits.methods[member.name] = function(_posting(member, traits), member.name)
        else:
            field = ty.Field(member.name, _field_type(unit, origin, scope, member))
            agent.fields.append(field)
            if member.value is not None:
                initial = _initial_value(member, member.value, field)
                traits.helpers[field.name] = function(initial, f"{agent.name}_{field.name}", False)
    name = "mailbox"
    while agent.field(name):
        name += "_"
    agent.fields.append(ty.Field(name, ty.MAILBOX))
    start = synthetic.Generated(node, lambda cx: _start(cx, node))
    # The key cannot be the name of a field.
    traits.helpers["(start)"] = function(_function(node, [], None, start, False), "start")


def _field_type(unit: Unit, origin: Origin, scope: Scope, node: tree.Let) -> ty.Type:
    try:
        if node.type is not None:
            return resolution.resolve(unit, origin, scope, node.type)
        if node.value is None:
            raise refusal(origin, node, f"`{node.name}` needs a type or a value")
        cx = Body(unit, origin, Scope(scope), Attempt(Hints()), UNIT)
        return lattice.settled(value_of(cx, node.value).type)
    except Refusal as refused:
        unit.report(refused)
        return ty.ANY


def _function(
    node: tree.Node,
    params: list[tree.Param],
    result: tree.Type | None,
    value: tree.Expr,
    gives: bool,
) -> tree.FunDecl:
    start, end = node.start, node.end
    last = tree.Return(start, end, value) if gives else tree.ExprStatement(start, end, value)
    body = tree.Block(start, end, [last])
    return tree.FunDecl(start, end, "", start, [], params, result, body, False)


def _initial_value(node: tree.Let, value: tree.Expr, field: ty.Field) -> tree.FunDecl:
    checked = synthetic.Generated(value, lambda cx: typed(cx, value, field.type, f"`{node.name}`"))
    return _function(node, [], node.type, checked, True)


def _self(cx: Body) -> ir.Variable:
    assert cx.attempt.instance is not None
    return cx.attempt.instance.function.params[0]


def _mailbox(agent: ir.Variable) -> ir.Expr:
    assert isinstance(agent.type, ty.RecordType)
    return ir.GetField(ir.Read(agent), agent.type.fields[-1])


def _posting(intent: tree.FunDecl, traits: Traits) -> tree.FunDecl:
    """An intent without a result is queued. One with a result waits for it."""

    def post(cx: Body) -> ir.Expr:
        assert cx.attempt.instance is not None
        handler = functions.instance_of(cx.unit, traits.inside[intent.name], [])
        arguments: list[ir.Expr] = [ir.Read(p) for p in cx.attempt.instance.function.params]
        call = ir.Call(functions.use(cx, handler, intent), arguments, cx.line(intent))
        op = "mailbox.send" if call.type is UNIT else "mailbox.call"
        return cx.at(intent).op(op, call.type, _mailbox(_self(cx)), cx.closure([], call, intent))

    gives = intent.result is not None or bool(functions.returned_values(intent.body))
    return _function(intent, intent.params, intent.result, synthetic.Generated(intent, post), gives)


def _start(cx: Body, node: tree.AgentDecl) -> ir.Expr:
    at = cx.at(node)
    for handler in node.handlers:
        stream = stream_named(cx, handler.stream)
        cx.enter()
        event = cx.bind(handler.variable.name, handler.variable, stream).variable
        message = functions.closure_of(cx, "handler", [], UNIT, handler.body)
        cx.leave()
        post = cx.closure(
            [event], at.op("mailbox.send", UNIT, _mailbox(_self(cx)), message), handler
        )
        at.statements.append(at.discard(call_helper(cx, stream, "on", [post], handler)))
    if node.on_close is not None:
        closing = functions.closure_of(cx, "on_close", [], UNIT, node.on_close)
        at.statements.append(at.run("mailbox.on_close", _mailbox(_self(cx)), closing))
    return build.Action(ir.Block(ir.Label(), at.statements, at.line))


def _initial(
    cx: Body, agent: ty.RecordType, field: ty.Field, given: dict[str, ir.Variable], node: tree.Node
) -> ir.Expr:
    if field.name in given:
        return ir.Read(given[field.name])
    if field.name in cx.unit.traits[agent].helpers:
        return call_helper(cx, agent, field.name, [], node)
    zero = zero_value(cx, field.type, node)
    if zero is None:
        raise cx.refuse(node, f"`{agent}` needs a value for `{field.name}`")
    return zero


def _make(
    cx: Body,
    at: build.Builder,
    agent: ty.RecordType,
    inits: list[tree.FieldInit],
    spawned: bool,
    node: tree.Node,
) -> tuple[ir.Variable, dict[str, ir.Variable]]:
    """The agent, and the values that it was given."""
    fields = {field.name: field for field in agent.fields[:-1]}
    given: dict[str, ir.Variable] = {}
    for init in inits:
        if init.name not in fields:
            hint = did_you_mean(init.name, fields)
            raise cx.refuse(init, f"`{agent}` has no field `{init.name}`", hint)
        if init.name in given:
            raise cx.refuse(init, f"the field `{init.name}` is given twice")
        value = typed(cx, init.value, fields[init.name].type, f"the field `{init.name}`")
        given[init.name] = at.declare(init.name, value)
    values = [_initial(cx, agent, field, given, node) for field in fields.values()]
    mailbox = at.op("mailbox.new", ty.MAILBOX, build.boolean(spawned))
    made = at.declare("agent", ir.New(agent, [*values, mailbox]))
    at.statements.append(at.discard(call_helper(cx, agent, "(start)", [ir.Read(made)], node)))
    return made, given


def agent_literal(cx: Body, node: synthetic.AgentLiteral, want: ty.Type | None) -> ir.Expr:
    at = cx.at(node)
    return at.result(ir.Read(_make(cx, at, node.agent, node.fields, False, node)[0]))


def agent_named(cx: Body, node: tree.Expr) -> ty.RecordType | None:
    symbol = None
    if isinstance(node, tree.Name):
        symbol = cx.scope.type(node.name)
    elif isinstance(node, tree.Field) and isinstance(node.target, tree.Name):
        library = names.symbol_of(cx, node.target)
        symbol = library.members.type(node.name) if isinstance(library, Namespace) else None
    type_ = symbol.instances.get(()) if symbol else None
    traits = cx.unit.traits.get(type_) if type_ else None
    if not (symbol and isinstance(type_, ty.RecordType) and traits and traits.kind == "agent"):
        return None
    if cx.notes:
        cx.notes.member(cx.origin, node.end - 1, symbol)
    return type_


def spawn_agent(
    cx: Body, at: build.Builder, agent: ty.RecordType, call: tree.Call
) -> tuple[ir.Variable, dict[str, ir.Variable]]:
    """The arguments are the values of its first fields."""
    fields = agent.fields[:-1]
    if len(call.args) > len(fields):
        has = resolution.plural(len(fields), "field")
        raise cx.refuse(call, f"`{agent}` has {has}, but this gives {len(call.args)}")
    pairs = zip(fields, call.args, strict=False)
    inits = [tree.FieldInit(arg.start, arg.end, field.name, arg) for field, arg in pairs]
    return _make(cx, at, agent, inits, True, call)


def supervisor(cx: Body, node: tree.SupervisorDecl, out: list[ir.Stmt]) -> None:
    top_level = cx.scope is cx.file_level
    scope = cx.scope.parent if top_level else cx.scope
    assert scope is not None
    scope.values[node.name] = Broken()
    at, members = cx.at(node), Scope(None)
    limit = DEFAULT_RESTARTS if node.max_restarts is None else node.max_restarts
    settings = build.text(node.strategy), build.integer(min(limit, build.MAX_INT))
    watcher = at.declare(node.name, at.op("supervisor.new", ty.SUPERVISOR, *settings))
    cx.enter()
    for child in node.children:
        spawn = child.value
        agent = agent_named(cx, spawn.call.callee) if isinstance(spawn, tree.Spawn) else None
        if agent is None or not isinstance(spawn, tree.Spawn):
            raise cx.refuse(child, "a supervisor's child must be an agent", "write `spawn Agent()`")
        made, given = spawn_agent(cx, at, agent, spawn.call)
        reset = cx.function("restart", [], UNIT, at.line)
        reset.body = [
            ir.SetField(ir.Read(made), field, _initial(cx, agent, field, given, child), at.line)
            for field in agent.fields[:-1]
        ]
        operands = ir.Read(watcher), _mailbox(made), ir.Closure(reset)
        at.statements.append(at.run("supervisor.watch", *operands))
        local = Local(at.declare(child.name, ir.Read(made)), False, cx.attempt)
        local.top_level = top_level
        if cx.notes:
            cx.notes.declared(local.variable, cx.origin, child)
        members.values[child.name] = cx.scope.values[child.name] = local
        if top_level:
            cx.unit.initialised.append((local, child, cx, len(cx.attempt.uses)))
    cx.leave()
    scope.values[node.name] = namespace = Namespace(node.name, members)
    if cx.notes:
        cx.notes.declared(namespace, cx.origin, node)
    out += at.statements
