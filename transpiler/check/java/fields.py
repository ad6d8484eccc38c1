"""Reading and assigning Java fields, and saying that a member is not there."""

from __future__ import annotations

from transpiler.check.java import fit, overloads, passing, results
from transpiler.check.java.invocation import name_span, named_owner, receiver_slot
from transpiler.check.java.types import JavaTypes, java_types
from transpiler.check.model import lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.typing.conversions import open_value
from transpiler.diagnostics import did_you_mean
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaMember, Slot
from transpiler.ir.types import UNIT, Type
from transpiler.java_api import signatures as sig
from transpiler.java_api.class_file import FINAL, JavaClass
from transpiler.java_api.members import MemberView
from transpiler.syntax import tree

_MAX_NAMES_LISTED = 40


class FieldUse:
    """A static field, or a field of `receiver`."""

    def __init__(self, java: JavaTypes, field: MemberView, receiver: ir.Expr | None) -> None:
        self.java = java
        self.field = field
        self.owner = java.path.source_name(named_owner(java, field))
        self.operands = [receiver] if receiver else []
        self.slots = [receiver_slot(java, field, receiver)] if receiver else []
        holder = receiver.type if receiver else None
        values = java.values_of(holder) if isinstance(holder, ty.ForeignType) else {}
        self.type = java.resolve(field.result, values)

    def read(self, cx: Body, node: tree.Node, want: Type | None) -> ir.Expr:
        member = JavaMember("get", self.owner, self.field.name, self.slots, self.type)
        return results.result_of(member, self.operands, cx.line(node), want)

    def assign(self, cx: Body, node: tree.Assign) -> ir.Stmt:
        java, field = self.java, self.field
        is_declared = named_owner(java, field) is field.owner
        erased = field.declared_result if is_declared else sig.erase(field.result, field.bounds)
        erasure = java.erasure(erased)
        if field.flags & FINAL or erasure is None:
            reason = "it is final" if erasure else "its class is hidden"
            raise cx.refuse(name_span(node.target), f"`{field.name}` cannot be assigned: {reason}")
        want = None if foreign.is_primitive(self.type) else self.type
        value = results.uncopied(open_value(cx, node.value, want))
        if fit.cost(java, value.type, self.type) is None:
            message = f"the field `{field.name}` is `{sig.show(field.result)}`"
            raise cx.refuse(node.value, f"{message}, but this is {lattice.describe(value.type)}")
        slots = [*self.slots, Slot(lattice.settled(self.type), (erasure,))]
        operands = [*self.operands, passing.passed(cx, java, value, self.type, node.value)]
        member = JavaMember("set", self.owner, field.name, slots, UNIT)
        return ir.Evaluate(ir.ForeignCall(member, operands, UNIT, cx.line(node)), cx.line(node))


def read_field(cx: Body, receiver: ir.Expr, node: tree.Field) -> ir.Expr:
    with java_types(cx.unit, cx.origin, name_span(node)) as java:
        return _instance_field(cx, java, receiver, node).read(cx, name_span(node), None)


def assign_field(cx: Body, receiver: ir.Expr, target: tree.Field, node: tree.Assign) -> ir.Stmt:
    with java_types(cx.unit, cx.origin, name_span(target)) as java:
        return _instance_field(cx, java, receiver, target).assign(cx, node)


def _instance_field(cx: Body, java: JavaTypes, receiver: ir.Expr, node: tree.Field) -> FieldUse:
    assert isinstance(receiver.type, ty.ForeignType)
    java_class = java.class_of(receiver.type)
    field = java.members.field(java_class, node.name)
    if field is None or field.is_static:
        raise no_member(cx, java, java_class, node, static=False)
    return FieldUse(java, field, receiver)


def no_member(
    cx: Body, java: JavaTypes, java_class: JavaClass, node: tree.Field, static: bool
) -> Refusal:
    name, owner, place = node.name, java_class.simple_name, name_span(node)
    methods = java.members.methods(java_class, name)
    if name in java.members.names(java_class, static):
        if not methods:
            return cx.refuse(place, f"`{owner}.{name}` is not a method", "remove the parentheses")
        hint = overloads.listing("call one of:", methods)
        return cx.refuse(place, f"`{owner}.{name}` is a method, not a field", hint)
    if name in java.members.names(java_class, not static):
        if static:
            hint = f"use it on a value of type `{owner}`"
            return cx.refuse(place, f"`{owner}.{name}` is not static", hint)
        return cx.refuse(place, f"`{owner}.{name}` is static", f"write `{owner}.{name}`")
    known = java.members.names(java_class, static)
    more = ", ..." if len(known) > _MAX_NAMES_LISTED else ""
    listed = f"the candidates are: {', '.join(known[:_MAX_NAMES_LISTED])}{more}" if known else None
    kind = "public static member" if static else "public member"
    message = f"`{java.path.source_name(java_class)}` has no {kind} `{name}`"
    return cx.refuse(place, message, did_you_mean(name, known) or listed)
