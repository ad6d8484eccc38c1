"""Making declared records and variants."""

from __future__ import annotations

from transpiler.check.expressions.literals import in_field_order
from transpiler.check.model import lattice
from transpiler.check.model.context import Body
from transpiler.check.model.symbols import Namespace, TypeSymbol, VariantSymbol
from transpiler.check.model.synthetic import AgentLiteral
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import coerce, typed
from transpiler.check.typing.generics import Inference
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import Type
from transpiler.syntax import tree


def find_variant(cx: Body, node: tree.NamedType) -> VariantSymbol | None:
    symbol = cx.scope.value(node.parts[0])
    if len(node.parts) == 2 and isinstance(symbol, Namespace):
        symbol = symbol.members.value(node.parts[1])
    elif len(node.parts) == 2:
        union = cx.scope.type(node.parts[0])
        symbol = union.scope.value(node.parts[1]) if union else None
        if isinstance(symbol, VariantSymbol):
            return next((v for v in (symbol, *symbol.others) if v.union is union), None)
    return symbol if isinstance(symbol, VariantSymbol) else None


def pick_variant(cx: Body, symbol: VariantSymbol, want: Type | None) -> VariantSymbol:
    wanted = want and cx.unit.type_symbols.get(lattice.present(want))
    return next((other for other in symbol.others if other.union is wanted), symbol)


def variant_named(union: Type, name: str) -> ty.Variant | None:
    variants = union.variants if isinstance(union, ty.UnionType) else []
    return next((variant for variant in variants if variant.name == name), None)


def _fields(type_: Type, variant: str | None) -> list[ty.Field]:
    found = variant_named(type_, variant) if variant else type_
    assert isinstance(found, ty.Variant | ty.RecordType)
    return found.fields


def declared_fields(cx: Body, symbol: VariantSymbol) -> list[ty.Field]:
    unknown: list[Type] = [lattice.UNKNOWN for _ in symbol.union.type_params]
    return _fields(resolution.instantiate(cx.unit, symbol.union, unknown), symbol.name)


def make_variant(
    cx: Body, symbol: VariantSymbol, args: list[tree.Expr], node: tree.Expr, want: Type | None
) -> ir.Expr:
    symbol = pick_variant(cx, symbol, want)
    if cx.notes:
        name = node.callee if isinstance(node, tree.Call) else node
        cx.notes.member(cx.origin, name.end - 1, symbol.union, symbol.name)
    fields = declared_fields(cx, symbol)
    if len(args) != len(fields):
        message = (
            f"`{symbol.name}` takes {resolution.plural(len(fields), 'value')}, not {len(args)}"
        )
        shape = ", ".join(field.name for field in fields)
        raise cx.refuse(node, message, f"write `{symbol.name}{f'({shape})' if shape else ''}`")
    inits = [
        tree.FieldInit(arg.start, arg.end, field.name, arg)
        for field, arg in zip(fields, args, strict=True)
    ]
    return _make(cx, symbol.union, symbol.name, inits, node, want)


def record_literal(cx: Body, node: tree.RecordLiteral, want: Type | None) -> ir.Expr:
    variant = find_variant(cx, node.type)
    symbol = None if variant and node.type.parts[1:] else _find(cx, node.type)
    if variant and (symbol is None or variant_named(want or ty.ANY, variant.name)):
        variant = pick_variant(cx, variant, want)
        if cx.notes:
            cx.notes.written(cx.origin, cx.scope, node.type, variant)
            cx.notes.fields(cx.origin, node.fields, variant.union, variant.name)
        return _make(cx, variant.union, variant.name, node.fields, node, want)
    if symbol and symbol.type_params and not node.type.args:
        if isinstance(symbol.declaration, tree.RecordDecl):
            if cx.notes:
                cx.notes.fields(cx.origin, node.fields, symbol)
            return _make(cx, symbol, None, node.fields, node, want)
        raise cx.refuse(node.type, f"`{symbol.name}` is not a record", _how_to_make(symbol))
    type_ = resolution.resolve(cx.unit, cx.origin, cx.scope, node.type)
    if not isinstance(type_, ty.RecordType):
        raise cx.refuse(node.type, f"`{type_}` is not a record", _how_to_make(symbol))
    if cx.notes:
        cx.notes.fields(cx.origin, node.fields, type_)
    traits = cx.unit.traits.get(type_)
    if traits and traits.kind == "agent":
        return cx.raw(AgentLiteral(node, type_))
    return fill(cx, type_, node.fields, node)


def _find(cx: Body, node: tree.NamedType) -> TypeSymbol | None:
    return resolution.find_type(cx.unit, cx.origin, cx.scope, node)


def _how_to_make(symbol: TypeSymbol | None) -> str | None:
    if symbol and isinstance(symbol.declaration, tree.UnionDecl):
        return f"name one of its variants, such as `{symbol.declaration.variants[0].name}`"
    return None


def fill(cx: Body, record: ty.RecordType, inits: list[tree.FieldInit], node: tree.Node) -> ir.Expr:
    at = cx.at(node)
    values = field_values(cx, str(record), record.fields, inits, node)
    return at.result(ir.New(record, in_field_order(at, values, record.fields)))


def field_values(
    cx: Body, owner: str, fields: list[ty.Field], inits: list[tree.FieldInit], node: tree.Node
) -> dict[str, ir.Expr]:
    types = _given_types(cx, owner, fields, inits, node)
    values = {
        init.name: typed(cx, init.value, type_, f"the field `{init.name}` of `{owner}`")
        for init, type_ in zip(inits, types, strict=True)
    }
    return values | {f.name: ir.Constant(None, f.type) for f in fields if f.name not in values}


def _given_types(
    cx: Body, owner: str, fields: list[ty.Field], inits: list[tree.FieldInit], node: tree.Node
) -> list[Type]:
    """The type of each field that is given. Only an optional one may be left out."""
    left = {field.name: field.type for field in fields}
    types = []
    for init in inits:
        if init.name not in left:
            if any(field.name == init.name for field in fields):
                raise cx.refuse(init, f"the field `{init.name}` is given twice")
            hint = did_you_mean(init.name, left) or listing("its fields are", fields)
            raise cx.refuse(init, f"`{owner}` has no field `{init.name}`", hint)
        types.append(left.pop(init.name))
    missing = [f for f in fields if f.name in left and not isinstance(f.type, ty.OptionalType)]
    if missing:
        raise cx.refuse(node, f"`{owner}` needs a value for {listing('', missing)}")
    return types


def listing(lead: str, items: list[ty.Field] | list[ty.Variant]) -> str:
    names = ", ".join(f"`{item.name}`" for item in items)
    return f"{lead} {names or 'none'}".strip()


def _make(
    cx: Body,
    symbol: TypeSymbol,
    variant: str | None,
    inits: list[tree.FieldInit],
    node: tree.Node,
    want: Type | None,
) -> ir.Expr:
    owner = variant or symbol.name
    if symbol.type_params:
        inference = Inference(symbol.type_params)
        pattern = resolution.instantiate(cx.unit, symbol, inference.placeholders)
        if want is not None:
            inference.learn(pattern, want)
        patterns = _given_types(cx, owner, _fields(pattern, variant), inits, node)
        given = inference.check(cx, [init.value for init in inits], patterns)
        type_ = resolution.instantiate(cx.unit, symbol, inference.arguments)
        fields = _fields(type_, variant)
        types = _given_types(cx, owner, fields, inits, node)
        values = {
            init.name: coerce(
                cx, value, target, init.value, f"the field `{init.name}` of `{owner}`"
            )
            for init, value, target in zip(inits, given, types, strict=True)
        }
        values |= {f.name: ir.Constant(None, f.type) for f in fields if f.name not in values}
    else:
        type_ = resolution.instantiate(cx.unit, symbol, [])
        fields = _fields(type_, variant)
        values = field_values(cx, owner, fields, inits, node)
    at = cx.at(node)
    operands = in_field_order(at, values, fields)
    chosen = variant_named(type_, variant) if variant else None
    return at.result(ir.NewVariant(chosen, operands) if chosen else ir.New(type_, operands))
