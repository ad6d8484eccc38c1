"""`extern java fun`: a function whose body is one Java call."""

from __future__ import annotations

from transpiler.check.java.fields import no_member
from transpiler.check.java.invocation import Invocation
from transpiler.check.java.symbols import ClassSymbol, find_class
from transpiler.check.java.types import JavaTypes, class_view, java_types
from transpiler.check.model.context import Attempt, Body, Hints, Unit
from transpiler.check.model.symbols import FunSymbol, Origin, Scope
from transpiler.check.model.synthetic import Checked
from transpiler.check.scoping import functions
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import coerce
from transpiler.ir import nodes as ir
from transpiler.ir.types import UNIT, Type
from transpiler.java_api.class_file import JavaClass
from transpiler.syntax import tree


def declare(unit: Unit, origin: Origin, scope: Scope, node: tree.ExternJavaFun) -> FunSymbol:
    types = [resolution.resolve(unit, origin, scope, param) for param in node.params]
    params = [ir.Variable(f"{position + 1}", type_) for position, type_ in enumerate(types)]
    result = resolution.resolve_result(unit, origin, scope, node.result)
    cx = Body(unit, origin, scope, Attempt(Hints()), result)
    target = node.target
    owner, _, name = target.name.rpartition(".")
    if not owner:
        raise cx.refuse(target, "this needs a class and a method, as in `java.lang.Math.abs`")
    callee = tree.Field(target.start, target.end, target, name, False)
    args: list[tree.Expr] = [
        Checked(n, ir.Read(p)) for n, p in zip(node.params, params, strict=True)
    ]
    with java_types(unit, origin, target) as java:
        java_class = find_class(java, origin, target, owner)
        value = _call(cx, java, java_class, callee, args, result)
    if result is not UNIT:
        value = coerce(cx, value, result, node.result or target, f"the result of `{node.name}`")
    at = cx.at(node)
    function = cx.function(unit.unique(node.name), params, result, at.line)
    function.body = [at.discard(value)] if result is UNIT else at.give(value)
    unit.library.functions.append(function)
    return functions.ready_made(node.name, function, origin)


def _call(
    cx: Body,
    java: JavaTypes,
    java_class: JavaClass,
    callee: tree.Field,
    args: list[tree.Expr],
    result: Type,
) -> ir.Expr:
    """`new` is the constructor. A method that is not static takes its object first."""
    call = tree.Call(callee.start, callee.end, callee, args)
    if callee.name == "new":
        return ClassSymbol("", java_class).call(cx, call, result)
    methods = java.members.methods(java_class, callee.name)
    static = [method for method in methods if method.is_static]
    others = [method for method in methods if not method.is_static]
    takes_all = any(len(m.params) == len(args) or m.is_variadic for m in static)
    if args and others and not takes_all:
        own = java.named(java_class, [])
        receiver = cx.raw(args[0])
        if not java.is_subtype(receiver.type, own):
            receiver = coerce(cx, receiver, own, args[0], "the first parameter")
        view = class_view(receiver.type) or class_view(own)
        assert view is not None
        call.args = args[1:]
        overloads = [
            m for m in java.members.methods(java.class_of(view), callee.name) if not m.is_static
        ]
        return Invocation(cx, java, overloads or others, call, receiver).check(result)
    if not static:
        raise no_member(cx, java, java_class, callee, static=True)
    return Invocation(cx, java, static, call).check(result)
