"""Java's constants as patterns."""

from __future__ import annotations

from transpiler.check.java.fields import FieldUse
from transpiler.check.java.types import java_types
from transpiler.check.model.context import Body
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.synthetic import Checked
from transpiler.diagnostics import did_you_mean
from transpiler.ir.types import ForeignType, Type
from transpiler.java_api.class_file import ENUM
from transpiler.syntax import tree


def constant_named(cx: Body, node: tree.Pattern, subject: Type) -> tree.Expr | None:
    """The value of `Class.CONSTANT`, or of a bare `CONSTANT` of the subject's enum."""
    if isinstance(node, tree.VariantPattern) and not node.args:
        first, *rest = node.type.parts
        if not (rest and isinstance(cx.scope.value(first), ForeignSymbol)):
            return None
        value: tree.Expr = tree.Name(node.start, node.start + len(first), first)
        for name in rest:
            value = tree.Field(node.start, value.end + 1 + len(name), value, name, False)
        return value
    if not (isinstance(node, tree.NamePattern) and isinstance(subject, ForeignType)):
        return None
    with java_types(cx.unit, cx.origin, node) as java:
        enum = java.class_of(subject)
        constants = [name for name, field in enum.fields.items() if field.flags & ENUM]
        if node.name in constants and (field := java.members.field(enum, node.name)):
            return Checked(node, FieldUse(java, field, None).read(cx, node, None))
    if constants and node.name[0].isupper():
        hint = did_you_mean(node.name, constants)
        raise cx.refuse(node, f"`{subject}` has no constant `{node.name}`", hint)
    return None
