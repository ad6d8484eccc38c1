"""The parts of a value: fields, methods, elements and slices."""

from __future__ import annotations

from transpiler.check.expressions import records
from transpiler.check.expressions.operators import is_none
from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.host import host
from transpiler.check.model.symbols import FunSymbol
from transpiler.check.scoping import functions
from transpiler.check.typing import collections
from transpiler.check.typing.collections import wrong_kind
from transpiler.check.typing.conversions import coerce, maybe_absent, operand, typed, unwrap
from transpiler.check.typing.widening import widen_literal
from transpiler.check.typing.zero import zero_or_panic
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, INT, STRING, Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def if_present(
    cx: Body, node: tree.Expr, target: tree.Expr, use: Callable[[ir.Expr], ir.Expr]
) -> ir.Expr:
    """`target?.name` and the like: none if the target is."""
    at = cx.at(node)
    held = at.declare("target", maybe_absent(cx, target, flag=False))
    value = use(unwrap(cx, ir.Read(held), node))
    type_ = ty.optional_of(value.type)
    present = coerce(cx, value, type_, node, "this value")
    return at.result(ir.Conditional(is_none(at, ir.Read(held)), ir.Constant(None, type_), present))


def field_of(cx: Body, target: ir.Expr, node: tree.Field) -> ir.Expr:
    type_, at, name = target.type, cx.at(node), node.name
    if isinstance(type_, ty.RecordType):
        traits = cx.unit.traits.get(type_)
        if traits and name in traits.methods:
            note_member(cx, node, type_, name)
            return method_value(cx, target, traits.methods[name], node)
        found = _record_field(cx, target, name, node)
        if found is None or (traits and traits.kind == "agent"):
            raise no_member(cx, type_, node)
        return found
    if type_ is ANY:
        return at.op("any.get", ANY, target, at.box(build.text(name)))
    if isinstance(type_, ty.MapType) and lattice.convertible(STRING, type_.key_type):
        key = tree.StringLiteral(node.end - len(name), node.end, name)
        return _lookup(cx, target, tree.Index(node.start, node.end, node.target, key, False))
    if isinstance(type_, ty.UnionType):
        return _variant_field(cx, target, type_, node)
    if isinstance(type_, ty.ForeignType):
        return host().read_field(cx, target, node)
    raise no_member(cx, type_, node)


def note_member(cx: Body, node: tree.Node, owner: Type, *names: str) -> None:
    """`node` is `x.name` or `x["name"]`."""
    if cx.notes:
        word = node.index if isinstance(node, tree.Index) else node
        cx.notes.member(cx.origin, word.end - 1, owner, *names)


def _record_field(cx: Body, target: ir.Expr, name: str, node: tree.Node) -> ir.Expr | None:
    record = target.type
    if not isinstance(record, ty.RecordType):
        return None
    found = record.field(name)
    if found is not None:
        note_member(cx, node, record, name)
        return ir.GetField(target, found)
    # The row of a join has its sources' fields, and a group has those of its key.
    inner = cx.unit.joined_rows.get(record, [])
    if collections.group_items(target) is not target:
        inner = ["key"]
    for part in filter(None, map(record.field, inner)):
        value = _record_field(cx, unwrap(cx, ir.GetField(target, part), node), name, node)
        if value is not None:
            return value
    return None


def no_member(cx: Body, type_: Type, node: tree.Field) -> Refusal:
    if type_ is lattice.UNKNOWN or node.name in cx.unit.lost_members:
        return Refusal()
    name = tree.Node(node.end - len(node.name), node.end)
    if not isinstance(type_, ty.RecordType):
        return cx.refuse(name, f"`{type_}` has no field or method `{node.name}`")
    traits = cx.unit.traits.get(type_)
    methods = list(traits.methods) if traits else []
    if traits and traits.kind == "agent":
        hint = did_you_mean(node.name, methods) or "an agent is reached only through its intents"
        return cx.refuse(name, f"`{type_}` has no intent `{node.name}`", hint)
    near = did_you_mean(node.name, [*lattice.field_types(type_), *methods])
    hint = near or records.listing("its fields are", type_.fields)
    return cx.refuse(name, f"`{type_}` has no field `{node.name}`", hint)


def _variant_field(cx: Body, target: ir.Expr, union: ty.UnionType, node: tree.Field) -> ir.Expr:
    at = cx.at(node)
    types = {f.type for variant in union.variants for f in variant.fields if f.name == node.name}
    if len(types) != 1:
        message = f"the variants of `{union}` do not agree on a field `{node.name}`"
        raise cx.refuse(node, message, "take it apart with `match`")
    result = ir.Variable(node.name, types.pop())
    first = next(v for v in union.variants if any(field.name == node.name for field in v.fields))
    note_member(cx, node, union, first.name, node.name)
    cases, blocks = [], []
    for variant in union.variants:
        bound = ir.Variable(node.name, result.type)
        bindings = [bound if field.name == node.name else None for field in variant.fields]
        failure = at.discard(at.panic(3, f"{variant.name} has no field {node.name}"))
        cases.append(ir.Case(variant, bindings))
        blocks.append([at.assign(result, ir.Read(bound)) if any(bindings) else failure])
    match = ir.Match(target, cases, blocks, at.line)
    return ir.Sequence([ir.Declare(result, None, at.line), match], ir.Read(result))


def index(cx: Body, node: tree.Index, want: Type | None) -> ir.Expr:
    if node.optional:
        return if_present(cx, node, node.target, lambda target: _element(cx, target, node))
    return _element(cx, operand(cx, node.target), node)


def _element(cx: Body, target: ir.Expr, node: tree.Index) -> ir.Expr:
    at, key = cx.at(node), node.index
    if type(key) is not tree.StringLiteral:
        target = collections.group_items(target)
    kind = target.type
    if isinstance(kind, ty.ListType):
        return at.op("list.get", kind.element, target, typed(cx, key, INT, "an index"))
    if kind is STRING:
        return at.op("string.get", STRING, target, typed(cx, key, INT, "an index"))
    if isinstance(kind, ty.MapType):
        return _lookup(cx, target, node)
    if isinstance(kind, ty.RecordType):
        named = type(key) is tree.StringLiteral and _record_field(cx, target, key.value, node)
        if named:
            return named
        if not kind.name:
            widen_literal(cx, node.target, lattice.as_map(kind))
            return at.op("any.get", ANY, at.box(target), at.box(typed(cx, key, STRING, "a key")))
    if (element := collections.java_method(cx, target, "get", [key], node)) is not None:
        return element
    if kind is not ANY:
        raise wrong_kind(cx, node.target, "only a list, a map or a string can be indexed", kind)
    return at.op("any.get", ANY, target, at.box(operand(cx, key)))


def _lookup(cx: Body, table: ir.Expr, node: tree.Index) -> ir.Expr:
    assert isinstance(table.type, ty.MapType)
    key, type_ = collections.key_for(cx, table, node.target, node.index), table.type.value
    absent = zero_or_panic(cx, type_, node, 4, "the key is not in the map")
    return cx.at(node).op("map.get_or", type_, table, key, absent)


def slice_value(cx: Body, node: tree.Slice, want: Type | None) -> ir.Expr:
    return sliced(cx, node.target, node.low, node.high)


def sliced(cx: Body, node: tree.Expr, low: tree.Expr | None, high: tree.Expr | None) -> ir.Expr:
    target = collections.group_items(operand(cx, node))
    type_ = target.type
    if type_ is not STRING and type_ is not ANY and not isinstance(type_, ty.ListType):
        raise wrong_kind(cx, node, "only a list or a string can be sliced", type_)
    start = typed(cx, low, INT, "a bound") if low else build.integer(0)
    end = typed(cx, high, INT, "a bound") if high else build.integer(build.MAX_INT)
    kind = "list" if isinstance(type_, ty.ListType) else type_.key
    return cx.at(node).op(f"{kind}.slice", type_, target, start, end)


def method_value(cx: Body, receiver: ir.Expr, method: FunSymbol, node: tree.Node) -> ir.Expr:
    if method.type_params:
        raise cx.refuse(node, "a generic method is not a value", "call it inside a `fun`")
    at = cx.at(node)
    function = functions.use(cx, functions.instance_of(cx.unit, method, []), node)
    params = [ir.Variable(param.name, param.type) for param in function.params[1:]]
    arguments: list[ir.Expr] = [ir.Read(v) for v in (at.declare("target", receiver), *params)]
    return at.result(cx.closure(params, ir.Call(function, arguments, at.line), node))
