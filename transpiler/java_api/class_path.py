"""The classes that a program can see, and how they are related."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from transpiler.java_api.class_file import INTERFACE, PUBLIC, JavaClass, read_class
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.names import binary_names, is_java_name
from transpiler.java_api.signatures import (
    OBJECT,
    Array,
    ClassType,
    JavaType,
    TypeVariable,
    erase,
    substitute,
)

_MAX_DEPTH = 100


class ClassSource(Protocol):
    """The JDK, a jar or a directory. Classes go by binary name: `java/util/Map$Entry`."""

    origin: str

    def read(self, name: str) -> bytes | None: ...

    def exports(self, package: str) -> bool:
        """Whether code outside it may use the package's public classes."""

    def classes_in(self, package: str) -> Iterable[str]:
        """Their names, without the package."""

    def packages_in(self, package: str) -> Iterable[str]:
        """The last names of those directly inside it. The outermost are inside `""`."""

    def source_of(self, name: str) -> str | None:
        """The Java file that declares a class, if it is at hand."""


class ClassPath:
    """Any method may raise `ClassFileError`. `newest` is the last release that javac can read."""

    def __init__(self, sources: list[ClassSource], newest: int) -> None:
        self._sources = sources
        self._newest = newest
        self._classes: dict[str, JavaClass | None] = {}
        self._unexported: set[str] = set()
        self._ancestors: dict[str, dict[str, ClassType]] = {}

    def find(self, name: str) -> JavaClass | None:
        if name not in self._classes:
            self._classes[name] = self._load(name)
        return self._classes[name]

    def find_written(self, name: str) -> JavaClass | None:
        """By a name that does not tell packages from enclosing classes: `java.util.Map.Entry`."""
        return next(filter(None, map(self.find, binary_names(name.replace(".", "/")))), None)

    def get(self, name: str) -> JavaClass:
        found = self.find(name)
        if found is None:
            message = f"this needs the class `{name.replace('/', '.')}`, which is not available"
            raise ClassFileError(message, "add the artifact that has it, with `@maven`")
        return found

    def classes_in(self, package: str) -> list[str]:
        return sorted(name for source in self._sources for name in source.classes_in(package))

    def packages_in(self, package: str) -> list[str]:
        return sorted({name for source in self._sources for name in source.packages_in(package)})

    def source_of(self, name: str) -> str | None:
        return next(filter(None, (each.source_of(name) for each in self._sources)), None)

    def _load(self, name: str) -> JavaClass | None:
        if not all(part.replace("$", "_").isidentifier() for part in name.split("/")):
            return None
        for source in self._sources:
            try:
                data = source.read(name)
                if data is None:
                    continue
                found = read_class(data)
                if found.name != name:
                    raise ClassFileError(f"it holds another class, {found.name!r}")
                if found.outer is not None and name != f"{found.outer}${found.simple_name}":
                    raise ClassFileError(f"it cannot be a member of {found.outer!r}")
                if found.release > self._newest:
                    raise ClassFileError(
                        f"it is for Java {found.release}, and the JDK is {self._newest}"
                    )
            except ClassFileError as error:
                message = f"cannot read {name}.class in {source.origin}: {error}"
                raise ClassFileError(message, "use another version or build of it") from None
            if not source.exports(name.rpartition("/")[0]):
                self._unexported.add(name)
            return found
        return None

    def source_name(self, java_class: JavaClass) -> str:
        if java_class.outer is None:
            return java_class.name.replace("/", ".")
        return f"{self.source_name(self.get(java_class.outer))}.{java_class.simple_name}"

    def obstacle(self, java_class: JavaClass) -> str | None:
        """Why generated code cannot name the class, if it cannot."""
        package = java_class.name.rpartition("/")[0]
        if not java_class.flags & PUBLIC:
            return "is not public"
        if java_class.name in self._unexported:
            return "is internal to the JDK"
        if java_class.preview:
            return "is a preview API"
        if not package:
            return "is in no package, so that code in a package cannot use it"
        if not all(map(is_java_name, [*package.split("/"), java_class.simple_name])):
            return "has a name that Java cannot spell"
        return None if java_class.outer is None else self.obstacle(self.get(java_class.outer))

    def ancestors(self, java_class: JavaClass, depth: int = 0) -> dict[str, ClassType]:
        """The class and all its supertypes, in terms of its own type parameters.

        Classes come before interfaces, `Object` is last, and no type precedes its subtype.
        """
        known = self._ancestors.get(java_class.name)
        if known is not None:
            return known
        if depth > _MAX_DEPTH:
            raise ClassFileError(f"the supertypes of `{java_class.name}` never end")
        found = {java_class.name: ClassType(java_class.name, tuple(java_class.type_params))}
        for parent in java_class.parents:
            parent_class = self.get(parent.name)
            values = self.arguments_of(parent)
            for name, ancestor in self.ancestors(parent_class, depth + 1).items():
                seen_from_here = substitute(ancestor, values)
                assert isinstance(seen_from_here, ClassType)
                found[name] = found.pop(name, seen_from_here)
        found.setdefault(OBJECT.name, OBJECT)
        order = sorted(found, key=lambda n: (n == OBJECT.name, self.get(n).flags & INTERFACE))
        known = self._ancestors[java_class.name] = {name: found[name] for name in order}
        return known

    def arguments_of(self, type_: ClassType) -> dict[TypeVariable, JavaType]:
        """A parameter that the type leaves open, being raw or by `?`, stands for its bound."""
        params = self.get(type_.name).type_params
        given = dict(zip(params, type_.arguments, strict=False))
        return {param: given.get(param) or erase(param, params) for param in params}

    def is_subtype(self, lower: JavaType, upper: JavaType) -> bool:
        """Of erased types."""
        if lower == upper:
            return True
        if isinstance(lower, Array):
            if isinstance(upper, Array):
                return self.is_subtype(lower.element, upper.element)
            return upper == OBJECT
        if not (isinstance(lower, ClassType) and isinstance(upper, ClassType)):
            return False
        return upper.name in self.ancestors(self.get(lower.name))
