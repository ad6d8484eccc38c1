"""Reads the entries of the class directories and jars that go into a jar."""

from __future__ import annotations

import os
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO, NamedTuple

from transpiler.jvm.jar.entries import DEFLATED, STORED, Entry, FileEntry, JarError, ZipEntry


class JarInput(NamedTuple):
    """A directory or a jar. Earlier inputs win, as on a class path."""

    path: str | os.PathLike[str]
    # What messages call it, such as a Maven coordinate. The path by default.
    origin: str = ""
    # The jar's bytes are the same everywhere, so its entries are copied still compressed. All
    # else is stored, because two versions of zlib may compress the same data differently.
    pinned: bool = False
    # Leave out those of its classes that no other input's classes reach.
    prune: bool = False


class InputReader(ExitStack):
    """Lists inputs. Their entries can be read until the reader is closed."""

    _current: tuple[str, BinaryIO] | None = None

    def _read_at(self, path: str, offset: int, size: int) -> bytes:
        # One jar is open at a time: a class path can outnumber the open-file limit.
        if self._current is None or self._current[0] != path:
            self.close()
            self._current = (path, self.enter_context(open(path, "rb")))  # noqa: SIM115
        file = self._current[1]
        file.seek(offset)
        return file.read(size)

    def entries(self, source: JarInput) -> dict[str, Entry]:
        path = os.fspath(source.path)
        origin = source.origin or path
        if os.path.isdir(path):
            return _directory_entries(path, origin)
        return self._jar_entries(path, origin, source.pinned)

    def _jar_entries(self, path: str, origin: str, pinned: bool) -> dict[str, Entry]:
        import zipfile

        try:
            # Java reads every name as UTF-8, whatever the entry's flag says.
            with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
                infos = archive.infolist()
        except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError) as error:
            raise JarError(f"{origin} is not a valid jar: {error}. Replace it.") from None
        read_at = partial(self._read_at, path)
        entries: dict[str, Entry] = {}
        for info in infos:
            if info.flag_bits & 1 or info.compress_type not in (STORED, DEFLATED):
                raise JarError(
                    f"{origin}: the entry {info.filename} is encrypted, or compressed in a way "
                    "that Java cannot read. Replace the jar."
                )
            if not info.filename.endswith("/"):
                # Of two entries with one name, Java finds the later.
                entries[info.filename] = ZipEntry(origin, read_at, info, pinned)
        return entries


def _directory_entries(root: str, origin: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for directory, _, files in os.walk(root, followlinks=True):
        for file in files:
            path = os.path.join(directory, file)
            entries[os.path.relpath(path, root).replace(os.sep, "/")] = FileEntry(origin, path)
    return entries
