"""The conversions that happen without `as`."""

from __future__ import annotations

from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.host import host
from transpiler.check.model.host_values import unchecked
from transpiler.check.model.lattice import CONTAINERS, NUMBERS, UNKNOWN, describe, is_open
from transpiler.check.typing.widening import admit_null, widen, widen_to_fit
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BOOL, FLOAT, INT, STRING, UNIT, Type
from transpiler.ir.walk import never_returns
from transpiler.syntax import tree


def open_value(cx: Body, node: tree.Expr, want: Type | None = None) -> ir.Expr:
    """A value whose type may be open. A call without a result counts as none."""
    value = cx.raw(node, want)
    if value.type is UNIT:
        return ir.Sequence([cx.at(node).discard(value)], ir.Constant(None, ANY))
    return value


def value_of(cx: Body, node: tree.Expr, want: Type | None = None) -> ir.Expr:
    return close(cx, open_value(cx, node, want), node)


def operand(cx: Body, node: tree.Expr, want: Type | None = None) -> ir.Expr:
    """A value that is used as present, so that an optional is unwrapped."""
    return unwrap(cx, value_of(cx, node, want), node)


def typed(cx: Body, node: tree.Expr, target: Type, role: str) -> ir.Expr:
    return coerce(cx, cx.raw(node, target), target, node, role)


def close(cx: Body, value: ir.Expr, node: tree.Expr) -> ir.Expr:
    if is_open(value.type) and not cx.provisional:
        return coerce(cx, value, lattice.settled(value.type), node, "this value")
    return value


def unwrap(cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr:
    if type(value.type) is ty.OptionalType:
        return cx.at(node).op("optional.unwrap", value.type.inner, value)
    return value


def condition(cx: Body, node: tree.Expr, role: str) -> ir.Expr:
    value = maybe_absent(cx, node)
    if value.type is BOOL:
        return value
    at = cx.at(node)
    if value.type is ANY or value.type is ty.optional_of(BOOL):
        return at.op("any.holds", BOOL, at.box(value))
    if isinstance(value.type, ty.OptionalType):
        return at.negation(at.op("is_none", BOOL, value))
    return coerce(cx, value, BOOL, node, role)


def maybe_absent(cx: Body, node: tree.Expr, flag: bool = True) -> ir.Expr:
    """A value that the program tests for absence, so that `m[k]` gives none for a missing key.

    With `flag`, a bool stays one: a missing key then reads as false.
    """
    value = value_of(cx, node)
    if value.type is ANY or (flag and value.type is BOOL):
        return value
    if type(value) is ir.Intrinsic and value.op == "map.get_or":
        return cx.at(node).op("map.find", ty.optional_of(value.type), *value.operands[:2])
    if type(value) is ir.ForeignCall:
        return unchecked(value)
    if type(node) is tree.Name:
        widen(cx, node, ty.optional_of(value.type), only_from=tree.Index)
        admit_null(cx, node)
    return value


def coerce(cx: Body, value: ir.Expr, target: Type, node: tree.Node, role: str) -> ir.Expr:
    """`role` completes the sentence "... must be `int`"."""
    if value.type is target:
        return value
    widen_to_fit(cx, node, value.type, target)
    converted = convert(cx, value, target, node)
    if converted is None:
        raise mismatch(cx, node, role, target, value.type)
    return converted


def mismatch(cx: Body, node: tree.Node, role: str, target: Type, found: Type) -> Refusal:
    hint = None
    if found is lattice.NONE:
        hint = f"only `{target}?` and `any` can hold none"
    elif target is STRING:
        hint = "`str(...)` gives the text of any value"
    elif target is BOOL:
        hint = "compare it with something, as in `x != 0`"
    elif target in NUMBERS and (found in NUMBERS or found is STRING):
        hint = f"convert it with `as {target}`"
    what = "has no value" if found is UNIT else f"is {describe(found)}"
    return cx.refuse(node, f"{role} must be {describe(target)}, but this {what}", hint)


def convert(cx: Body, value: ir.Expr, target: Type, node: tree.Node) -> ir.Expr | None:
    """The value as a `target`, if it can be one. The given nodes are left as they were."""
    source = value.type
    if source is target or target is UNKNOWN:
        return value
    at = cx.at(node)
    if never_returns(value) and source is not UNIT:
        assert type(value) is ir.Intrinsic
        return ir.Intrinsic(value.op, value.operands, target, value.line)
    if source is UNIT:
        if target is not ANY and not never_returns(value):
            return None
        rest = ir.Constant(None, ANY) if target is ANY else at.panic(1, "unreachable", target)
        return ir.Sequence([at.discard(value)], rest)
    if type(value) is ir.Conditional:
        then, otherwise = (convert(cx, branch, target, node) for branch in value.operands[1:])
        return then and otherwise and ir.Conditional(value.operands[0], then, otherwise)
    if type(value) is ir.Sequence:
        last = convert(cx, value.operands[0], target, node)
        return last and ir.Sequence(value.statements, last)
    hosted = type(value) is ir.ForeignCall or any(map(ty.mentions_foreign, (source, target)))
    if hosted and (crossed := host().convert(cx, value, target, node)):
        return crossed
    if source is UNKNOWN:
        return at.op("any.cast", target, value)
    if target is ANY or isinstance(target, ty.OptionalType):
        return _to_nullable(cx, value, target, node)
    if source is ANY:
        return at.op("any.cast", target, value)
    if isinstance(source, ty.OptionalType):
        if build.is_none_literal(value):
            return None
        return convert(cx, unwrap(cx, value, node), target, node)
    if source in NUMBERS and target in NUMBERS:
        return _number(at, value, target)
    if type(value) is ir.New:
        return _literal(cx, value, target, node)
    if type(value) is ir.NewVariant and lattice.same_shape(source, target):
        assert isinstance(target, ty.UnionType)
        variant = target.variants[value.variant.union.variants.index(value.variant)]
        parts = _each(cx, value.operands, [field.type for field in variant.fields], node)
        return None if parts is None else ir.NewVariant(variant, parts)
    if isinstance(source, ty.FunctionType) and isinstance(target, ty.FunctionType):
        return _adapt(cx, value, source, target, node)
    if not lattice.convertible(source, target):
        return None
    if type(value) is ir.Intrinsic and value.op in ("chan.new", "stream.new"):
        return at.op(value.op, target, *value.operands)
    return at.op("any.cast", target, at.box(value))


def _to_nullable(cx: Body, value: ir.Expr, target: Type, node: tree.Node) -> ir.Expr | None:
    at = cx.at(node)
    if build.is_none_literal(value):
        return ir.Constant(None, target)
    if type(value) is ir.Intrinsic and value.op == "map.get_or" and value.type is not ANY:
        found = at.op("map.find", ty.optional_of(value.type), *value.operands[:2])
        return convert(cx, found, target, node)
    if not isinstance(target, ty.OptionalType):
        settled = lattice.settled(value.type)
        known = value if settled is ANY else convert(cx, value, settled, node)
        return known and at.box(known)
    if value.type is ANY:
        return at.op("any.cast", target, value)
    if isinstance(value.type, ty.OptionalType):
        fits = lattice.convertible(value.type, target)
        return at.op("any.cast", target, at.box(value)) if fits else None
    inner = convert(cx, value, target.inner, node)
    return inner and at.op("optional.wrap", target, inner)


def _number(at: build.Builder, value: ir.Expr, target: Type) -> ir.Expr | None:
    if type(value) is ir.Constant and isinstance(value.value, int):
        if target is BIGINT:
            return ir.Constant(value.value, BIGINT)
        if target is FLOAT and value.value.bit_length() < 1024:
            return ir.Constant(float(value.value), FLOAT)
        if target is INT:
            return None
    return at.convert(value, target) if lattice.convertible(value.type, target) else None


def _each(
    cx: Body, values: list[ir.Expr], targets: list[Type], node: tree.Node
) -> list[ir.Expr] | None:
    converted = []
    for value, target in zip(values, targets, strict=True):
        result = convert(cx, value, target, node)
        if result is None:
            return None
        converted.append(result)
    return converted


def _literal(cx: Body, value: ir.New, target: Type, node: tree.Node) -> ir.Expr | None:
    """Nothing else refers to a literal yet, so it can be made with the other type at once."""
    source, operands = value.type, value.operands
    if isinstance(source, ty.RecordType):
        if source.name and not lattice.same_shape(source, target):
            fits = lattice.convertible(source, target)
            return cx.at(node).op("any.cast", target, cx.at(node).box(value)) if fits else None
        pairs = zip(source.fields, operands, strict=True)
        operands = [part for field, item in pairs for part in (build.text(field.name), item)]
    keyed = isinstance(source, ty.RecordType | ty.MapType)
    if keyed and isinstance(target, ty.RecordType):
        given = {
            key.value if type(key) is ir.Constant else None: item
            for key, item in zip(operands[::2], operands[1::2], strict=True)
        }
        if given.keys() != lattice.field_types(target).keys():
            return None
        operands = [given[field.name] for field in target.fields]
        types = [field.type for field in target.fields]
    elif keyed and isinstance(target, ty.MapType):
        types = [target.key_type, target.value] * (len(operands) // 2)
    elif not keyed and type(source) is type(target):
        types = [target.parts[0]] * len(operands)
    elif not operands and isinstance(target, ty.SetType):
        types = []
    else:
        return None
    parts = _each(cx, operands, types, node)
    return None if parts is None else ir.New(target, parts)


def _adapt(
    cx: Body, value: ir.Expr, source: ty.FunctionType, target: ty.FunctionType, node: tree.Node
) -> ir.Expr | None:
    if len(source.params) != len(target.params):
        return None
    at = cx.at(node)
    params = [ir.Variable("argument", param) for param in target.params]
    arguments = _each(cx, [ir.Read(param) for param in params], list(source.params), node)
    if arguments is None:
        return None
    call = ir.CallValue(
        [ir.Read(at.declare("function", value)), *arguments], source.result, at.line
    )
    result = (
        build.Action(at.discard(call))
        if target.result is UNIT
        else convert(cx, call, target.result, node)
    )
    return result and at.result(cx.closure(params, result, node))


def common_type(values: list[ir.Expr]) -> Type:
    """The element type of a literal that holds the values: `any` if they have no other."""
    common: Type = UNKNOWN
    for value in values:
        if value.type is not common:
            common = lattice.join(common, value.type, ANY) or ANY
    inner = lattice.present(common)
    for value in values:
        # A conversion would copy the container, and the literal must share it.
        shared = isinstance(value.type, CONTAINERS) and type(value) is not ir.New
        if shared and value.type is not inner and not is_open(value.type):
            return ANY
    return common
