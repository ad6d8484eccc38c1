"""`name` and `owner.name` as values: variables, functions, variants and fields."""

from __future__ import annotations

from transpiler.check.expressions import access, calls, records
from transpiler.check.model.context import Body
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import FunSymbol, Local, Member, Symbol, VariantSymbol
from transpiler.check.scoping import names
from transpiler.check.typing.conversions import operand
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import KINDS
from transpiler.ir.types import Type
from transpiler.syntax import tree

# The standard library has a constant for each kind of value.
_KINDS = {kind.upper(): position for position, kind in enumerate(KINDS)}


def name_value(cx: Body, node: tree.Name, want: Type | None) -> ir.Expr:
    symbol = cx.scope.value(node.name)
    if type(symbol) is Local and not cx.notes:
        return ir.Read(names.variable_of(cx, symbol, node))
    return _symbol_value(cx, names.symbol_of(cx, node), node, want)


def _symbol_value(
    cx: Body, symbol: Symbol | None, node: tree.Name | tree.Field, want: Type | None
) -> ir.Expr:
    if isinstance(symbol, Local):
        return ir.Read(names.variable_of(cx, symbol, node))
    if isinstance(symbol, Member):
        receiver = ir.Read(names.variable_of(cx, symbol.receiver, node))
        if isinstance(symbol.target, FunSymbol):
            return access.method_value(cx, receiver, symbol.target, node)
        return ir.GetField(receiver, symbol.target)
    if isinstance(symbol, ForeignSymbol):
        return symbol.value(cx, node, want)
    if isinstance(symbol, VariantSymbol):
        symbol = records.pick_variant(cx, symbol, want)
        if not (isinstance(want, ty.FunctionType) and records.declared_fields(cx, symbol)):
            return records.make_variant(cx, symbol, [], node, want)
    elif symbol is not None and not isinstance(symbol, FunSymbol):
        raise cx.refuse(node, f"`{node.name}` is not a value", f"write `{node.name}.name`")
    elif symbol is None and cx.origin.is_standard and node.name in _KINDS:
        return ir.Constant(_KINDS[node.name], ty.INT)
    return calls.function_value(cx, symbol, node, want)


def field(cx: Body, node: tree.Field, want: Type | None) -> ir.Expr:
    if type(node.target) is not tree.Name or type(cx.scope.value(node.target.name)) is not Local:
        symbol = names.symbol_of(cx, node)
        if symbol is not None:
            return _symbol_value(cx, symbol, node, want)
    if node.optional:
        return access.if_present(
            cx, node, node.target, lambda target: access.field_of(cx, target, node)
        )
    return access.field_of(cx, operand(cx, node.target), node)
