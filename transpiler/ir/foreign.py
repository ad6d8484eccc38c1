"""What a `ForeignCall` into Java says.

A Java type is a `Type` too. It is a `ForeignType` for a primitive, an array or a class, except that
`String`, `Long`, `Double`, `Boolean` and `Object` are Mochi's string, int, float, bool and any.
A type argument may be any Mochi type, and stands for the Java copy of such a value.
"""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.types import BOOL, FLOAT, INT, STRING, ForeignType, Type

# Java's primitives and the remaining boxes, with the Mochi type that their values have.
PRIMITIVES: dict[str, Type] = {"boolean": BOOL, "char": STRING, "double": FLOAT, "float": FLOAT}
PRIMITIVES |= dict.fromkeys(("long", "int", "short", "byte"), INT)
BOXES = {
    "java.lang.Integer": "int",
    "java.lang.Short": "short",
    "java.lang.Byte": "byte",
    "java.lang.Float": "float",
    "java.lang.Character": "char",
}
# The Java class of a Mochi value, or of the copy that Java is given.
CLASSES: dict[Type | type[Type], str] = {
    STRING: "java.lang.String",
    INT: "java.lang.Long",
    FLOAT: "java.lang.Double",
    BOOL: "java.lang.Boolean",
    ty.ANY: "java.lang.Object",
    ty.BIGINT: "java.math.BigInteger",
    ty.TIME: "java.time.Instant",
    ty.DURATION: "java.time.Duration",
    ty.ListType: "java.util.ArrayList",
    ty.SetType: "java.util.LinkedHashSet",
    ty.MapType: "java.util.LinkedHashMap",
}
# The types to which a Mochi container is copied part by part, by the kind of copy.
CONTAINERS = {
    "java.lang.Iterable": "collection",
    "java.util.Collection": "collection",
    "java.util.SequencedCollection": "collection",
    "java.util.List": "list",
    "java.util.ArrayList": "list",
    "java.util.Set": "set",
    "java.util.SequencedSet": "set",
    "java.util.HashSet": "set",
    "java.util.LinkedHashSet": "set",
    "java.util.Map": "map",
    "java.util.SequencedMap": "map",
    "java.util.HashMap": "map",
    "java.util.LinkedHashMap": "map",
}
# Of the JDK's classes and packages whose objects never change, those that programs often keep.
_IMMUTABLE = frozenset((
    *PRIMITIVES, *BOXES, "java.lang.Class", "java.math", "java.net.URI", "java.nio.charset.Charset",
    "java.nio.file.Path", "java.time", "java.time.format.DateTimeFormatter", "java.util.HexFormat",
    "java.util.Locale", "java.util.UUID", "java.util.regex.Pattern",
))  # fmt: skip


def is_immutable(type_: ForeignType) -> bool:
    return type_.name in _IMMUTABLE or type_.name.rpartition(".")[0] in _IMMUTABLE


def is_self_contained(member: object) -> bool:
    """Whether it changes only what it is given. The JDK guards whatever else it keeps."""
    assert isinstance(member, JavaMember)
    return member.kind in ("convert", "class") or member.owner.startswith(("java.", "javax."))


def name_of(type_: Type) -> str:
    """Empty for a type that is not foreign."""
    return type_.name if isinstance(type_, ForeignType) else ""


def array_of(element: Type) -> ForeignType:
    return ty.foreign_of(ForeignType.ARRAY, [element])


def is_array(type_: Type) -> bool:
    return name_of(type_) == ForeignType.ARRAY


def is_primitive(type_: Type) -> bool:
    return name_of(type_) in PRIMITIVES


class Slot:
    """A place for a Java value. `erasure` is the type that javac must see there, so that it picks
    the overload that the checker did: a qualified name, or several for an intersection."""

    __slots__ = ("type", "erasure")

    def __init__(self, type: Type, erasure: tuple[str, ...]) -> None:
        self.type = type
        self.erasure = erasure


class JavaMember:
    """Each operand is converted to its slot. The call's type is the one that `result` is converted
    to: unit drops it, and only an optional or `any` lets it be null.

    kind         Java                          kind        Java
    constructor  new owner(slots)              get         slot.name, or owner.name
    inner        slot.new name(slots)          set         slot.name = slot, or owner.name = slot
    method       slot.name(slots)              class       owner.class
    static       owner.name(slots)             convert     the slot itself

    With a `rest`, the last `rest_count` slots are gathered into an array of that type.
    """

    __slots__ = ("kind", "owner", "name", "slots", "result", "rest", "rest_count")

    def __init__(self, kind: str, owner: str, name: str, slots: list[Slot], result: Type) -> None:
        self.kind = kind
        self.owner = owner
        self.name = name
        self.slots = slots
        self.result = result
        self.rest: Slot | None = None
        self.rest_count = 0

    def __repr__(self) -> str:
        return f"{self.kind} {self.owner} {self.name}".rstrip()


class JavaLambda:
    """Makes an instance of a functional interface that calls the operand, a function value."""

    __slots__ = ("interface", "params", "result")

    def __init__(self, interface: str, params: list[Type], result: Slot | None) -> None:
        self.interface = interface
        self.params = params
        self.result = result

    def __repr__(self) -> str:
        return f"lambda {self.interface}"
