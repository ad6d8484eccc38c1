"""Declaring variables, and assigning to them and to their parts."""

from __future__ import annotations

from transpiler.check.expressions import access
from transpiler.check.model import lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.host import ForeignSymbol, host
from transpiler.check.model.host_values import may_be_null
from transpiler.check.model.lattice import is_open
from transpiler.check.model.symbols import Broken, Local, Member, Scope
from transpiler.check.scoping import names
from transpiler.check.typing import collections, resolution
from transpiler.check.typing.conversions import coerce, open_value, operand, typed
from transpiler.check.typing.widening import admit_none, widen, widen_literal
from transpiler.check.typing.zero import zero_or_panic, zero_value
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, INT, STRING, Type
from transpiler.syntax import tree


def let(cx: Body, node: tree.Let, out: list[ir.Stmt]) -> None:
    top_level = cx.scope is cx.file_level
    # The files of a package share their variables, one scope out from their imports.
    scope = cx.scope.parent if top_level else cx.scope
    assert scope is not None
    try:
        if node.exported and not top_level:
            raise cx.refuse(node, "only a variable at the top level can be exported")
        declare(cx, node, scope, top_level, out)
    except Refusal:
        scope.values[node.name] = broken = Broken()
        if cx.notes:
            cx.notes.declared(broken, cx.origin, node)
        raise


def declare(cx: Body, node: tree.Let, scope: Scope, top_level: bool, out: list[ir.Stmt]) -> None:
    hints = cx.attempt.hints
    role = f"the value of `{node.name}`"
    value: ir.Expr | None
    if node.type is not None:
        type_ = resolution.resolve(cx.unit, cx.origin, cx.scope, node.type)
        if node.mutable and (node in hints.types or type(node.value) is tree.NoneLiteral):
            type_ = lattice.admitting_none(type_)
        value = typed(cx, node.value, type_, role) if node.value else zero_value(cx, type_, node)
        if value is None:
            raise cx.refuse(node, f"`{type_}` has no zero value", f"give `{node.name}` a value")
    elif node.value is None and not node.mutable:
        raise cx.refuse(node, f"`{node.name}` needs a type or a value", "write `= ...` after it")
    else:
        written = node.value or tree.NoneLiteral(node.start, node.end)
        hint = hints.types.get(node)
        if hint is not None and hints is cx.unit.hints:
            hint = resolution.renewed(cx.unit, hint)
        value = open_value(cx, written, hint)
        type_ = (hint and lattice.join(hint, value.type)) or value.type
        value = coerce(cx, value, type_, written, role)
    local = scope.values[node.name] = Local(ir.Variable(node.name, type_), node.mutable, cx.attempt)
    local.top_level = top_level
    local.declaration = node
    if cx.notes:
        cx.notes.declared(local.variable, cx.origin, node)
    if node.type is None and type(value) is ir.ForeignCall:
        local.java_result = value if may_be_null(value) else None
    if node.type is None and is_open(type_):
        hints.open.append(local)
    if top_level:
        cx.unit.initialised.append((local, node, cx, len(cx.attempt.uses)))
    out.append(ir.Declare(local.variable, value, cx.line(node)))


def assign(cx: Body, node: tree.Assign, out: list[ir.Stmt]) -> None:
    target = node.target
    symbol = names.symbol_of(cx, target)
    if isinstance(target, tree.Name) or (symbol is not None and isinstance(target, tree.Field)):
        if isinstance(symbol, Local):
            out.append(_assign_variable(cx, symbol, target, node))
        elif isinstance(symbol, Member) and isinstance(symbol.target, ty.Field):
            record = ir.Read(names.variable_of(cx, symbol.receiver, target))
            out.append(_assign_field(cx, record, symbol.target, node))
        elif isinstance(symbol, ForeignSymbol):
            out.append(symbol.assign(cx, node))
        elif symbol is None and isinstance(target, tree.Name):
            raise names.unknown_name(cx, target)
        else:
            raise cx.refuse(target, f"`{target.name}` is not a variable")
        return
    key: tree.Expr
    if isinstance(target, tree.Field):
        key = tree.StringLiteral(target.end - len(target.name), target.end, target.name)
    else:
        key = target.index
    out.append(_assign_part(cx, _container(cx, target.target), target, key, node))


def _assign_variable(
    cx: Body, local: Local, target: tree.Name | tree.Field, node: tree.Assign
) -> ir.Stmt:
    # Older programs assign the `let`s of their functions. That is left to `lint`.
    in_function = local.declaration is not None and local.owner and local.owner.instance
    if not (local.mutable or in_function):
        message = f"`{target.name}` cannot be assigned: it was not declared with `var`"
        raise cx.refuse(target, message, f"declare it as `var {target.name}`")
    variable = names.variable_of(cx, local, target)
    local.assigned = True
    value = open_value(cx, node.value, variable.type)
    if value.type is not variable.type:
        widen(cx, target, value.type)
    if type(node.value) is tree.NoneLiteral:
        admit_none(cx, local)
    role = f"the value of `{target.name}`"
    return cx.at(node).assign(variable, coerce(cx, value, variable.type, node.value, role))


def _container(cx: Body, node: tree.Expr) -> ir.Expr:
    """What is written into. An absent `m[k]` is first added to `m`, or the write would be lost."""
    value = operand(cx, node)
    if not (type(value) is ir.Intrinsic and value.op == "map.get_or" and value.type is not ANY):
        return value
    at = cx.at(node)
    table, key, absent = value.operands
    held, found = at.hold("table", table), at.hold("key", key)
    missing = at.negation(at.op("map.contains", ty.BOOL, ir.Read(held), ir.Read(found)))
    at.statements.append(at.when(missing, at.run("map.set", ir.Read(held), ir.Read(found), absent)))
    value.operands = [ir.Read(held), ir.Read(found), zero_or_panic(cx, value.type, node, 4, "")]
    return at.result(value)


def _stored(cx: Body, node: tree.Assign, type_: Type, role: str) -> ir.Expr:
    value = open_value(cx, node.value, type_)
    if value.type is not type_:
        type_ = (widen if is_open(type_) else widen_literal)(cx, node.target, value.type) or type_
    return coerce(cx, value, type_, node.value, role)


def _assign_field(cx: Body, record: ir.Expr, field: ty.Field, node: tree.Assign) -> ir.Stmt:
    value = _stored(cx, node, field.type, f"the field `{field.name}`")
    return ir.SetField(record, field, value, cx.line(node))


def _assign_part(
    cx: Body, whole: ir.Expr, target: tree.Field | tree.Index, key: tree.Expr, node: tree.Assign
) -> ir.Stmt:
    at, kind = cx.at(node), whole.type
    if isinstance(kind, ty.RecordType):
        field = kind.field(key.value) if type(key) is tree.StringLiteral else None
        traits = cx.unit.traits.get(kind)
        if field is not None and not (traits and traits.kind == "agent"):
            access.note_member(cx, target, kind, field.name)
            return _assign_field(cx, whole, field, node)
        if not kind.name and widen_literal(cx, target.target, lattice.as_map(kind)):
            raise Refusal
    if isinstance(kind, ty.MapType):
        found = collections.key_for(cx, whole, target.target, key)
        return at.run("map.set", whole, found, _stored(cx, node, kind.value, "a value of this map"))
    if kind is ANY:
        found = at.box(operand(cx, key))
        return at.run("any.set", whole, found, typed(cx, node.value, ANY, "the value"))
    if isinstance(target, tree.Field):
        if isinstance(kind, ty.ForeignType):
            return host().assign_field(cx, whole, target, node)
        if isinstance(kind, ty.UnionType):
            raise cx.refuse(target, "a variant cannot be changed", "make a new one")
        raise access.no_member(cx, kind, target)
    if isinstance(kind, ty.ListType):
        position = typed(cx, key, INT, "an index")
        value = _stored(cx, node, kind.element, "an element of this list")
        return at.run("list.set", whole, position, value)
    if (stored := collections.java_method(cx, whole, "set", [key, node.value], node)) is not None:
        return at.discard(stored)
    if kind is STRING:
        raise cx.refuse(target, "a string cannot be changed", "build a new one from its slices")
    raise collections.wrong_kind(cx, target.target, "only a list or a map can be indexed", kind)
