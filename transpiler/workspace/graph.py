"""The libraries of a workspace, by the compiler's own rules, for as long as no header changes."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from transpiler.driver.errors import BuildError
from transpiler.driver.project.libraries import EXTENSION, BadImport, FoundLibrary, Resolver
from transpiler.driver.project.roots import SourceRoots, ancestors
from transpiler.driver.project.standard_modules import library_name
from transpiler.lint.imports import Libraries
from transpiler.source import is_standard
from transpiler.syntax import tree
from transpiler.workspace.files import Files

# What a top-level variable's value may be made of, if nothing is to see when it is computed.
_INERT = (
    *(tree.IntLiteral, tree.FloatLiteral, tree.StringLiteral, tree.BoolLiteral, tree.NoneLiteral),
    *(tree.ListLiteral, tree.SetLiteral, tree.MapLiteral, tree.MapEntry, tree.FieldInit),
    *(tree.Name, tree.Unary, tree.Binary, tree.Cast, tree.RecordLiteral, tree.Let),
)
_DECLARING = (
    *(tree.FunDecl, tree.Lambda, tree.Test, tree.Type, tree.ExternFun, tree.ExternJavaFun),
    *(tree.RecordDecl, tree.UnionDecl, tree.AliasDecl, tree.StreamDecl, tree.AgentDecl),
    *(tree.Fact, tree.Rule),
)


class Roots:
    """The `given` source roots, or else those of the `pants.toml` around each directory."""

    def __init__(self, files: Files, given: Sequence[str] = ()) -> None:
        self._files = files
        self._given = list(map(os.path.abspath, given))
        self._by_repository: dict[str, SourceRoots | None] = {}
        self.repository_of = cache(self._repository_of)
        self.tried_from = cache(self._tried_from)
        # Of each `pants.toml` that could not be read. Its files are taken as a plain folder's.
        self.problems: list[str] = []

    def _repository_of(self, directory: str) -> str | None:
        found = (each for each in ancestors(directory) if self._files.is_file(f"{each}/pants.toml"))
        return next(found, None)

    def are_declared(self, directory: str) -> bool:
        """If not, each directory above it is a root."""
        return bool(self._given or self._declared(directory))

    def _tried_from(self, directory: str) -> list[str]:
        if self._given:
            above = (each for each in ancestors(directory) if each in self._given)
            return list(dict.fromkeys([*above, *self._given]))
        roots = self._declared(directory)
        return roots.search_order_from(directory) if roots else list(ancestors(directory))

    def _declared(self, directory: str) -> SourceRoots | None:
        repository = self.repository_of(directory)
        if repository and repository not in self._by_repository:
            try:
                self._by_repository[repository] = SourceRoots(repository)
            except (BuildError, OSError) as error:
                self._by_repository[repository] = None
                self.problems.append(str(error))
        return self._by_repository[repository] if repository else None


class Graph(Resolver, Libraries):
    """`programs` are files that Pants lets nothing import."""

    def __init__(self, files: Files, roots: Roots, programs: Collection[str] = ()) -> None:
        super().__init__()
        self.files = files
        self.roots = roots
        self.problems: dict[tuple[str, str], BadImport] = {}
        # These three know the libraries that have been reached so far.
        self.named: dict[str, FoundLibrary] = {}
        self.holding: dict[str, list[FoundLibrary]] = {}
        self.importers: dict[FoundLibrary, list[FoundLibrary]] = {}
        self._programs = programs
        self._own: dict[str, FoundLibrary] = {}

    def library_of(self, file: str) -> FoundLibrary:
        """The one that the file is checked in."""
        if file not in self._own:
            known = len(self.ordered)
            self._own[file] = self.follow(file)
            for library in islice(reversed(self.ordered), len(self.ordered) - known):
                self.named[name_of(library)] = library
                for path in library.files:
                    self.holding.setdefault(path, []).append(library)
                for imported in dict.fromkeys(library.imports.values()):
                    self.importers.setdefault(imported, []).append(library)
        return self._own[file]

    def package_files(self, file: str) -> list[str]:
        """All that share the file's names, tests too."""
        directory, package = os.path.dirname(file), self.package_of(file)
        if not package or is_standard(file):
            return [file]
        names = (name for name in self.names_in(directory) if name.endswith(EXTENSION))
        beside = [os.path.join(directory, name) for name in names]
        return sorted({file, *(each for each in beside if self.package_of(each) == package)})

    def imported(self, file: str, node: tree.Import) -> FoundLibrary | None:
        return self.library_of(file).imports.get((file, node.path))

    def reached_by(self, path: str, directory: str) -> FoundLibrary | None:
        """What an import of this path would name, from a file of the directory."""
        try:
            return self.library_of(self._resolve(path, directory).files[0])
        except BadImport:
            return None

    def imported_package(self, file: tree.File, node: tree.Import) -> str | None:
        library = self.imported(file.source.path, node)
        return library.package if library else None

    def has_effects(self, file: tree.File, node: tree.Import) -> bool:
        library = self.imported(file.source.path, node)
        own = (each for each in below([library] if library else []) if not each.is_standard)
        return any(_acts(self.files[path].tree) for each in own for path in each.files)

    def names_in(self, directory: str) -> list[str]:
        return self.files.names_in(directory)

    def is_file(self, path: str) -> bool:
        return path not in self._programs and self.files.is_file(path)

    def package_of(self, file: str) -> str:
        return self.files[file].package

    def imports_of(self, file: str) -> list[str]:
        return self.files[file].imports

    def roots_for(self, directory: str) -> list[str]:
        return self.roots.tried_from(directory)

    def shown(self, path: str) -> str:
        repository = None if is_standard(path) else self.roots.repository_of(os.path.dirname(path))
        return os.path.relpath(path, repository) if repository else path

    def report(self, file: str, path: str, problem: BadImport) -> None:
        self.problems[file, path] = problem

    def _imports(self, library: FoundLibrary) -> Iterator[tuple[str, str, FoundLibrary]]:
        """Those of the standard library too may be in an editor's hands."""
        if not library.is_standard:
            yield from super()._imports(library)
            return
        [file] = library.files
        for path in self.imports_of(file):
            other = os.path.normpath(os.path.join(os.path.dirname(file), path)) + EXTENSION
            if self.is_file(other):
                yield file, path, self._library_of(other)

    def _library_of(self, file: str) -> FoundLibrary:
        return self._library(file, [file]) if is_standard(file) else super()._library_of(file)


def name_of(library: FoundLibrary) -> str:
    """No other library has it, and it does not depend on which others there are."""
    if library.is_standard:
        return library_name(library.place)
    is_directory = library.package or library.place == os.path.dirname(library.files[0])
    return f"{library.place}/:{library.package}" if is_directory else library.files[-1]


def below(libraries: Iterable[FoundLibrary]) -> Iterator[FoundLibrary]:
    """The libraries, and all that they import, directly or not."""
    pending = list(libraries)
    seen = set(pending)
    while pending:
        yield (library := pending.pop())
        fresh = [each for each in dict.fromkeys(library.imports.values()) if each not in seen]
        seen.update(fresh)
        pending += fresh


def _acts(file: tree.File) -> bool:
    pending: list[tree.Node] = list(file.statements)
    while pending:
        node = pending.pop()
        if isinstance(node, _INERT):
            pending += tree.children(node)
        elif not isinstance(node, _DECLARING):
            return True
    return False
