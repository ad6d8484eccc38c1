"""Merges class directories, resources and jars into one jar that behaves as their class path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from transpiler.driver.stamp import checked_version
from transpiler.jvm.jar.combine import LEGAL_NOTICE
from transpiler.jvm.jar.duplicates import Duplicates
from transpiler.jvm.jar.entries import BytesEntry, Entry, JarError
from transpiler.jvm.jar.inputs import InputReader, JarInput
from transpiler.jvm.jar.manifest import MANIFEST, main_attributes, render_manifest
from transpiler.jvm.jar.prune import unreachable_classes
from transpiler.jvm.jar.zip_writer import write_zip
from transpiler.source import MODULE_LIBRARIES

_VERSIONED = re.compile(r"META-INF/versions/\d+/")
# What describes the original jar as a whole, and would be false of the merged one.
_DROPPED = re.compile(
    r"META-INF/(MANIFEST\.MF|INDEX\.LIST|[^/]*\.(SF|DSA|RSA|EC)|SIG-[^/]*)"
    r"|(.*/)?module-info\.class",
    re.IGNORECASE,
)
_ESCAPES_THE_JAR = re.compile(r"^/|^$|(^|/)\.\.(/|$)")
# What java.lang.Package reports. Libraries read their own version from it.
_PACKAGE_ATTRIBUTES = [
    f"{kind}-{part}"
    for kind in ("Implementation", "Specification")
    for part in ("Title", "Version", "Vendor")
]
# Where the runtime's `Stamp` looks.
_STAMP = "dev/mochi/runtime/mochi-build-version"


def write_jar(
    output: str | os.PathLike[str],
    inputs: Sequence[JarInput],
    *,
    main_class: str | None = None,
    manifest: Mapping[str, str] | None = None,
    allow_duplicate_classes: bool = False,
    duplicate_resources: Mapping[str, str] | None = None,
    build_version: str | None = None,
) -> list[str]:
    """Write `output`, whole or not at all, and return notices for the user."""
    try:
        with InputReader() as reader:
            merge = _Merge(Duplicates(allow_duplicate_classes, duplicate_resources or {}))
            listings = [reader.entries(each) for each in inputs]
            for entries in _pruned(inputs, listings, main_class):
                merge.add(entries)
            files = merge.files()
            if version := checked_version(build_version):
                files[_STAMP] = BytesEntry("", version.encode())
            main = {"Main-Class": main_class} if main_class else {}
            if any(_VERSIONED.match(name) for name in files):
                main["Multi-Release"] = "true"
            text = render_manifest({**main, **(manifest or {})}, merge.package_sections)
            _write_atomically(output, _in_jar_order(files, BytesEntry("", text)))
            return merge.notices
    except OSError as error:
        raise JarError(f"cannot write the jar {os.fspath(output)}: {error}") from None


def _pruned(
    inputs: Sequence[JarInput], listings: Sequence[dict[str, Entry]], main_class: str | None
) -> Iterator[dict[str, Entry]]:
    main = f"{main_class.replace('.', '/')}.class" if main_class else None

    def is_optional(source: JarInput, name: str) -> bool:
        """The standard modules lie among a program's own classes."""
        is_of_module = f"/{MODULE_LIBRARIES}" in name and not source.pinned
        return source.prune or (is_of_module and main not in (None, name))

    optional: dict[str, Entry] = {}
    roots: list[Entry] = []
    for source, entries in zip(inputs, listings, strict=True):
        optional |= {name: entry for name, entry in entries.items() if is_optional(source, name)}
        if not source.pinned:
            roots += (
                entry
                for name, entry in entries.items()
                if name.startswith("META-INF/services/")
                or (name.endswith(".class") and not is_optional(source, name))
            )
    unused = unreachable_classes(optional, roots)
    for source, entries in zip(inputs, listings, strict=True):
        yield {n: e for n, e in entries.items() if not (n in unused and is_optional(source, n))}


class _Merge:
    def __init__(self, duplicates: Duplicates) -> None:
        self.notices: list[str] = []
        self.package_sections: dict[str, dict[str, str]] = {}
        self._duplicates = duplicates
        self._copies: dict[str, list[Entry]] = {}

    def add(self, entries: Mapping[str, Entry]) -> None:
        attributes = main_attributes(entries[MANIFEST].read()) if MANIFEST in entries else {}
        multi_release = attributes.get("multi-release", "").strip().lower() == "true"
        section = {
            name: attributes[name.lower()]
            for name in _PACKAGE_ATTRIBUTES
            if name.lower() in attributes
        }
        for name in sorted(entries):
            entry = entries[name]
            if _DROPPED.fullmatch(name):
                continue
            if _ESCAPES_THE_JAR.search(name):
                self.notices.append(f"left out {name!r} of {entry.origin}: it is no relative path")
                continue
            if versioned := _VERSIONED.match(name):
                # Java ignores these without the flag, and another jar's flag must not wake them.
                if not multi_release or self._overrides_another(name[versioned.end() :], entries):
                    continue
            elif section and name.endswith(".class") and "/" in name:
                self.package_sections.setdefault(name[: name.rindex("/") + 1], section)
            self._copies.setdefault(name, []).append(entry)

    def _overrides_another(self, base_name: str, entries: Mapping[str, Entry]) -> bool:
        """Whether an earlier input owns a class of this name, which a version would replace."""
        copies = self._copies.get(base_name)
        if not copies or copies[0] is entries.get(base_name):
            return False
        return base_name not in entries or copies[0].read() != entries[base_name].read()

    def files(self) -> dict[str, Entry]:
        self._move_notices_off_directories()
        files = {name: self._duplicates.choose(name, each) for name, each in self._copies.items()}
        self.notices += self._duplicates.settle()
        return files

    def _move_notices_off_directories(self) -> None:
        """A file LICENSE beside a directory LICENSE/ could not be unpacked."""
        directories = _directories(self._copies)
        for name in [name for name in self._copies if f"{name}/" in directories]:
            if LEGAL_NOTICE.fullmatch(name):
                self._copies.setdefault(f"{name}.txt", []).extend(self._copies.pop(name))


def _directories(files: Mapping[str, object]) -> set[str]:
    directories: set[str] = set()
    for name in files:
        end = name.rfind("/")
        while end > 0 and name[: end + 1] not in directories:
            directories.add(name[: end + 1])
            end = name.rfind("/", 0, end)
    return directories


def _in_jar_order(files: Mapping[str, Entry], manifest: Entry) -> list[tuple[str, Entry]]:
    """The manifest first, where JarInputStream looks. Class path scanners need the directories."""
    empty = BytesEntry("", b"")
    directories = {name: empty for name in _directories(files) if name[:-1] not in files}
    directories.pop("META-INF/", None)
    rest = {**directories, **files}
    return [("META-INF/", empty), (MANIFEST, manifest), *((n, rest[n]) for n in sorted(rest))]


def _write_atomically(path: str | os.PathLike[str], entries: Sequence[tuple[str, Entry]]) -> None:
    from pathlib import Path  # Each javac step imports this package, and needs only its zip writer.

    output = Path(path)
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(f".{output.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("wb") as file:
            write_zip(file, entries)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
