"""Declares the interface of a function type. Each has its own, so that no call boxes."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.descriptors import DESCRIPTOR, descriptor_class
from transpiler.jvm.emit.literals import java_string
from transpiler.jvm.emit.types import Types


def declare_function_type(types: Types, function: ty.FunctionType) -> None:
    unit, declaration = types.unit, types.unit.declaration
    arguments = [f"a{position}" for position in range(len(function.params))]
    unit.reserve("TYPE", "Signature", "arguments", "function", *arguments)
    fun, object_type = unit.runtime("Fun"), types.java(ty.ANY)
    signature = f"{fun}.Signature"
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
    fun, type_class = unit.runtime("Fun"), unit.runtime("Type")
    packed = tree.NewArray(types.java(ty.ANY), [tree.Atom(name) for name in arguments])
    call = unit.call("Any.invoke", [tree.Atom("function"), packed])
    if function.result is ty.UNIT:
        body: list[tree.Stmt] = [tree.Do(call)]
    else:
        body = tree.returning(types.cast(call, function.result))
    adapter = tree.Cast(unit.declaration.name, tree.Lambda(arguments, body))
    parameters = tree.NewArray(type_class, [types.new_descriptor(t) for t in function.params])
    methods = [
        tree.Method("", f"{type_class}[]", "parameters", [], tree.returning(parameters)),
        tree.Method("", fun, "adapt", [f"{fun} function"], tree.returning(adapter)),
    ]
    return descriptor_class(f"{fun}.Signature", [java_string(repr(function))], methods)
