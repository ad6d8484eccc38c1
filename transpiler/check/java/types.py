"""Java's classes as the checker's types. `ir.foreign` says how the two correspond."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from transpiler.check.model import lattice
from transpiler.check.model.context import Unit, refusal
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.model.symbols import Origin
from transpiler.ir import foreign
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, FLOAT, INT, STRING, UNIT, ForeignType, Type
from transpiler.java_api import signatures as sig
from transpiler.java_api.class_file import JavaClass
from transpiler.java_api.class_path import ClassPath
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.members import Members
from transpiler.syntax import tree

Values = Mapping[sig.TypeVariable, Type]

_SCALARS = {foreign.CLASSES[type_]: type_ for type_ in (STRING, INT, FLOAT, BOOL, ANY)}
_ORDERED_KEYS = (STRING, INT, FLOAT, BOOL, ANY, UNKNOWN)


@contextmanager
def java_types(unit: Unit, origin: Origin, node: tree.Node) -> Iterator[JavaTypes]:
    """A class that turns out to be missing or damaged is reported at the node."""
    try:
        if not isinstance(unit.host_types, JavaTypes):
            if unit.options.java_classes is None:
                raise refusal(origin, node, "Java's classes are not available here")
            unit.host_types = JavaTypes(unit.options.java_classes())
        yield unit.host_types
    except ClassFileError as error:
        raise refusal(origin, node, str(error), error.hint) from None


def natural(type_: Type) -> Type:
    """The Mochi type that a Java value has, unless the program asks for another."""
    name = foreign.name_of(type_)
    primitive = foreign.BOXES.get(name, name)
    if primitive in foreign.PRIMITIVES:
        return foreign.PRIMITIVES[primitive]
    if name == "java.lang.CharSequence":
        return STRING
    if name == "java.lang.Void":
        return ANY
    if name in (ForeignType.ARRAY, "java.util.List", "java.util.Collection"):
        return ty.list_of(natural(type_.parts[0]))
    if name == "java.util.Set":
        return ty.set_of(natural(type_.parts[0]))
    return natural_map(*type_.parts) if name == "java.util.Map" else type_


def natural_map(key: Type, value: Type) -> Type:
    """A `map` is walked in the order of its keys, and Mochi cannot order Java objects."""
    return ty.map_of(natural(key), natural(value), ordered=natural(key) not in _ORDERED_KEYS)


def class_view(type_: Type) -> ForeignType | None:
    """The class of a value, or of its Java copy. Records and functions have none."""
    if isinstance(type_, ForeignType):
        return None if foreign.is_primitive(type_) or foreign.is_array(type_) else type_
    name = foreign.CLASSES.get(type_) or foreign.CLASSES.get(type(type_))
    return ty.foreign_of(name, type_.parts) if name else None


class JavaTypes:
    def __init__(self, path: ClassPath) -> None:
        self.path = path
        self.members = Members(path)
        self._classes: dict[str, JavaClass] = {}

    def class_of(self, type_: ForeignType) -> JavaClass:
        if type_.name not in self._classes:
            found = self.path.find_written(type_.name) or self.path.get(type_.name)
            self._classes[type_.name] = found
        return self._classes[type_.name]

    def named(self, java_class: JavaClass, arguments: list[Type]) -> Type:
        """Without the right number of arguments, each is `any`."""
        name = self.path.source_name(java_class)
        self._classes[name] = java_class
        if len(arguments) != len(java_class.type_params):
            arguments = [ANY] * len(java_class.type_params)
        return _SCALARS.get(name) or ty.foreign_of(name, arguments)

    def resolve(self, type_: sig.JavaType, values: Values) -> Type:
        """A class that cannot be named counts as the nearest supertype that can."""
        if isinstance(type_, sig.Primitive):
            return UNIT if type_ == sig.VOID else ty.foreign_of(type_.keyword)
        if isinstance(type_, sig.Array):
            return foreign.array_of(self.resolve(type_.element, values))
        if isinstance(type_, sig.TypeVariable):
            return values.get(type_, ANY)
        java_class = self.path.get(type_.name)
        arguments = [self._argument(argument, values) for argument in type_.arguments]
        if self.path.obstacle(java_class) is None:
            return self.named(java_class, arguments)
        for name, ancestor in self.path.ancestors(java_class).items():
            if self.path.obstacle(self.path.get(name)) is None:
                return self.resolve(
                    ancestor, dict(zip(java_class.type_params, arguments, strict=False))
                )
        return ANY

    def _argument(self, type_: sig.JavaType | None, values: Values) -> Type:
        if type_ is None or (isinstance(type_, sig.ClassType) and not self.path.find(type_.name)):
            return ANY
        return self.resolve(type_, values)

    def bound(self, variable: sig.TypeVariable, bounds: sig.Bounds) -> Type:
        return self._argument(sig.erase(variable, bounds), {})

    def values_of(self, type_: ForeignType) -> dict[sig.TypeVariable, Type]:
        """What the class's type parameters stand for in this type."""
        params = self.class_of(type_).type_params
        return {
            param: self.bound(param, params) if argument is ANY else argument
            for param, argument in zip(params, type_.parts, strict=False)
        }

    def arguments_as(self, type_: Type, ancestor: str) -> list[Type] | None:
        """The type arguments that a type gives a supertype, if that is one. It goes by its
        binary name."""
        view = class_view(type_)
        if view is None:
            return None
        found = self.path.ancestors(self.class_of(view)).get(ancestor)
        if found is None:
            return None
        values = self.values_of(view)
        given = [self._argument(argument, values) for argument in found.arguments]
        count = len(self.path.get(ancestor).type_params)
        return given if len(given) == count else [ANY] * count

    def is_subtype(self, lower: Type, upper: Type) -> bool:
        if lower is upper or upper is ANY:
            return True
        if foreign.is_array(lower) and foreign.is_array(upper):
            inner, outer = lower.parts[0], upper.parts[0]
            is_boxed = not (foreign.is_primitive(inner) or foreign.is_primitive(outer))
            return is_boxed and self.is_subtype(inner, outer)
        view = class_view(upper)
        arguments = self.arguments_as(lower, self.class_of(view).name) if view else None
        return arguments is not None and all(map(self._compatible, arguments, upper.parts))

    def _compatible(self, first: Type, second: Type) -> bool:
        """Wildcards are not kept, so a type argument may vary either way. Whatever then turns out
        to be of the wrong class is caught as it reaches Mochi code."""
        first, second = lattice.present(first), lattice.present(second)
        if first is UNKNOWN or second is UNKNOWN:
            return True
        if foreign.name_of(class_view(first) or first) == foreign.name_of(
            class_view(second) or second
        ):
            # Trying both ways at each level would be exponential in the depth.
            return self.is_subtype(first, second)
        return self.is_subtype(first, second) or self.is_subtype(second, first)

    def common(self, first: Type, second: Type) -> Type:
        """A type that holds both."""
        joined = lattice.join(first, second)
        if joined is None and isinstance(first, ForeignType) and class_view(first):
            values = self.values_of(first)
            for ancestor in self.path.ancestors(self.class_of(first)).values():
                candidate = self.resolve(ancestor, values)
                if self.is_subtype(second, candidate):
                    return candidate
        return joined or ANY

    def element_of(self, type_: Type) -> Type | None:
        """What a loop over an array, a collection or the like would give."""
        if foreign.is_array(type_):
            return type_.parts[0]
        for source in (
            "lang/Iterable",
            "util/Iterator",
            "util/Enumeration",
            "util/stream/BaseStream",
        ):
            if arguments := self.arguments_as(type_, f"java/{source}"):
                return arguments[0]
        return None

    def erasure(self, type_: sig.JavaType) -> str | None:
        """An erased type as Java source has it, if it can."""
        if isinstance(type_, sig.Array):
            element = self.erasure(type_.element)
            return element and f"{element}[]"
        if isinstance(type_, sig.Primitive):
            return type_.keyword
        java_class = self.path.get(type_.name)
        return None if self.path.obstacle(java_class) else self.path.source_name(java_class)
