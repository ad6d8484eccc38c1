"""Readies a value that is known to suit a Java type, for the back end to convert."""

from __future__ import annotations

from transpiler.check.expressions.calls import function_value
from transpiler.check.java import fit
from transpiler.check.java.types import JavaTypes, natural
from transpiler.check.model import host_values, lattice
from transpiler.check.model.context import Body
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.model.synthetic import Checked
from transpiler.check.scoping import functions
from transpiler.check.scoping.names import symbol_of
from transpiler.check.typing.conversions import close, coerce, unwrap
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaLambda, Slot
from transpiler.ir.types import ANY, BIGINT, INT, UNIT, ForeignType, Type
from transpiler.java_api import signatures as sig
from transpiler.syntax import tree

_BIG_INTEGER = ty.foreign_of(foreign.CLASSES[BIGINT])


def passed(cx: Body, java: JavaTypes, value: ir.Expr, formal: Type, node: tree.Expr) -> ir.Expr:
    formal = lattice.present(formal)
    actual = lattice.present(value.type)
    if value.type is lattice.NONE:
        return coerce(cx, value, ANY, node, "this argument")
    if isinstance(actual, ty.FunctionType) and isinstance(formal, ForeignType):
        return _implementation(cx, java, close(cx, unwrap(cx, value, node), node), formal, node)
    target = value.type
    if isinstance(actual, ForeignType):
        if not java.is_subtype(actual, lattice.settled(formal)):
            target = natural(actual) if isinstance(formal, ForeignType) else formal
    elif actual is INT and formal is _BIG_INTEGER:
        target = BIGINT
    elif not isinstance(formal, ForeignType) and formal not in (ANY, UNKNOWN) and actual is not ANY:
        target = formal
    if foreign.is_primitive(formal):
        target = lattice.present(target)
    elif isinstance(value.type, ty.OptionalType) or host_values.may_be_null(value):
        target = ty.optional_of(target)
    return close(cx, coerce(cx, value, target, node, "this argument"), node)


def function_for(cx: Body, java: JavaTypes, node: tree.Expr, interface: Type) -> ir.Expr:
    """Checks a `fun`, or a function's name, with the parameter types of a functional interface."""
    found = fit.function_of(java, interface)
    want = None
    if found is not None:
        _, params, result = found
        params = [natural(param if cx.provisional else lattice.settled(param)) for param in params]
        is_fixed = result is UNIT or foreign.is_primitive(result)
        want = ty.function_of(params, natural(result) if is_fixed else UNKNOWN)
    if isinstance(node, tree.Lambda):
        return functions.lambda_value(cx, node, want)
    assert isinstance(node, tree.Name | tree.Field)
    return function_value(cx, symbol_of(cx, node), node, want)


def _implementation(
    cx: Body, java: JavaTypes, function: ir.Expr, interface: ForeignType, node: tree.Expr
) -> ir.Expr:
    found = fit.function_of(java, interface)
    assert found is not None
    method, params, result = found
    erasures = [
        java.erasure(sig.erase(part, method.bounds)) for part in (*method.params, method.result)
    ]
    if None in erasures:
        message = (
            f"`{interface}` cannot be implemented here: `{method}` uses a class that is hidden"
        )
        raise cx.refuse(node, message)
    slot = None
    if result is not UNIT:
        slot = Slot(lattice.settled(result), (erasures[-1] or "",))
        function = _giving(cx, java, function, result, node)
    member = JavaLambda(interface.name, [*map(lattice.settled, params)], slot)
    return ir.ForeignCall(member, [function], lattice.settled(interface), cx.line(node))


def _giving(cx: Body, java: JavaTypes, function: ir.Expr, result: Type, node: tree.Expr) -> ir.Expr:
    """The function, wrapped if what it gives must be readied in its turn."""
    assert isinstance(function.type, ty.FunctionType)
    if function.type.result is UNIT:
        return function
    at = cx.at(node)
    held = at.declare("function", function)
    params = [ir.Variable("argument", param) for param in function.type.params]
    call = ir.CallValue([ir.Read(each) for each in (held, *params)], function.type.result, at.line)
    value = passed(cx, java, call, result, Checked(node, call))
    return function if value is call else at.result(cx.closure(params, value, node))
