"""The classes of Java 21, from the same files in which javac finds them."""

from __future__ import annotations

import mmap
import os
import struct
import zlib
from collections.abc import Iterable
from functools import cached_property
from zipfile import ZipFile

from transpiler.java_api import RELEASE
from transpiler.java_api.class_file import exported_packages
from transpiler.java_api.errors import ClassFileError
from transpiler.jvm.toolchain.jdk import Jdk

# How `ct.sym` names a release: 8, 9, A, B and so on.
_RELEASE_LETTER = chr(ord("A") + RELEASE - 10)


def jdk_classes(jdk: Jdk) -> _JdkClasses:
    if jdk.feature == RELEASE:
        return _ModuleImage(os.path.join(jdk.home, "lib", "modules"))
    return _EarlierRelease(os.path.join(jdk.home, "lib", "ct.sym"))


class _JdkClasses:
    origin = "the JDK"

    def __init__(self) -> None:
        self._exported: dict[str, set[str]] = {}

    def _modules_with(self, package: str) -> list[str]:
        raise NotImplementedError

    def _read(self, module: str, name: str) -> bytes | None:
        raise NotImplementedError

    def classes_in(self, package: str) -> Iterable[str]:
        raise NotImplementedError

    def read(self, name: str) -> bytes | None:
        modules = self._modules_with(name.rpartition("/")[0])
        return next(filter(None, (self._read(module, name) for module in modules)), None)

    def exports(self, package: str) -> bool:
        # javac resolves an incubator module only when it is asked to.
        modules = [m for m in self._modules_with(package) if not m.startswith("jdk.incubator.")]
        for module in modules:
            if module not in self._exported:
                declaration = self._read(module, "module-info")
                self._exported[module] = exported_packages(declaration) if declaration else set()
        return any(package in self._exported[module] for module in modules)


class _EarlierRelease(_JdkClasses):
    """`ct.sym` is a zip of `RELEASES/MODULE/CLASS.sig`, which are class files without code."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self._archive = ZipFile(path)
        self._entries: dict[tuple[str, str], str] = {}
        self._packages: dict[str, dict[str, str]] = {}
        for entry in self._archive.namelist():
            if entry.endswith(".sig") and _RELEASE_LETTER in entry.partition("/")[0]:
                _, module, name = entry.removesuffix(".sig").split("/", 2)
                package, _, simple = name.rpartition("/")
                self._entries[module, name] = entry
                self._packages.setdefault(package, {})[simple] = module

    def _modules_with(self, package: str) -> list[str]:
        return sorted(set(self._packages.get(package, {}).values())) if package else []

    def _read(self, module: str, name: str) -> bytes | None:
        entry = self._entries.get((module, name))
        return self._archive.read(entry) if entry else None

    def classes_in(self, package: str) -> Iterable[str]:
        return self._packages.get(package, {})


class _ModuleImage(_JdkClasses):
    """`lib/modules`, in the jimage format: a perfect hash table from paths to attributes."""

    _HEADER = struct.Struct("=7I")
    _MAGIC = 0xCAFEDADA
    _MULTIPLIER = 0x01000193
    _COMPRESSION_HEADER_SIZE = 29
    _MODULE, _PARENT, _BASE, _EXTENSION, _OFFSET, _COMPRESSED, _SIZE = range(1, 8)

    def __init__(self, path: str) -> None:
        super().__init__()
        with open(path, "rb") as file:
            self._image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        magic, _, _, _, self._slots, locations, strings = self._HEADER.unpack_from(self._image)
        if magic != self._MAGIC:
            raise ClassFileError(f"{path} is not a module image", "install the JDK again")
        self._offsets = self._HEADER.size + 4 * self._slots
        self._locations = self._offsets + 4 * self._slots
        self._strings = self._locations + locations
        self._contents = self._strings + strings

    def _modules_with(self, package: str) -> list[str]:
        listing = self._resource(f"/packages/{package.replace('/', '.')}") if package else None
        rows = struct.iter_unpack("=II", listing or b"")
        return [self._string(module) for is_empty, module in rows if not is_empty]

    def _read(self, module: str, name: str) -> bytes | None:
        return self._resource(f"/{module}/{name}.class")

    def classes_in(self, package: str) -> Iterable[str]:
        return self._classes_by_package.get(package, ()) if self._modules_with(package) else ()

    @cached_property
    def _classes_by_package(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for location in map(self._location, range(self._slots)):
            if self._string(location[self._EXTENSION]) == "class":
                package = self._string(location[self._PARENT])
                found.setdefault(package, []).append(self._string(location[self._BASE]))
        return found

    def _resource(self, path: str) -> bytes | None:
        key = path.encode()
        hint = self._int(self._HEADER.size, self._hash(key, self._MULTIPLIER))
        if hint == 0:
            return None
        location = self._location(-1 - hint if hint < 0 else self._hash(key, hint))
        if self._path(location) != path:
            return None
        start, compressed = self._contents + location[self._OFFSET], location[self._COMPRESSED]
        if not compressed:
            return self._image[start : start + location[self._SIZE]]
        try:
            packed = self._image[start + self._COMPRESSION_HEADER_SIZE : start + compressed]
            return zlib.decompress(packed)
        except zlib.error:
            raise ClassFileError("its modules are compressed, and not with zip") from None

    def _hash(self, key: bytes, seed: int) -> int:
        for byte in key:
            seed = (seed * self._MULTIPLIER ^ byte) & 0x7FFFFFFF
        return seed % int(self._slots)

    def _int(self, table: int, index: int) -> int:
        return int(struct.unpack_from("=i", self._image, table + 4 * index)[0])

    def _string(self, offset: int) -> str:
        start = self._strings + offset
        return self._image[start : self._image.find(b"\0", start)].decode(errors="replace")

    def _location(self, slot: int) -> list[int]:
        """Each attribute is a byte that holds its kind and its length, then a big-endian value."""
        attributes = [0] * 8
        position = self._locations + self._int(self._offsets, slot)
        while kind := self._image[position] >> 3:
            end = position + 2 + (self._image[position] & 7)
            attributes[kind], position = int.from_bytes(self._image[position + 1 : end]), end
        return attributes

    def _path(self, location: list[int]) -> str:
        module, parent, base, extension = map(self._string, location[self._MODULE : self._OFFSET])
        stem = "/".join(filter(None, (module, parent, base)))
        return f"/{stem}.{extension}" if extension else f"/{stem}"
