"""The text of each file: an editor's if it has the file open, and otherwise the disk's."""

from __future__ import annotations

import os
from functools import cached_property

from transpiler.diagnostics import CompileError
from transpiler.driver.files import STANDARD_SOURCES, read_source
from transpiler.driver.project.libraries import EXTENSION
from transpiler.source import STANDARD_PREFIX, SourceFile, is_standard
from transpiler.syntax import tree
from transpiler.syntax.lexer import Tokens
from transpiler.syntax.parser import parse_leniently

_Stamp = tuple[int, int, int] | None


def canonical(path: str) -> str:
    """An absolute path, or the name that programs know a file of the standard library by."""
    path, home = os.path.abspath(path), os.path.abspath(STANDARD_SOURCES) + "/"
    return STANDARD_PREFIX + path.removeprefix(home) if path.startswith(home) else path


def on_disk(path: str) -> str:
    if is_standard(path):
        return os.path.abspath(os.path.join(STANDARD_SOURCES, path.removeprefix(STANDARD_PREFIX)))
    return path


class File:
    """One version of a file. A change makes another."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.path = source.path
        self.parsed = parse_leniently(source)
        self.tree: tree.File = self.parsed.file
        self.package = self.tree.package.name if self.tree.package else ""
        self.imports = [each.path for each in self.tree.imports if each.language is None]
        # What others have derived from this version, each under a key of its own.
        self.derived: dict[object, object] = {}

    @cached_property
    def tokens(self) -> Tokens:
        try:
            return Tokens(self.source)
        except CompileError:
            return Tokens(SourceFile(self.path, ""))


class Files:
    def __init__(self) -> None:
        self._files: dict[str, File] = {}
        self._edited: set[str] = set()
        self._listings: dict[str, list[str]] = {}
        # Of all that has been read from the disk, or looked for there.
        self._stamps: dict[str, _Stamp] = {}

    def __getitem__(self, path: str) -> File:
        """One that cannot be read is empty."""
        if path not in self._files:
            self.watch(path)
            try:
                text = read_source(on_disk(path)).text if os.path.isfile(on_disk(path)) else ""
            except OSError:
                text = ""
            self._files[path] = File(SourceFile(path, text))
        return self._files[path]

    def known(self, path: str) -> File | None:
        return self._files.get(path)

    def is_edited(self, path: str) -> bool:
        return path in self._edited

    def is_file(self, path: str) -> bool:
        if path in self._edited:
            return True
        self.watch(path)
        return os.path.isfile(on_disk(path))

    def names_in(self, directory: str) -> list[str]:
        """Its Mochi files and its directories."""
        if directory not in self._listings:
            self.watch(directory)
            self._listings[directory] = _list(directory)
        unsaved = [os.path.basename(p) for p in self._edited if os.path.dirname(p) == directory]
        listed = self._listings[directory]
        return sorted({*listed, *unsaved}) if unsaved else listed

    def edit(self, path: str, text: str | None) -> None:
        """`None` goes back to the disk's text."""
        if text is None:
            self._edited.discard(path)
            self._files.pop(path, None)
            return
        self._edited.add(path)
        source, before = SourceFile(path, text), self._files.get(path)
        if before is None or before.source.text != source.text:
            self._files[path] = File(source)

    def watch(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    def changed_on_disk(self) -> list[str]:
        """Since they were last asked about. A directory counts if its listing has changed."""
        changed = []
        for path, before in self._stamps.items():
            if (now := _stamp(path)) != before:
                self._stamps[path] = now
                if path in self._listings:
                    listed, self._listings[path] = self._listings[path], _list(path)
                    changed += [path] * (listed != self._listings[path])
                elif path not in self._edited:
                    changed.append(path)
        return changed


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(on_disk(path))
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _list(directory: str) -> list[str]:
    try:
        entries = [entry for entry in os.scandir(directory) if not entry.name.startswith(".")]
        return sorted(
            each.name for each in entries if each.name.endswith(EXTENSION) or each.is_dir()
        )
    except OSError:
        return []
