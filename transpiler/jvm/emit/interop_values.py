"""Converts values at a call into Java, from Mochi's classes to Java's and back."""

from __future__ import annotations

from transpiler.ir import foreign
from transpiler.ir import types as ty
from transpiler.ir.foreign import Slot
from transpiler.ir.types import ANY, BOOL, FLOAT, INT, STRING, ForeignType, Type
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.literals import constant_name
from transpiler.jvm.emit.types import Types, inside_optional
from transpiler.jvm.emit.unit import Unit

# Mochi keeps Java's type arguments to itself, and its programs may use what is deprecated.
_WARNINGS = ("cast", "deprecation", "rawtypes", "removal", "unchecked")
_SUPPRESSION = "@SuppressWarnings({" + ", ".join(f'"{each}"' for each in _WARNINGS) + "})"

# The constants of the runtime's `JavaType`.
_SCALARS: dict[Type | str, str] = {
    INT: "LONG",
    FLOAT: "DOUBLE",
    BOOL: "BOOLEAN",
    STRING: "STRING",
    ty.BIGINT: "BIG_INTEGER",
    "java.math.BigInteger": "BIG_INTEGER",
    **{name: name.upper() for name in foreign.PRIMITIVES},
    **{box: name.upper() for box, name in foreign.BOXES.items()},
}
_KINDS = {ty.ListType: "list", ty.SetType: "set", ty.MapType: "map"}
_OWN_PRIMITIVES = {(INT, "long"), (FLOAT, "double"), (BOOL, "boolean")}
_NARROWED = {(INT, "int"), (INT, "short"), (INT, "byte"), (FLOAT, "float"), (STRING, "char")}


def allow_foreign_code(unit: Unit) -> None:
    unit.declaration.annotation = _SUPPRESSION


def spelled(unit: Unit, erasure: str) -> str:
    name = erasure.rstrip("[]")
    return (unit.name_of(name) if "." in name else name) + erasure[len(name) :]


def java_class(unit: Unit, type_: Type) -> str:
    """The raw class of a Java value of this Java type."""
    allow_foreign_code(unit)
    type_ = inside_optional(type_)
    if foreign.is_array(type_):
        return f"{java_class(unit, type_.parts[0])}[]"
    name = foreign.name_of(type_) or foreign.CLASSES.get(type_) or foreign.CLASSES.get(type(type_))
    return spelled(unit, name or foreign.CLASSES[ANY])


class Conversions:
    """For one file."""

    __slots__ = ("types", "unit")

    def __init__(self, types: Types) -> None:
        self.types = types
        self.unit = types.unit

    def to_slot(self, value: tree.Expr, type: Type, slot: Slot) -> tree.Expr:
        """With exactly the slot's erasure, if it has one."""
        converted, known = self._to_java(value, type, slot.type)
        return self.cast(converted, known, slot)

    def cast(self, value: tree.Expr, known: str, slot: Slot) -> tree.Expr:
        erasure = " & ".join(spelled(self.unit, each) for each in slot.erasure)
        erasure = erasure or java_class(self.unit, slot.type)
        if erasure == known:
            return value
        root = java_class(self.unit, ANY)
        # javac refuses a cast that it can see to be impossible.
        is_unrelated = len(slot.erasure) > 1 and known != root
        return tree.Cast(erasure, tree.Cast(root, value) if is_unrelated else value)

    def _to_java(self, value: tree.Expr, type: Type, target: Type) -> tuple[tree.Expr, str]:
        """Also the Java type of the expression."""
        unit, name = self.unit, foreign.name_of(target)
        if (type, name) in _OWN_PRIMITIVES:
            return value, name
        if (type, name) in _NARROWED:
            return unit.call(f"interop.Narrowing.to{name.title()}", [value]), name
        if type is INT and name in ("double", "float"):
            return value, "long"
        if isinstance(inside_optional(type), ForeignType) and name not in foreign.PRIMITIVES:
            return value, self.types.java(type)
        if type is STRING and (target in (STRING, ANY) or name == "java.lang.CharSequence"):
            return tree.Call(value, "toString", []), java_class(unit, STRING)
        method = "required" if name in foreign.PRIMITIVES else "of"
        return tree.Call(self.java_type(target), method, [value]), java_class(unit, ANY)

    def java_type(self, target: Type) -> tree.Expr:
        """The runtime's `JavaType`, which makes a value of this Java type from a Mochi one."""
        unit, target = self.unit, inside_optional(target)
        owner, name = unit.runtime("interop.JavaType"), foreign.name_of(target)
        kind = foreign.CONTAINERS.get(name) or _KINDS.get(type(target))
        if kind is None and not foreign.is_array(target):
            default = "DATA" if name or target is ANY else "OPAQUE"
            return tree.Atom(f"{owner}.{_SCALARS.get(name or target, default)}")

        def make() -> tree.Expr:
            parts = [self.java_type(part) for part in target.parts]
            if kind is None:
                parts.append(tree.Atom(f"{java_class(unit, target)}::new"))
            return tree.Call(tree.Atom(owner), kind or "array", parts)

        return unit.constant((Conversions, target), f"TO_{_short(target)}", owner, make)

    def to_mochi(self, value: tree.Expr, source: Type, type: Type) -> tree.Expr:
        """From a value of the Java type `source`, whatever type javac sees in it."""
        unit, types = self.unit, self.types
        if foreign.name_of(source) == "char":
            value = tree.Call(tree.Atom(java_class(unit, STRING)), "valueOf", [value])
        elif foreign.PRIMITIVES.get(foreign.name_of(source)) is type:
            return value
        if type is STRING:
            return unit.call("interop.JavaCalls.text", [value])
        if isinstance(inside_optional(type), ForeignType):
            present = unit.call("interop.JavaCalls.present", [value])
            # Through `Object`, since javac sees only the erasure.
            checked = (
                present
                if isinstance(type, ForeignType)
                else tree.Cast(java_class(unit, ANY), value)
            )
            return tree.Cast(types.java(type), checked)
        owner = unit.runtime("Type")
        name = f"AS_{_short(type)}"
        descriptor = unit.constant(type, name, owner, lambda: types.new_descriptor(type))
        return unit.call("interop.JavaCalls.received", [value, descriptor], 0, types.boxed(type))


def _short(type: Type) -> str:
    return constant_name(repr(type).replace("java.util.", "").replace("java.lang.", ""))
