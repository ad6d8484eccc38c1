"""Constants, lists, sets and maps."""

from __future__ import annotations

from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body
from transpiler.check.model.evaluation_order import order_matters
from transpiler.check.model.lattice import UNKNOWN, is_open
from transpiler.check.typing.conversions import coerce, common_type, convert, open_value
from transpiler.check.typing.resolution import MAX_MEMBERS
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, STRING, Type
from transpiler.syntax import tree


def whole_number(value: int) -> ir.Expr:
    return ir.Constant(value, ty.INT if -build.MAX_INT - 1 <= value <= build.MAX_INT else ty.BIGINT)


def int_literal(cx: Body, node: tree.IntLiteral, want: Type | None) -> ir.Expr:
    return whole_number(node.value)


def float_literal(cx: Body, node: tree.FloatLiteral, want: Type | None) -> ir.Expr:
    return ir.Constant(node.value, ty.FLOAT)


def string_literal(cx: Body, node: tree.StringLiteral, want: Type | None) -> ir.Expr:
    return ir.Constant(node.value, STRING)


def bool_literal(cx: Body, node: tree.BoolLiteral, want: Type | None) -> ir.Expr:
    return ir.Constant(node.value, ty.BOOL)


def none_literal(cx: Body, node: tree.NoneLiteral, want: Type | None) -> ir.Expr:
    return ir.Constant(None, lattice.NONE)


def _elements(
    cx: Body, nodes: list[tree.Expr], want: Type | None, mix_numbers: bool = True
) -> tuple[list[ir.Expr], Type]:
    """The values, all as the wanted type if they can be, and otherwise as their common one."""
    values = [open_value(cx, node, want) for node in nodes]
    type_ = want
    if type_ is None or is_open(type_) or not _all_fit(cx, values, nodes, type_):
        type_ = common_type(values)
        if (
            not mix_numbers
            and type_ in lattice.NUMBERS
            and any(v.type is not type_ for v in values)
        ):
            type_ = ANY
        if not _all_fit(cx, values, nodes, type_):
            type_ = ANY
    pairs = zip(values, nodes, strict=True)
    return [coerce(cx, value, type_, node, "this element") for value, node in pairs], type_


def _all_fit(cx: Body, values: list[ir.Expr], nodes: list[tree.Expr], type_: Type) -> bool:
    pairs = zip(values, nodes, strict=True)
    return all(value.type is type_ or convert(cx, value, type_, node) for value, node in pairs)


def _wanted_part(want: Type | None, kind: type[Type], position: int) -> Type | None:
    want = want and lattice.present(want)
    if want is ANY and kind is ty.MapType and position:
        # Whoever receives it can store anything in it.
        return ANY
    return want.parts[position] if isinstance(want, kind) else None


def list_literal(cx: Body, node: tree.ListLiteral, want: Type | None) -> ir.Expr:
    element = ANY if want is ANY else _wanted_part(want, ty.ListType, 0)
    values, element = _elements(cx, node.items, element)
    return ir.New(ty.list_of(element), values)


def set_literal(cx: Body, node: tree.SetLiteral, want: Type | None) -> ir.Expr:
    values, element = _elements(cx, node.items, _wanted_part(want, ty.SetType, 0))
    return ir.New(ty.set_of(element), values)


def map_literal(cx: Body, node: tree.MapLiteral, want: Type | None) -> ir.Expr:
    want = want and lattice.present(want)
    entries = node.entries
    bare = bool(entries) and all(entry.bare for entry in entries)
    may_be_record = bare and not node.ordered and len(entries) <= MAX_MEMBERS
    if may_be_record and not isinstance(want, ty.MapType) and want is not ANY:
        return _anonymous_record(cx, node, want)
    key_want = _wanted_part(want, ty.MapType, 0)
    by_name = bare and key_want in (None, STRING, ANY, UNKNOWN)
    key_nodes = [_key(cx, entry, by_name) for entry in entries]
    quoted = bool(entries) and all(type(key) is tree.StringLiteral for key in key_nodes)
    if quoted and isinstance(want, ty.RecordType) and want.name:
        return _anonymous_record(cx, node, want)
    keys, key_type = _elements(cx, key_nodes, key_want)
    value_want = _wanted_part(want, ty.MapType, 1)
    values, value_type = _elements(cx, [entry.value for entry in entries], value_want, False)
    ordered = node.ordered or (isinstance(want, ty.MapType) and want.ordered)
    operands = [part for pair in zip(keys, values, strict=True) for part in pair]
    return ir.New(ty.map_of(key_type, value_type, ordered), operands)


def _key(cx: Body, entry: tree.MapEntry, by_name: bool) -> tree.Expr:
    """A bare key is its own text, unless the map's keys are not all names or not strings."""
    key = entry.key
    if entry.bare and type(key) is tree.Name and (by_name or cx.scope.value(key.name) is None):
        return tree.StringLiteral(key.start, key.end, key.name)
    return key


def _anonymous_record(cx: Body, node: tree.MapLiteral, want: Type | None) -> ir.Expr:
    wanted = lattice.field_types(want) if isinstance(want, ty.RecordType) else {}
    values: dict[str, ir.Expr] = {}
    for entry in node.entries:
        key = _key(cx, entry, True)
        assert type(key) is tree.StringLiteral
        if key.value in values:
            raise cx.refuse(key, f"the field `{key.value}` is given twice")
        if cx.notes and want:
            cx.notes.member(cx.origin, key.start, want, key.value)
        values[key.value] = open_value(cx, entry.value, wanted.get(key.value))
    record = ty.anonymous_record({name: value.type for name, value in values.items()})
    at = cx.at(node)
    return at.result(ir.New(record, in_field_order(at, values, record.fields)))


def in_field_order(
    at: build.Builder, values: dict[str, ir.Expr], fields: list[ty.Field]
) -> list[ir.Expr]:
    """Reorders the values, still evaluating them as they were written where that can be seen."""
    names = [field.name for field in fields]
    if names != list(values) and order_matters(values.values()):
        values = {
            name: value if is_open(value.type) else ir.Read(at.declare(name, value))
            for name, value in values.items()
        }
    return [values[name] for name in names]
