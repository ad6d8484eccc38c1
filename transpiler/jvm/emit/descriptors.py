"""The class inside a record, variant, union or function type that describes it to the runtime."""

from __future__ import annotations

from transpiler.ir.types import ANY, TYPE
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.types import Types

DESCRIPTOR = "Descriptor$"


def descriptor_class(
    base: str, arguments: list[tree.Expr], methods: list[tree.Method]
) -> list[tree.Member]:
    """The methods' bodies stay outside it, where nothing that it inherits hides a user's type."""
    descriptor = tree.Class("static final class", DESCRIPTOR)
    descriptor.extends = base
    construct = tree.Do(tree.Call(None, "super", arguments))
    descriptor.members.append(tree.Method("private", "", DESCRIPTOR, [], [construct]))
    outside: list[tree.Member] = []
    for each in methods:
        name = f"mochi${each.name}"
        passed: list[tree.Expr] = [tree.Atom(p.rpartition(" ")[2]) for p in each.parameters]
        forward = tree.returning(tree.Call(None, name, passed))
        descriptor.members.append(
            tree.Method("public", each.result, each.name, each.parameters, forward)
        )
        outside.append(tree.Method("private static", each.result, name, each.parameters, each.body))
    return [*outside, descriptor]


def parts_method(types: Types, parts: list[tree.Expr]) -> tree.Method:
    name = types.java(TYPE)
    return tree.Method("", f"{name}[]", "findParts", [], tree.returning(tree.NewArray(name, parts)))


def make_method(types: Types, body: list[tree.Stmt]) -> tree.Method:
    """The body has the parts as `values`."""
    return tree.Method("", types.java(ANY), "make", [f"{types.java(ANY)}[] values"], body)
