"""Opens the JDK, jars and directories of classes for the checker."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterable
from functools import cached_property
from zipfile import BadZipFile, ZipFile

from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree, read_bytes
from transpiler.java_api import RELEASE
from transpiler.java_api.class_path import ClassPath, ClassSource
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.names import inner_packages
from transpiler.jvm.toolchain.jdk import find_jdk
from transpiler.jvm.toolchain.jdk_classes import jdk_classes

_MAX_CLASS_BYTES = 64 << 20
# zipfile passes on whatever its parts raise for a damaged or encrypted archive.
_ZIP_ERRORS = (BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


def open_class_path(
    paths: list[str],
    cache: str | None = None,
    roots: list[str] | None = None,
    watch: Callable[[str], None] = lambda _: None,
) -> ClassPath:
    """The Java files under `roots` come last, and `watch` is told of them."""
    try:
        jdk = find_jdk()
        sources: list[ClassSource] = [jdk_classes(jdk, Cache(cache))]
    except (BuildError, OSError) as error:
        raise ClassFileError(f"calling Java needs a JDK: {error}") from None
    sources += [_Directory(path) if os.path.isdir(path) else _Jar(path) for path in paths]
    if roots:
        from transpiler.jvm.toolchain.java_sources import JavaSources

        sources.append(JavaSources(jdk, roots, paths, watch))
    return ClassPath(sources, jdk.feature)


class _Directory:
    def __init__(self, path: str) -> None:
        self.origin = path

    def read(self, name: str) -> bytes | None:
        # The listing, unlike the file system, always minds the case of a name.
        package, _, simple = name.rpartition("/")
        if simple not in self.classes_in(package):
            return None
        return read_bytes(os.path.join(self.origin, f"{name}.class"))

    def exports(self, package: str) -> bool:
        return True

    def classes_in(self, package: str) -> Iterable[str]:
        directory = os.path.join(self.origin, package)
        names = os.listdir(directory) if os.path.isdir(directory) else []
        return [name.removesuffix(".class") for name in names if name.endswith(".class")]

    def packages_in(self, package: str) -> Iterable[str]:
        files = list_tree(self.origin)
        return inner_packages(package, (name.rpartition("/")[0] for name in files))

    def source_of(self, name: str) -> str | None:
        return None


class _Jar:
    def __init__(self, path: str) -> None:
        self.origin = path

    @cached_property
    def _archive(self) -> ZipFile:
        return ZipFile(self.origin)

    @cached_property
    def _entries(self) -> dict[str, str]:
        """By class. In a multi-release jar, the latest version up to our release wins."""
        entries = [entry for entry in self._archive.namelist() if entry.endswith(".class")]
        found = {entry.removesuffix(".class"): entry for entry in entries}
        versioned = [entry for entry in entries if entry.startswith("META-INF/versions/")]
        if versioned and self._is_multi_release():
            for release in range(9, RELEASE + 1):
                prefix = f"META-INF/versions/{release}/"
                own = (entry for entry in versioned if entry.startswith(prefix))
                found |= {entry[len(prefix) :].removesuffix(".class"): entry for entry in own}
        return found

    def _is_multi_release(self) -> bool:
        manifest = "META-INF/MANIFEST.MF"
        text = self._archive.read(manifest) if manifest in self._archive.namelist() else b""
        return b"multi-release: true" in text.lower().splitlines()

    def read(self, name: str) -> bytes | None:
        try:
            if name not in self._entries:
                return None
            with self._archive.open(self._entries[name]) as entry:
                return entry.read(_MAX_CLASS_BYTES)
        except _ZIP_ERRORS as error:
            raise ClassFileError(f"the jar is damaged or missing ({error})") from None

    def exports(self, package: str) -> bool:
        return True

    def classes_in(self, package: str) -> Iterable[str]:
        split = (name.rpartition("/") for name in self._entries)
        return [simple for parent, _, simple in split if parent == package]

    def packages_in(self, package: str) -> Iterable[str]:
        return inner_packages(package, (name.rpartition("/")[0] for name in self._entries))

    def source_of(self, name: str) -> str | None:
        return None
