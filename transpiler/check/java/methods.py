"""`value.name(...)`, where that is a Java method."""

from __future__ import annotations

from transpiler.check.expressions import access
from transpiler.check.java import results
from transpiler.check.java.fields import no_member
from transpiler.check.java.invocation import Invocation, name_span
from transpiler.check.java.types import JavaTypes, class_view, java_types
from transpiler.check.model import build, host_values
from transpiler.check.model.context import BUILTINS, Body, Refusal
from transpiler.check.model.symbols import Local
from transpiler.check.model.synthetic import Checked
from transpiler.check.typing.conversions import close, maybe_absent
from transpiler.check.typing.widening import retype
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, Type
from transpiler.java_api.class_file import ABSTRACT, CONSTRUCTOR
from transpiler.java_api.members import MemberView
from transpiler.syntax import tree

_CONTAINERS = (ty.ListType, ty.SetType, ty.MapType)
# The methods of Java's lists, sets and maps that change them.
_CHANGING = (
    "add",
    "clear",
    "compute",
    "merge",
    "put",
    "remove",
    "replace",
    "retain",
    "set",
    "sort",
)


def method_call(
    cx: Body, receiver: ir.Expr, callee: tree.Field, node: tree.Call, want: Type | None
) -> ir.Expr | None:
    """`None` leaves the call to Mochi. On a Java object, Java's methods come before the built-in
    functions. A string, a container or the like has those of its Java class, after them."""
    if callee.name.startswith(_CHANGING) and isinstance(receiver.type, _CONTAINERS):
        _keep_java_collection(cx, callee.target)
    original = close(cx, results.uncopied(receiver), callee.target)
    with java_types(cx.unit, cx.origin, name_span(callee)) as java:
        view = class_view(original.type) if isinstance(original.type, ty.ForeignType) else None
        if view is not None:
            name = callee.name
            if methods := _methods(java, view, name) or _inner_constructors(java, view, name):
                return Invocation(cx, java, methods, node, original).check(want)
            is_collection = java.arguments_as(view, "java/util/Collection") is not None
            if isinstance(receiver.type, ty.ForeignType) and not (
                is_collection and name in BUILTINS
            ):
                raise no_member(cx, java, java.class_of(view), callee, static=False)
        if _is_built_in(callee.name, len(node.args) + 1):
            return None
        return _on_mochi_value(cx, java, receiver, callee, node, want)


def _is_built_in(name: str, count: int) -> bool:
    least, most, _ = BUILTINS.get(name, (1, 0, None))
    return least <= count and (most is None or count <= most)


def _on_mochi_value(
    cx: Body,
    java: JavaTypes,
    receiver: ir.Expr,
    callee: tree.Field,
    node: tree.Call,
    want: Type | None,
) -> ir.Expr | None:
    view, place = class_view(receiver.type), name_span(callee)
    if view is None:
        return None
    methods = _methods(java, view, callee.name)
    if not methods:
        if receiver.type is ANY and host_values.java_type(receiver):
            message = f"the class of this `Object` is not known, so it has no `{callee.name}`"
            raise cx.refuse(place, message, "say which class it is, with `as`")
        return None
    if isinstance(receiver.type, _CONTAINERS):
        if callee.name.startswith(_CHANGING):
            message = f"`{callee.name}` would copy the whole `{receiver.type}` to Java and back"
            hint = f"make a Java one, as in `{java.class_of(view).simple_name}(...)`"
            raise cx.refuse(place, message, hint)
        if (direct := _without_a_copy(cx, receiver, callee, node)) is not None:
            return direct
    return Invocation(cx, java, methods, node, receiver).check(want)


def _methods(java: JavaTypes, view: ty.ForeignType, name: str) -> list[MemberView]:
    return [each for each in java.members.methods(java.class_of(view), name) if not each.is_static]


def _inner_constructors(java: JavaTypes, view: ty.ForeignType, name: str) -> list[MemberView]:
    inner = java.members.nested(java.class_of(view), name)
    if inner is None or not inner.is_inner or inner.flags & ABSTRACT or java.path.obstacle(inner):
        return []
    return java.members.methods(inner, CONSTRUCTOR)


def _keep_java_collection(cx: Body, node: tree.Expr) -> None:
    """A variable that Java's methods are to change holds Java's collection, and not a copy."""
    local = cx.scope.value(node.name) if isinstance(node, tree.Name) else None
    if isinstance(local, Local) and local.java_result:
        original = results.uncopied(local.java_result).type
        if isinstance(original, ty.ForeignType) and class_view(original):
            if isinstance(local.variable.type, ty.OptionalType):
                original = ty.optional_of(original)
            retype(cx, local, original)
            raise Refusal


def _without_a_copy(
    cx: Body, receiver: ir.Expr, callee: tree.Field, node: tree.Call
) -> ir.Expr | None:
    """The methods that loops call, which must not cost a copy each."""
    at, start, end = cx.at(node), node.start, node.end
    target = Checked(callee.target, receiver)
    kind = {ty.ListType: "list", ty.SetType: "set", ty.MapType: "map"}[type(receiver.type)]
    if callee.name in ("size", "isEmpty") and not node.args:
        size = at.op(f"{kind}.length", ty.INT, receiver)
        return size if callee.name == "size" else at.op("equal", BOOL, size, build.integer(0))
    if len(node.args) != 1:
        return None
    element = tree.Index(start, end, target, node.args[0], False)
    if (kind, callee.name) == ("list", "get"):
        return access.index(cx, element, None)
    if (kind, callee.name) == ("map", "get"):
        return maybe_absent(cx, element, flag=False)
    if (kind, callee.name) == ("map", "containsKey"):
        return cx.raw(tree.Binary(start, end, "in", start, node.args[0], target))
    return None
