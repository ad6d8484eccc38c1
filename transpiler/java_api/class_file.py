"""Reads the declarations of a class file (JVMS chapter 4). Code is skipped."""

from __future__ import annotations

import struct

from transpiler.java_api import signatures
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.names import is_java_name
from transpiler.java_api.signatures import Bounds, ClassType

PUBLIC = 0x1
STATIC = 0x8
FINAL = 0x10
VARARGS = 0x80
INTERFACE = 0x200
ABSTRACT = 0x400
SYNTHETIC = 0x1000
ANNOTATION = 0x2000
ENUM = 0x4000

CONSTRUCTOR = "<init>"

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8, _LONG, _DOUBLE = 1, 5, 6
# Class, Module and Package: the constants that are only a name.
_NAMED = (7, 19, 20)
_CONSTANT_SIZES = {3: 4, 4: 4, _LONG: 8, _DOUBLE: 8, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3}
_CONSTANT_SIZES |= {16: 2, 17: 4, 18: 4}
# The JDK's own classes have the first spelling, and those of its `ct.sym` the second.
_PREVIEW = ("Ljdk/internal/javac/PreviewFeature;", "Ljdk/internal/PreviewFeature+Annotation;")
_U2 = struct.Struct(">H").unpack_from
_ATTRIBUTE = struct.Struct(">HI").unpack_from


class Member:
    """A field, method or constructor. `generic` is its descriptor if it has no signature."""

    __slots__ = ("name", "flags", "descriptor", "generic")

    def __init__(self, name: str, flags: int, descriptor: str, generic: str) -> None:
        self.name = name
        self.flags = flags
        self.descriptor = descriptor
        self.generic = generic


class JavaClass:
    """It has only the members that Java source in another package could name."""

    def __init__(self, name: str, flags: int, version: int) -> None:
        self.name = name
        self.flags = flags
        # The Java release that it was compiled for.
        self.release = version - 44
        self.type_params: Bounds = {}
        # The superclass, if it has one, comes first.
        self.parents: list[ClassType] = []
        self.fields: dict[str, Member] = {}
        self.methods: dict[str, list[Member]] = {}
        # By simple name, the binary names of its public member classes.
        self.nested: dict[str, str] = {}
        # For a member class, the binary name of the class around it.
        self.outer: str | None = None
        self.simple_name = name.rpartition("/")[2]
        self.sealed = False
        self.preview = False

    @property
    def is_inner(self) -> bool:
        """Whether each instance belongs to an instance of the class around it."""
        return self.outer is not None and not self.flags & STATIC


def read_class(data: bytes) -> JavaClass:
    try:
        return _Reader(data).java_class()
    except (struct.error, LookupError, UnicodeError):
        raise ClassFileError("it is cut short or damaged") from None


def exported_packages(module_info: bytes) -> set[str]:
    """The packages, spelled with slashes, that a `module-info.class` exports to all."""
    reader = _Reader(module_info)
    # A module has no superclass, interfaces, fields or methods: each is two bytes of zero.
    reader.position += 12
    reader.position = reader.attributes()["Module"] + 6
    reader.skip(6 * reader.u2())
    packages = set()
    for _ in range(reader.u2()):
        package, _, friends = reader.named(reader.u2()), reader.u2(), reader.u2()
        reader.skip(2 * friends)
        if not friends:
            packages.add(package)
    return packages


class _Reader:
    """It starts after the constant pool. Damage raises what `read_class` catches."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise ClassFileError("it is not a class file")
        self.data = data
        self.position = 6
        self.version = self.u2()
        self.texts: dict[int, bytes] = {}
        self.names: dict[int, int] = {}
        self._constant_pool()

    def u2(self) -> int:
        value: int = _U2(self.data, self.position)[0]
        self.position += 2
        return value

    def skip(self, size: int) -> None:
        self.position += size

    def text(self, index: int) -> str:
        # Modified UTF-8 spells NUL with two bytes, and a supplementary character as two surrogates.
        raw = self.texts[index]
        if raw.isascii():
            return raw.decode()
        halves = raw.replace(b"\xc0\x80", b"\0").decode(errors="surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def named(self, index: int) -> str:
        return self.text(self.names[index])

    def _constant_pool(self) -> None:
        count, data = self.u2(), self.data
        index, position = 1, self.position
        while index < count:
            tag = data[position]
            if tag == _UTF8:
                end = position + 3 + _U2(data, position + 1)[0]
                self.texts[index], position = data[position + 3 : end], end
            elif tag in _NAMED:
                self.names[index] = _U2(data, position + 1)[0]
                position += 3
            else:
                position += 1 + _CONSTANT_SIZES[tag]
            index += 2 if tag in (_LONG, _DOUBLE) else 1
        self.position = position

    def attributes(self) -> dict[str, int]:
        """Where the contents of each start."""
        found = {}
        for _ in range(self.u2()):
            name, size = _ATTRIBUTE(self.data, self.position)
            found[self.text(name)] = self.position + 6
            self.skip(6 + size)
        if self.position > len(self.data):
            raise IndexError
        return found

    def java_class(self) -> JavaClass:
        flags = self.u2()
        found = JavaClass(self.named(self.u2()), flags, self.version)
        parents = [self.u2(), *(self.u2() for _ in range(self.u2()))]
        found.parents = [ClassType(self.named(index)) for index in parents if index]
        found.fields = {field.name: field for field in self._members()}
        for method in self._members():
            found.methods.setdefault(method.name, []).append(method)
        attributes = self.attributes()
        found.sealed = "PermittedSubclasses" in attributes
        found.preview = self._is_preview(attributes)
        if signature := self._signature(attributes):
            found.type_params, found.parents = signatures.parse_class(signature)
        if "InnerClasses" in attributes:
            self.position = attributes["InnerClasses"]
            self._nesting(found)
        return found

    def _members(self) -> list[Member]:
        members = []
        for _ in range(self.u2()):
            flags, name, descriptor = self.u2(), self.text(self.u2()), self.text(self.u2())
            attributes = self.attributes()
            visible = flags & (PUBLIC | SYNTHETIC) == PUBLIC and not self._is_preview(attributes)
            if visible and (name == CONSTRUCTOR or is_java_name(name)):
                generic = self._signature(attributes) or descriptor
                members.append(Member(name, flags, descriptor, generic))
        return members

    def _signature(self, attributes: dict[str, int]) -> str | None:
        start = attributes.get("Signature")
        return None if start is None else self.text(_U2(self.data, start)[0])

    def _is_preview(self, attributes: dict[str, int]) -> bool:
        """Whether javac would want `--enable-preview` for it."""
        start = attributes.get("RuntimeInvisibleAnnotations")
        if start is None:
            return False
        resume, self.position = self.position, start
        types = [self._annotation() for _ in range(self.u2())]
        self.position = resume
        return any(type_ in _PREVIEW for type_ in types)

    def _annotation(self) -> str:
        """Passes over an annotation and gives its type."""
        type_ = self.text(self.u2())
        # For each annotation or array that is open: its values left, and whether they have names.
        pending = [(self.u2(), True)]
        while pending:
            count, named = pending.pop()
            if count:
                pending.append((count - 1, named))
                self.skip(3 if named else 1)
                tag = chr(self.data[self.position - 1])
                self.skip({"e": 4, "[": 0}.get(tag, 2))
                if tag in "@[":
                    pending.append((self.u2(), tag == "@"))
        return type_

    def _nesting(self, found: JavaClass) -> None:
        for _ in range(self.u2()):
            inner, outer, simple, flags = self.named(self.u2()), self.u2(), self.u2(), self.u2()
            is_member = outer and simple
            if inner == found.name:
                found.flags = flags if is_member else flags & ~PUBLIC
                # Scala calls `Part` of the object `Outer$` not `Outer$$Part` but `Outer$Part`.
                # Java source can name such a class only by that, as if it were top-level.
                if is_member and inner != self.named(outer) + self.text(simple):
                    found.outer, found.simple_name = self.named(outer), self.text(simple)
            elif is_member and flags & PUBLIC and self.named(outer) == found.name:
                found.nested[self.text(simple)] = inner
