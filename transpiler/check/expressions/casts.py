"""`x as T`."""

from __future__ import annotations

from transpiler.check.model import lattice
from transpiler.check.model.context import Body
from transpiler.check.model.host import host
from transpiler.check.model.lattice import CONTAINERS, NUMBERS, describe
from transpiler.check.model.symbols import Namespace
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import close, convert, open_value, unwrap
from transpiler.check.typing.widening import widen_to_fit
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, DURATION, INT, STRING, TIME, Type
from transpiler.syntax import tree


def cast_value(cx: Body, node: tree.Cast, want: Type | None) -> ir.Expr:
    written = node.type
    if isinstance(written, tree.NamedType) and _ends_in_a_field(cx, written):
        *parts, field = written.parts
        end = written.end - len(field) - 1
        inner = tree.Cast(
            node.start, end, node.value, tree.NamedType(written.start, end, parts, [])
        )
        return cx.raw(tree.Field(node.start, node.end, inner, field, False), want)
    target = resolution.resolve(cx.unit, cx.origin, cx.scope, written)
    return cast(cx, open_value(cx, node.value, target), target, node.value)


def _ends_in_a_field(cx: Body, written: tree.NamedType) -> bool:
    """`x as Point.name` is a field of the cast, and `x as geo.point` is not."""
    first, *rest = written.parts
    if not rest or written.args:
        return False
    library, symbol = cx.scope.value(first), cx.scope.type(first)
    if symbol and symbol.foreign:
        # Java's classes can be nested.
        return not rest[-1][0].isupper()
    if isinstance(library, Namespace) and (not symbol or library.members.type(rest[0])):
        return len(rest) > 1
    return symbol is not None or first in resolution.SCALARS


def _is_textual(type_: Type) -> bool:
    return type_.key in ty.TEXTUAL_RECORDS


def cast(cx: Body, value: ir.Expr, target: Type, node: tree.Expr) -> ir.Expr:
    at = cx.at(node)
    if lattice.is_open(value.type):
        widen_to_fit(cx, node, value.type, target)
    if value.type is ANY and target is STRING:
        return at.op("str", STRING, value)
    converted = convert(cx, value, target, node)
    if converted is not None:
        return converted
    value = close(cx, value, node)
    hosted = ty.mentions_foreign(value.type) or ty.mentions_foreign(target)
    if hosted and (converted := host().cast(cx, value, target, node)):
        return converted
    if isinstance(target, ty.OptionalType) or isinstance(value.type, ty.OptionalType):
        if lattice.present(target) in NUMBERS or lattice.present(value.type) in (STRING, ANY):
            return at.op("any.cast", target, at.box(value))
        value = unwrap(cx, value, node)
    source = value.type
    if (source in NUMBERS or source is STRING) and target in NUMBERS:
        return at.convert(value, target)
    if source is STRING and target in (BOOL, TIME, DURATION):
        return at.convert(value, target)
    if source is BOOL and target is INT:
        return ir.Conditional(value, ir.Constant(1, INT), ir.Constant(0, INT))
    if target is STRING and (
        source in NUMBERS or source in (BOOL, TIME, DURATION, ANY) or _is_textual(source)
    ):
        return at.op("str", STRING, at.printable(value))
    if target in (TIME, DURATION) and source is INT:
        return at.op(f"{target}.from_nanos", target, value)
    if source in (TIME, DURATION) and target is INT:
        return at.op(f"{source}.nanos", INT, value)
    if source is ANY or _castable(source, target) or (source is STRING and _is_textual(target)):
        return at.op("any.cast", target, at.box(value))
    cx.require_known(source)
    raise cx.refuse(node, f"{describe(source)} cannot be cast to `{target}`")


def _castable(source: Type, target: Type) -> bool:
    """Whether casting each part may work. Maps and records turn into one another."""
    keyed = (ty.MapType, ty.RecordType)
    if isinstance(source, keyed) and isinstance(target, keyed):
        return not (getattr(source, "name", "") and getattr(target, "name", ""))
    if not (isinstance(source, CONTAINERS) and lattice.same_shape(source, target)):
        return False
    inner, wanted = source.parts[0], target.parts[0]
    scalar = (inner in NUMBERS or inner is STRING) and wanted in NUMBERS
    return scalar or _castable(inner, wanted)
