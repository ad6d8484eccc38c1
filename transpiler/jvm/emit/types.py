"""Mochi's types as Java classes, and as the descriptors that the runtime checks `any` against."""

from __future__ import annotations

from transpiler.analysis.change import can_change
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Library
from transpiler.jvm.emit import tree
from transpiler.jvm.emit.literals import constant_name, java_string
from transpiler.jvm.emit.names import Names, structural_package, types_package, with_digest
from transpiler.jvm.emit.unit import RUNTIME, STANDARD_PACKAGE, Unit

PRIMITIVE_NAMES: dict[ty.Type, str] = {ty.INT: "long", ty.FLOAT: "double", ty.BOOL: "boolean"}
_CLASSES: dict[ty.Type, str] = {
    ty.INT: "java.lang.Long",
    ty.FLOAT: "java.lang.Double",
    ty.BOOL: "java.lang.Boolean",
    ty.UNIT: "java.lang.Void",
    ty.ANY: "java.lang.Object",
    ty.STRING: f"{RUNTIME}.Str",
    ty.BIGINT: "java.math.BigInteger",
    ty.BIGRAT: f"{RUNTIME}.BigRational",
    ty.TIME: "java.time.Instant",
    ty.DURATION: "java.time.Duration",
    ty.TYPE: f"{RUNTIME}.Type",
    ty.MAILBOX: f"{RUNTIME}.concurrent.Mailbox",
    ty.SUPERVISOR: f"{RUNTIME}.concurrent.Supervisor",
}
_LISTS: dict[ty.Type, str] = {ty.INT: "LongList", ty.FLOAT: "DoubleList", ty.BOOL: "BoolList"}
_HANDLES = {"chan": "Channel", "stream": "Stream", "sub": "Subscription", "future": "Task"}
_BUILT_IN = ty.PRIMITIVES | {ty.STRING, ty.BIGINT, ty.BIGRAT, ty.TIME, ty.DURATION, ty.ANY, ty.UNIT}


def grows_in_place(type: ty.Type) -> bool:
    """Whether values of the type have an aliased bit to keep up to date."""
    return not is_array(type) and isinstance(inside_optional(type), (ty.ListType, ty.SetType))


def is_array(type: ty.Type) -> bool:
    return isinstance(type, ty.ArrayType)


def bare(node: ir.Expr) -> ir.Expr:
    """Without a `Share` or `Move` that means nothing on the JVM."""
    while (type(node) is ir.Share or type(node) is ir.Move) and not grows_in_place(node.type):
        node = node.operands[0]
    return node


def inside_optional(type: ty.Type) -> ty.Type:
    return type.inner if isinstance(type, ty.OptionalType) else type


def is_shared(structural: ty.Type) -> bool:
    """Whether another library could come to mention it too."""
    named = (each for each in ty.reachable([structural]) if isinstance(each, ty.NamedType))
    return all(each.exported or each.structural for each in named)


def changes(type: ty.Type) -> bool:
    return can_change(type, lambda record: record.mutable, sets_change=True)


def is_built_in(type: ty.NamedType) -> bool:
    """`Option` and `Result`, which no directory's library declares."""
    return type.library == "/"


class Classes:
    """The classes of the records, unions and function types that a library mentions."""

    __slots__ = (
        "_library",
        "_offered",
        "_qualified",
        "_variants",
        "boxed",
        "compared",
        "keys",
        "names",
        "structural",
    )

    def __init__(self, names: Names, library: Library) -> None:
        self.names = names
        self._library = library.name
        self._offered = (
            {each.erased.symbol for each in library.surface.types} if library.surface else set()
        )
        self._qualified: dict[ty.Type, str] = {}
        self._variants: dict[ty.UnionType, dict[str, str]] = {}
        # In the order of their first mention.
        self.structural: list[ty.Type] = []
        # A private type only gets the methods that the code turns out to need.
        self.boxed: set[ty.Type] = set()
        self.compared: set[ty.Type] = set()
        self.keys: set[ty.Type] = set()

    def of(self, type: ty.Type) -> str:
        name = self._qualified.get(type)
        if name is None:
            if isinstance(type, ty.NamedType) and not type.structural:
                package = types_package(type.library, self.names.base_package)
                simple = self.names.type(type.symbol, type.library)
            else:
                package = structural_package(self.names.base_package)
                simple = _structural_name(type)
                self.structural.append(type)
            name = self._qualified[type] = f"{package}.{simple}"
        return name

    def variant(self, variant: ty.Variant) -> str:
        union = variant.union
        if union not in self._variants:
            names = [each.name for each in union.variants]
            self._variants[union] = self.names.variants(names, self.of(union).rpartition(".")[2])
        return self._variants[union][variant.name]

    def is_offered(self, type: ty.NamedType) -> bool:
        """Whether its library has a class for Java callers. All who can mention it agree."""
        if not type.name or is_built_in(type) or type.key in ty.TEXTUAL_RECORDS:
            return False
        if type.library == self._library:
            return type.symbol in self._offered
        return self.names.base_package != STANDARD_PACKAGE


def _structural_name(type: ty.Type) -> str:
    """Readable, and made unique by a digest wherever the words alone could be ambiguous."""
    scalars_only = all(isinstance(part, ty.Scalar) for part in type.parts)
    if isinstance(type, ty.FunctionType):
        words = [*map(repr, type.params), "to", repr(type.result)]
        if scalars_only and len(words) < 10:
            return _camel_case(["fun", *words])
        words.insert(0, "fun")
    elif isinstance(type, ty.RecordType) and not type.name:
        words = ["record", *(field.name for field in type.fields)]
    else:
        words = [repr(type)]
    return with_digest(_camel_case(words), type.key)


def _camel_case(words: list[str]) -> str:
    letters = "".join(c if c.isascii() and c.isalnum() else " " for c in " ".join(words))
    return "".join(word[0].upper() + word[1:] for word in letters.split())


class Types:
    """Spells types in one file."""

    __slots__ = ("_java", "classes", "unit")

    def __init__(self, classes: Classes, unit: Unit) -> None:
        self.classes = classes
        self.unit = unit
        self._java = PRIMITIVE_NAMES | {ty.UNIT: "void"}

    def java(self, type: ty.Type) -> str:
        name = self._java.get(type)
        if name is None:
            name = self._java[type] = self.boxed(type)
        return name

    def boxed(self, type: ty.Type) -> str:
        """The type as a class: what may be null, or a type argument."""
        if isinstance(type, ty.OptionalType):
            return self.boxed(type.inner)
        if isinstance(type, (ty.NamedType, ty.FunctionType, ty.ForeignType, ty.ArrayType)):
            return self.raw(type)
        if not type.parts or (isinstance(type, ty.ListType) and type.element in _LISTS):
            return self.raw(type)
        if isinstance(type, (ty.SetType, ty.MapType)):
            self.classes.keys.add(type.parts[0])
        return f"{self.raw(type)}<{', '.join(map(self.boxed, type.parts))}>"

    def raw(self, type: ty.Type) -> str:
        unit = self.unit
        if isinstance(type, ty.Scalar):
            return unit.name_of(_CLASSES[type])
        if isinstance(type, ty.ArrayType):
            return f"{self.java(type.element)}[]"
        if isinstance(type, ty.ListType):
            return unit.runtime(_LISTS.get(type.element, "RefList"))
        if isinstance(type, (ty.SetType, ty.MapType)):
            return unit.runtime("MochiSet" if isinstance(type, ty.SetType) else "MochiMap")
        if isinstance(type, ty.HandleType):
            return unit.runtime(f"concurrent.{_HANDLES[type.kind]}")
        if isinstance(type, ty.ForeignType):
            from transpiler.jvm.emit.interop_values import java_class

            return java_class(unit, type)
        return unit.name_of(self.classes.of(type))

    def variant(self, variant: ty.Variant) -> str:
        return f"{self.java(variant.union)}.{self.classes.variant(variant)}"

    def descriptor(self, type: ty.Type) -> tree.Expr:
        """Made once, in a file of code. In a type's own file, the order of initialisation of
        constants that refer to one another would matter."""
        is_field = type in _BUILT_IN or isinstance(type, (ty.NamedType, ty.FunctionType))
        if is_field or not self.unit.is_code:
            return self.new_descriptor(type)
        name = f"{constant_name(repr(type))}_TYPE"
        return self.unit.constant(
            type, name, self.unit.runtime("Type"), lambda: self.new_descriptor(type)
        )

    def new_descriptor(self, type: ty.Type) -> tree.Expr:
        unit = self.unit
        if type in _BUILT_IN:
            return tree.Atom(f"{unit.runtime('Type')}.{type.key.upper()}")
        if isinstance(type, (ty.NamedType, ty.FunctionType)):
            return tree.Atom(f"{self.raw(type)}.TYPE")
        if isinstance(type, (ty.Scalar, ty.ForeignType)):
            return self.class_descriptor(type)
        parts = [self.new_descriptor(part) for part in type.parts]
        if isinstance(type, ty.HandleType):
            return unit.call("Type.handle", [java_string(type.kind), *parts])
        if isinstance(type, (ty.SetType, ty.MapType)):
            self.classes.keys.add(type.parts[0])
        if isinstance(type, ty.MapType):
            return unit.call("Type.orderedMap" if type.ordered else "Type.map", parts)
        kind = "list" if is_array(type) else type.key.partition("<")[0]
        return unit.call(f"Type.{kind}", parts)

    def class_descriptor(self, type: ty.Type) -> tree.Expr:
        instances = tree.Atom(f"{self.raw(type)}.class")
        return self.unit.call("Type.of", [java_string(repr(type)), instances])

    def unboxed(self, value: tree.Expr, type: ty.Type) -> tree.Expr:
        """From an expression whose Java type is `boxed(type)`."""
        primitive = PRIMITIVE_NAMES.get(type)
        return tree.Call(value, f"{primitive}Value", []) if primitive else value

    def from_object(self, value: tree.Expr, type: ty.Type) -> tree.Expr:
        """From an `Object` that is known to have the type."""
        if type is ty.ANY:
            return value
        if "<" in self.java(type):
            return self.unit.call("Any.known", [value], 0, self.java(type))
        return tree.Cast(self.java(type), value)

    def cast(self, value: tree.Expr, type: ty.Type, line: int = 0) -> tree.Expr:
        """From an `Object`, converting it or panicking."""
        if type is ty.ANY:
            return value
        method = CONVERSIONS.get(type)
        if method:
            return self.unit.call(method, [value], line)
        return self.unit.call("Casts.to", [value, self.descriptor(type)], line, self.java(type))


CONVERSIONS: dict[ty.Type, str] = {
    ty.INT: "Casts.toInt",
    ty.FLOAT: "Casts.toFloat",
    ty.BOOL: "Casts.toBool",
}
