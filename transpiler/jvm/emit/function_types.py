"""Declares the interface of a function type. Each has its own, so that no call boxes."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.descriptors import DESCRIPTOR, descriptor_class, make_method, parts_method
from transpiler.jvm.emit.types import Types


def declare_function_type(types: Types, function: ty.FunctionType) -> None:
    unit, declaration = types.unit, types.unit.declaration
    arguments = [f"a{position}" for position in range(len(function.params))]
    unit.reserve("TYPE", "arguments", "values", *arguments)
    fun, object_type = unit.runtime("Fun"), types.java(ty.ANY)
    signature = types.java(ty.TYPE)
    parameters = [f"{types.java(t)} {a}" for t, a in zip(function.params, arguments, strict=True)]

    unpacked = [
        types.from_object(tree.Atom(f"arguments[{position}]"), parameter)
        for position, parameter in enumerate(function.params)
    ]
    call = tree.Call(None, "call", unpacked)
    returns = function.result is not ty.UNIT
    invoke = tree.returning(call) if returns else [tree.Do(call), *tree.returning(tree.NULL)]

    declaration.kind, declaration.extends = "public interface", fun
    declaration.members += [
        tree.Field("", signature, "TYPE", tree.New(DESCRIPTOR, [])),
        tree.Method("", types.java(function.result), "call", parameters, None),
        tree.Method("default", signature, "mochiType", [], tree.returning(tree.Atom("TYPE"))),
        tree.Method("default", object_type, "invoke", [f"{object_type}... arguments"], invoke),
        *_descriptor(types, function, arguments),
    ]


def _descriptor(types: Types, function: ty.FunctionType, arguments: list[str]) -> list[tree.Member]:
    unit = types.unit
    boxed: list[tree.Expr] = [unit.call("Any.of", [tree.Atom(name)]) for name in arguments]
    # One argument alone could be taken for the array of them all.
    packed = tree.NewArray(types.java(ty.ANY), boxed)
    listed = unit.call("RefList.of", [types.new_descriptor(ty.ANY), packed])
    call = unit.call_standard("any.call", [tree.Atom("values[0]"), listed])
    if function.result is ty.UNIT:
        body: list[tree.Stmt] = [tree.Do(call)]
    else:
        body = tree.returning(types.cast(call, function.result))
    adapter = tree.Cast(unit.declaration.name, tree.Lambda(arguments, body))
    methods = [
        parts_method(types, [types.new_descriptor(part) for part in function.parts]),
        make_method(types, tree.returning(adapter)),
    ]
    return descriptor_class(unit.runtime("Type"), [], methods)
