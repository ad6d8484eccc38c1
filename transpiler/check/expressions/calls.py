"""Calls, partial application, and functions as values."""

from __future__ import annotations

from transpiler.check.expressions import access, records
from transpiler.check.expressions.builtin_table import call_builtin
from transpiler.check.model import lattice
from transpiler.check.model.context import BUILTINS, Body
from transpiler.check.model.host import ForeignSymbol, host
from transpiler.check.model.symbols import FunSymbol, Local, Member, Scope, Symbol, VariantSymbol
from transpiler.check.model.synthetic import Checked
from transpiler.check.scoping import functions, names
from transpiler.check.typing import resolution
from transpiler.check.typing.collections import ANY_LIST, wrong_kind
from transpiler.check.typing.conversions import coerce, operand, typed
from transpiler.check.typing.generics import Inference
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def call(cx: Body, node: tree.Call, want: Type | None) -> ir.Expr:
    callee = node.callee
    symbol = names.symbol_of(cx, callee)
    if type(symbol) is Local and type(callee) is tree.Name:
        symbol = symbol if _is_callable(symbol.variable.type) else _function(cx, callee) or symbol
        if cx.notes:
            cx.notes.named(cx.origin, callee, symbol, None)
    if isinstance(symbol, FunSymbol):
        return call_function(cx, symbol, [], node, want)
    if isinstance(symbol, ForeignSymbol):
        return symbol.call(cx, node, want)
    if isinstance(symbol, VariantSymbol):
        return records.make_variant(cx, symbol, node.args, node, want)
    if isinstance(symbol, Member) and isinstance(symbol.target, FunSymbol):
        receiver = ir.Read(names.variable_of(cx, symbol.receiver, node))
        return call_function(cx, symbol.target, [receiver], node, want)
    if symbol is None and type(callee) is tree.Field:
        return _method_call(cx, callee, node, want)
    value = operand(cx, callee) if symbol or type(callee) is not tree.Name else None
    if type(callee) is tree.Name and not (value and _is_callable(value.type)):
        # A variable named `len` or `sum` hides the built-in only if it could be called itself.
        result = call_builtin(cx, callee.name, node, want)
        if result is not None:
            return result
        if value is None:
            raise names.unknown_name(cx, callee, "function")
    assert value is not None
    return call_value(cx, value, node)


def _is_callable(type_: Type) -> bool:
    return isinstance(lattice.present(type_), ty.FunctionType)


def _function(cx: Body, node: tree.Name) -> FunSymbol | None:
    """The function that a variable of the same name hides, as in `let area = area(shape)`."""
    scope: Scope | None = cx.scope
    while scope is not None:
        symbol = scope.values.get(node.name)
        if isinstance(symbol, FunSymbol):
            return symbol
        scope = scope.parent
    return None


def _method_call(cx: Body, callee: tree.Field, node: tree.Call, want: Type | None) -> ir.Expr:
    def on(receiver: ir.Expr) -> ir.Expr:
        type_ = receiver.type
        traits = cx.unit.traits.get(type_)
        if traits and callee.name in traits.methods:
            access.note_member(cx, callee, type_, callee.name)
            return call_function(cx, traits.methods[callee.name], [receiver], node, want)
        hosted = cx.unit.host_types or isinstance(type_, ty.ForeignType)
        if hosted and (result := host().method_call(cx, receiver, callee, node, want)):
            return result
        if not (isinstance(type_, ty.RecordType) and type_.field(callee.name)):
            args = [Checked(callee.target, receiver), *node.args]
            as_function = tree.Call(node.start, node.end, callee, args)
            result = None if traits else call_builtin(cx, callee.name, as_function, want)
            if result is not None:
                return result
        return call_value(cx, access.field_of(cx, receiver, callee), node)

    if callee.optional:
        return access.if_present(cx, node, callee.target, on)
    return on(operand(cx, callee.target))


def call_value(cx: Body, function: ir.Expr, node: tree.Call) -> ir.Expr:
    at, type_ = cx.at(node), function.type
    if type_ is ANY:
        arguments = [typed(cx, arg, ANY, "an argument") for arg in node.args]
        return at.op("any.call", ANY, function, ir.New(ANY_LIST, arguments))
    if not isinstance(type_, ty.FunctionType):
        raise wrong_kind(cx, node.callee, "only a function can be called", type_)
    params = [ir.Variable(f"{index + 1}", param) for index, param in enumerate(type_.params)]
    name = getattr(node.callee, "name", "the function")
    return _apply(
        cx, name, params, [function], node, lambda args: ir.CallValue(args, type_.result, at.line)
    )


def call_function(
    cx: Body, symbol: FunSymbol, receiver: list[ir.Expr], node: tree.Call, want: Type | None
) -> ir.Expr:
    arguments: list[Type] = []
    if symbol.type_params:
        arguments, node = _infer(cx, symbol, node, want)
    function = functions.use(cx, functions.instance_of(cx.unit, symbol, arguments), node)
    params, line = function.params[len(receiver) :], cx.line(node)
    return _apply(
        cx, symbol.name, params, receiver, node, lambda args: ir.Call(function, args, line)
    )


def _is_hole(cx: Body, node: tree.Expr) -> bool:
    return type(node) is tree.Name and node.name == "_" and cx.scope.value("_") is None


def _apply(
    cx: Body,
    name: str,
    params: list[ir.Variable],
    leading: list[ir.Expr],
    node: tree.Call,
    finish: Callable[[list[ir.Expr]], ir.Expr],
) -> ir.Expr:
    """With holes, or without its last arguments, a call gives a function of what is left out."""
    given = len(node.args)
    if given > len(params) or (params and not given):
        message = f"`{name}` takes {resolution.plural(len(params), 'argument')}, not {given}"
        shape = ", ".join(str(param.type) for param in params)
        raise cx.refuse(node, message, f"it is called as `{name}({shape})`")
    arguments = [
        None if _is_hole(cx, arg) else _argument(cx, arg, name, param)
        for arg, param in zip(node.args, params, strict=False)
    ]
    present = [argument for argument in arguments if argument is not None]
    if len(present) == len(params):
        return finish(leading + present)
    at = cx.at(node)
    values: list[ir.Expr] = [ir.Read(at.declare("target", value)) for value in leading]
    later = []
    for index, param in enumerate(params):
        argument = arguments[index] if index < given else None
        label = param.name if param.name.isidentifier() else "argument"
        if argument is None:
            later.append(ir.Variable(label, param.type))
        values.append(ir.Read(later[-1] if argument is None else at.declare(label, argument)))
    return at.result(cx.closure(later, finish(values), node))


def _argument(cx: Body, node: tree.Expr, name: str, param: ir.Variable) -> ir.Expr:
    if isinstance(node, _Inferred):
        value, node = node.value, node.written
    else:
        value = cx.raw(node, param.type)
    if value.type is param.type:
        return value
    return coerce(cx, value, param.type, node, f"argument `{param.name}` of `{name}`")


class _Inferred(Checked):
    __slots__ = ("written",)

    def __init__(self, written: tree.Expr, value: ir.Expr) -> None:
        super().__init__(written, value)
        self.written = written


# The standard library's generic functions that change an argument. If a type argument were widened
# to fit another value, they would be given a converted copy, and the change would be lost.
_IN_PLACE = frozenset(
    ("push", "pop", "insert", "remove_at", "clear", "remove", "shuffle", "push_back", "push_front")
)


def _infer(
    cx: Body, symbol: FunSymbol, node: tree.Call, want: Type | None
) -> tuple[list[Type], tree.Call]:
    """The type arguments, and the call with the arguments that had to be checked to find them."""
    declaration, origin = symbol.declaration, symbol.origin
    assert declaration is not None
    inference = Inference(symbol.type_params)
    scope = resolution.with_type_arguments(
        symbol.scope, origin, symbol.type_params, inference.placeholders
    )
    params = functions.parameters(cx.unit, origin, scope, declaration.params)
    filled = [i for i, arg in enumerate(node.args[: len(params)]) if not _is_hole(cx, arg)]
    given, patterns = [node.args[i] for i in filled], [params[i].type for i in filled]
    in_place = origin.is_standard and symbol.name in _IN_PLACE
    values = inference.check(cx, given, patterns, first_decides=in_place)
    for written, value, pattern in zip(given, values, patterns, strict=True):
        if in_place and value.type is ANY and pattern.parts:
            message = f"`{symbol.name}` changes its container in place, and so must know its type"
            raise cx.refuse(written, message, "cast it to the type that it was made with")
    if want is not None:
        result = resolution.resolve_result(cx.unit, origin, scope, declaration.result)
        inference.learn(result, want, only_unknown=True)
    args = list(node.args)
    for index, value in zip(filled, values, strict=True):
        args[index] = _Inferred(args[index], value)
    arguments = inference.arguments
    if any(map(lattice.is_open, arguments)) and cx.provisional:
        cx.require_known(lattice.UNKNOWN)
    settled = [lattice.settled(argument) for argument in arguments]
    return settled, tree.Call(node.start, node.end, node.callee, args)


def function_value(
    cx: Body, symbol: Symbol | None, node: tree.Name | tree.Field, want: Type | None
) -> ir.Expr:
    """A named function, a variant or a built-in, as a closure that calls it."""
    want = want and lattice.present(want)
    if isinstance(symbol, FunSymbol) and not symbol.type_params:
        declared = functions.instance_of(cx.unit, symbol, []).function.params
        params = [ir.Variable(param.name, param.type) for param in declared]
    elif symbol is None and isinstance(node, tree.Name) and node.name not in BUILTINS:
        raise names.unknown_name(cx, node)
    elif isinstance(want, ty.FunctionType):
        types = [param if cx.provisional else lattice.settled(param) for param in want.params]
        params = [ir.Variable("argument", type_) for type_ in types]
    elif symbol is None and isinstance(node, tree.Name):
        raise names.unknown_name(cx, node)
    else:
        message = f"the types that `{node.name}` is to take are not known here"
        raise cx.refuse(node, message, "give the variable a function type, or write a `fun`")
    args: list[tree.Expr] = [Checked(node, ir.Read(param)) for param in params]
    return cx.closure(params, call(cx, tree.Call(node.start, node.end, node, args), None), node)
