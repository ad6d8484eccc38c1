"""Finds the libraries of a program on disk, by following imports from its entry file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial

from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree, read_resource, read_source
from transpiler.driver.project.libraries import (
    EXTENSION,
    TEST_ENDING,
    BadImport,
    FoundLibrary,
    Resolver,
)
from transpiler.driver.project.library_names import distinct_names, inner_names
from transpiler.driver.project.roots import SourceRoots
from transpiler.driver.project.standard_modules import read_any_source
from transpiler.inputs import LibrarySource
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.header import scan_header
from transpiler.syntax.parser.headers import HEADER_WORDS


class Project:
    """A program's libraries, each after those that it imports. The entry's is the last.

    Their files carry paths that do not depend on where the program is, since panics show them.
    """

    __slots__ = ("base", "headers", "libraries", "shown")

    def __init__(
        self,
        base: str,
        libraries: list[LibrarySource],
        headers: list[tree.File],
        shown: dict[str, str],
    ) -> None:
        # The absolute directory that the paths are relative to.
        self.base = base
        self.libraries = libraries
        self.headers = headers
        # What each path is called from the working directory.
        self.shown = shown

    def for_display(self, error: CompileError) -> CompileError:
        """The same error, with paths that the user's editor can open."""
        copies: dict[SourceFile, SourceFile] = {}
        for diagnostic in error.diagnostics:
            source = diagnostic.source
            if source not in copies:
                copies[source] = SourceFile(self.shown.get(source.path, source.path), source.text)
            diagnostic.source = copies[source]
        return error


def load_project(path: str, source_roots: Sequence[str] = ()) -> Project:
    if os.path.isdir(path):
        raise BuildError(f"{path} is a directory. Name a {EXTENSION} file.")
    return _Loader(path, source_roots).load([os.path.abspath(path)])


def load_directory(path: str, source_roots: Sequence[str] = ()) -> Project:
    """Every library under the directory, which is a source root unless others are given."""
    names = [
        name for name in list_tree(path) if name.endswith(EXTENSION) and "/." not in f"/{name}"
    ]
    files = [os.path.join(path, name) for name in names if not name.endswith(TEST_ENDING)]
    if not files:
        raise BuildError(f"{path} has no {EXTENSION} file but tests. Name a library's directory.")
    return _Loader(files[0], source_roots or [path]).load([*map(os.path.abspath, files)])


def import_error(header: tree.File, path: str, message: str, hint: str) -> Diagnostic:
    node = next(each for each in header.imports if each.path == path)
    return Diagnostic(header.source, node.path_start, node.path_end, message, hint)


class _Loader(Resolver):
    def __init__(self, entry: str, source_roots: Sequence[str]) -> None:
        super().__init__()
        self._typed = entry
        self._entry = os.path.abspath(entry)
        self._roots = SourceRoots(os.path.dirname(self._entry), source_roots)
        self._headers: dict[str, tree.File] = {}
        self._errors: list[Diagnostic] = []

    def load(self, entries: list[str]) -> Project:
        for entry in entries:
            self.follow(entry)
        if self._errors:
            raise CompileError(self._errors)
        ordered = list(self.ordered)
        own = [each for each in ordered if not each.is_standard]
        files = list(dict.fromkeys(file for library in own for file in library.files))
        # A directory library needs a base above it, to have a name.
        parents = [os.path.dirname(each.place) for each in own if not each.package]
        base = self._roots.repository or os.path.commonpath(
            [*parents, *(self._roots.root_of(d) or d for d in map(os.path.dirname, files))]
        )
        shown = {}
        for file in files:
            source = self._headers[file].source
            path = os.path.relpath(file, base)
            shown[path], source.path = source.path, path
        names = distinct_names({each: self._wanted_name(each, base) for each in ordered})
        inner = inner_names(names.values())
        libraries = [self._source(each, names, inner[names[each]], base) for each in ordered]
        return Project(base, libraries, [self._headers[file] for file in files], shown)

    def names_in(self, directory: str) -> list[str]:
        try:
            return sorted(name for name in os.listdir(directory) if not name.startswith("."))
        except OSError:
            return []

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def package_of(self, file: str) -> str:
        package = self._header(file).package
        return package.name if package else ""

    def imports_of(self, file: str) -> list[str]:
        return [node.path for node in self._header(file).imports if node.language is None]

    def roots_for(self, directory: str) -> list[str]:
        return self._roots.search_order()

    def shown(self, path: str) -> str:
        if path == self._entry:
            return self._typed
        return path if os.path.isabs(self._typed) else os.path.relpath(path)

    def report(self, file: str, path: str, problem: BadImport) -> None:
        self._errors.append(import_error(self._header(file), path, problem.message, problem.hint))

    def _header(self, file: str) -> tree.File:
        if file not in self._headers:
            source = read_source(self.shown(file))
            self._headers[file] = tree.File(0, len(source.text), source, None, [], [], [])
            # Scanning costs as much as lexing, which a lone script need not do twice.
            if any(word in source.text for word in HEADER_WORDS):
                try:
                    self._headers[file] = scan_header(source)
                except CompileError as error:
                    self._errors += error.diagnostics
        return self._headers[file]

    def _wanted_name(self, library: FoundLibrary, base: str) -> str:
        directory = os.path.dirname(library.files[0])
        root = None if library.is_standard else self._roots.root_of(directory)
        return library.name_under(root or base)

    def _source(
        self, library: FoundLibrary, names: dict[FoundLibrary, str], inner: list[str], base: str
    ) -> LibrarySource:
        files = {
            file: read_any_source(file) if library.is_standard else self._headers[file].source
            for file in library.files
        }
        imports = {
            (files[file].path, path): names[imported]
            for (file, path), imported in library.imports.items()
        }
        meant, read = self.meant_package(library), partial(read_resource, base)
        return LibrarySource(names[library], list(files.values()), imports, inner, meant, read)
