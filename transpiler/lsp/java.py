"""Java's classes and members, as an editor shows them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from transpiler.check.java.symbols import ClassSymbol, StaticSymbol
from transpiler.check.java.types import class_view
from transpiler.check.model.lattice import present
from transpiler.ir import types as ty
from transpiler.java_api import class_file, signatures
from transpiler.java_api.class_file import CONSTRUCTOR, JavaClass
from transpiler.java_api.class_path import ClassPath
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.members import Members, MemberView
from transpiler.lsp.javadoc import comment_in
from transpiler.workspace.checking import Workspace

# Of the JDK, only these are searched for a class that is known by its last name alone.
_USUAL_PACKAGES = (
    *("util", "lang", "time", "io", "nio/file", "nio/charset", "math", "net", "net/http", "text"),
    *("security", "sql", "time/format", "util/concurrent", "util/function", "util/regex"),
)
_THE_JDKS = ("java", "javax", "jdk", "sun", "netscape", "com/sun", "org/w3c", "org/xml", "org/ietf")


class Shown(NamedTuple):
    """One overload of a method, or a field, or a class."""

    signature: str
    comment: str
    # None unless it can be called.
    parameters: list[str] | None = None


class Java:
    """Any method may raise `ClassFileError`."""

    def __init__(self, path: ClassPath) -> None:
        self.path = path
        self._members = Members(path)
        self._sources: dict[JavaClass, str] = {}

    @classmethod
    def of(cls, workspace: Workspace, file: str) -> Java:
        classes = workspace.classes_for(file)
        if classes is None:
            raise ClassFileError("Java's classes are not available here")
        return cls(classes())

    def class_of(self, type_: ty.Type) -> JavaClass | None:
        view = class_view(present(type_))
        return self.path.find_written(view.name) if view else None

    def named_by(self, symbol: object, called: bool = False) -> list[Shown]:
        if isinstance(symbol, StaticSymbol):
            return self.member(symbol.java_class, symbol.node.name, static=True)
        if not isinstance(symbol, ClassSymbol):
            return []
        if called:
            return self.member(symbol.java_class, CONSTRUCTOR, static=False)
        return [self.whole(symbol.java_class)]

    def whole(self, java_class: JavaClass) -> Shown:
        flags, name = java_class.flags, self.path.source_name(java_class)
        word = "interface" if flags & class_file.INTERFACE else "class"
        params = ", ".join(each.name for each in java_class.type_params)
        head = f"{'enum' if flags & class_file.ENUM else word} {name}{params and f'<{params}>'}"
        return Shown(head, comment_in(self._source(java_class), java_class.simple_name, None))

    def names(self, java_class: JavaClass, static: bool) -> list[str]:
        return self._members.names(java_class, static)

    def member(self, java_class: JavaClass, name: str, static: bool) -> list[Shown]:
        methods = self._members.methods(java_class, name)
        if found := [self._method(each) for each in methods if each.is_static == static]:
            return sorted(found, key=lambda each: len(each.parameters or ()))
        if field := self._members.field(java_class, name):
            head = f"{'static ' * field.is_static}{signatures.show(field.result)} {name}"
            return [Shown(head, comment_in(self._source(field.owner), name, None))]
        nested = self._members.nested(java_class, name)
        return [self.whole(nested)] if nested else []

    def _method(self, method: MemberView) -> Shown:
        name = method.owner.simple_name if method.name == CONSTRUCTOR else method.name
        declared = [signatures.show(each).rpartition(".")[2] for each in method.declared_params]
        comment = comment_in(self._source(method.owner), name, declared)
        params = [signatures.show(each) for each in method.params]
        if method.is_variadic:
            params[-1] = params[-1].removesuffix("[]") + "..."
        return Shown(str(method), comment, params)

    def _source(self, java_class: JavaClass) -> str:
        if java_class not in self._sources:
            self._sources[java_class] = self.path.source_of(java_class.name) or ""
        return self._sources[java_class]

    def imports_named(self, name: str) -> Iterator[str]:
        """The path that imports each public class with this last name."""
        packages = [f"java/{each}" for each in _USUAL_PACKAGES]
        pending = [""]
        while pending:
            around = pending.pop()
            inner = (f"{around}/{each}".lstrip("/") for each in self.path.packages_in(around))
            others = [each for each in inner if each not in _THE_JDKS]
            packages += others
            pending += others
        for package in packages:
            found = self.path.find(f"{package}/{name}")
            if found and not self.path.obstacle(found):
                yield f"java/{found.name.removeprefix('java/')}"
