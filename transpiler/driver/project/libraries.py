"""Which files make a library, and which library an import names, wherever the files are kept."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import product

from transpiler.diagnostics import did_you_mean, near_miss, suggestion
from transpiler.driver.project import standard_modules
from transpiler.source import is_standard

EXTENSION = ".mochi"
TEST_ENDING = "_test.mochi"


class FoundLibrary:
    __slots__ = ("files", "imports", "package", "place")

    def __init__(self, place: str, files: list[str], package: str = "") -> None:
        # The absolute path that it is named after, or its file in the standard library.
        self.place = place
        self.files = files
        self.package = package
        # By importing file and the import's path. Those that are at fault are left out.
        self.imports: dict[tuple[str, str], FoundLibrary] = {}

    @property
    def is_standard(self) -> bool:
        return is_standard(self.place)

    def name_under(self, root: str) -> str:
        if self.is_standard:
            return standard_modules.library_name(self.place)
        name = os.path.relpath(self.place, root)
        return (self.package or "root") if name == "." else name


class BadImport(Exception):
    def __init__(self, message: str, hint: str, tried: Sequence[str] = ()) -> None:
        self.message = message
        self.hint = hint
        # The places where a library was looked for in vain.
        self.tried = tried


class Resolver:
    """Paths are absolute. A subclass says what files there are and what their headers hold."""

    def __init__(self) -> None:
        # Each library that has been reached, after those that it imports.
        self.ordered: dict[FoundLibrary, None] = {}
        self._by_files: dict[tuple[str, ...], FoundLibrary] = {}

    def names_in(self, directory: str) -> list[str]:
        raise NotImplementedError

    def is_file(self, path: str) -> bool:
        raise NotImplementedError

    def package_of(self, file: str) -> str:
        raise NotImplementedError

    def imports_of(self, file: str) -> list[str]:
        raise NotImplementedError

    def roots_for(self, directory: str) -> list[str]:
        """The source roots that an import in this directory tries, in order."""
        raise NotImplementedError

    def shown(self, path: str) -> str:
        raise NotImplementedError

    def report(self, file: str, path: str, problem: BadImport) -> None:
        raise NotImplementedError

    def follow(self, file: str) -> FoundLibrary:
        """The file's library. Depth first, with a stack of its own: chains may be any length."""
        entry = self._library_of(file)
        open_libraries = {} if entry in self.ordered else {entry: self._imports(entry)}
        while open_libraries:
            library = next(reversed(open_libraries))
            for importer, path, imported in open_libraries[library]:
                if imported in open_libraries:
                    chain = list(open_libraries)
                    self.report(importer, path, self._cycle(chain[chain.index(imported) :]))
                    continue
                library.imports[importer, path] = imported
                if imported not in self.ordered:
                    open_libraries[imported] = self._imports(imported)
                    break
            else:
                self.ordered[open_libraries.popitem()[0]] = None
        return entry

    def _imports(self, library: FoundLibrary) -> Iterator[tuple[str, str, FoundLibrary]]:
        if library.is_standard:
            for path, file in standard_modules.imported_files(library.place).items():
                yield library.place, path, self._library(file, [file])
            return
        for file in library.files:
            for path in self.imports_of(file):
                try:
                    imported = self._resolve(path, os.path.dirname(file))
                except BadImport as problem:
                    self.report(file, path, problem)
                else:
                    yield file, path, imported

    def _resolve(self, path: str, directory: str) -> FoundLibrary:
        if path.startswith("/") or "\0" in path:
            hint = "start it with `./` or `../`, or give it from a source root"
            raise BadImport("an import's path must be relative", hint)
        is_relative = path.partition("/")[0] in (".", "..")
        starts = [directory] if is_relative else self.roots_for(directory)
        places = [os.path.normpath(os.path.join(start, path)) for start in starts]
        for place in places:
            if library := self._library_at(place):
                return library
        advice = self._advice(path, directory, starts, is_relative)
        if path.startswith(standard_modules.IMPORT_PREFIX):
            modules = standard_modules.module_files()
            if file := modules.get(path):
                return self._library(file, [file])
            advice = did_you_mean(path, modules) or f"the standard library has {', '.join(modules)}"
        raise BadImport(f"no Mochi file or package is at `{path}`", advice, places)

    def _advice(self, path: str, directory: str, starts: list[str], is_relative: bool) -> str:
        if not is_relative and (respelling := self._respelling(path, starts)):
            return respelling
        if not is_relative and self._library_at(os.path.normpath(os.path.join(directory, path))):
            return suggestion(path, f"./{path}", f"write `./{path}` for what is beside this file")
        parent = os.path.dirname(path)
        neighbours = [
            os.path.join(parent, name.removesuffix(EXTENSION))
            for place in (os.path.normpath(os.path.join(start, parent)) for start in starts)
            for name in self.names_in(place)
            if name.endswith(EXTENSION) or self._importable_files(os.path.join(place, name))
        ]
        start = "this file's directory" if is_relative else "a source root"
        return did_you_mean(path.removesuffix(EXTENSION), neighbours) or (
            f"create it, or correct the path, which starts from {start}"
        )

    def _respelling(self, path: str, roots: list[str]) -> str | None:
        """For a path that is written as another language would have it."""
        stem = path.removesuffix(EXTENSION)
        parts = stem.removesuffix(".*").replace(".", "/").split("/")
        names_a_member = ("." in stem or len(parts) > 2) and parts[-1][:1].isupper()
        for meant in [parts, parts[:-1]][: 1 + names_a_member]:
            for root, cut in product(roots, range(len(meant))):
                prefix, rest = "/".join(meant[:cut]), "/".join(meant[cut:])
                if (not cut or root.endswith(f"/{prefix}")) and self._is_library(root, rest):
                    why = "an import names a whole library, with `/` between its directories"
                    why = f"a path starts inside its source root, `{prefix}`" if cut else why
                    return suggestion(path, rest, f"write `{rest}`: {why}")
        if names_a_member or parts[0] in ("java", "javax"):
            right = "/".join(parts if parts[0] == "java" else ["java", *parts])
            return suggestion(path, right, f"for a Java class, write `{right}`")
        return None

    def _is_library(self, root: str, path: str) -> bool:
        place = os.path.normpath(os.path.join(root, path))
        is_own = self.is_file(place + EXTENSION) or bool(self._importable_files(place))
        return is_own or path in standard_modules.module_files()

    def meant_package(self, library: FoundLibrary) -> str:
        """That of the files beside a test file which neither shares it nor imports it."""
        file = library.files[0]
        if not (file.endswith(TEST_ENDING) and (own := self.package_of(file))):
            return ""
        imported = {each for other in library.imports.values() for each in other.files}
        beside = self._importable_files(os.path.dirname(file))
        packages = sorted({self.package_of(each) for each in beside if each not in imported} - {""})
        return near_miss(own, packages) or (packages[0] if len(packages) == 1 else "")

    def _importable_files(self, directory: str) -> list[str]:
        names = (n for n in self.names_in(directory) if n.endswith(EXTENSION))
        paths = (os.path.join(directory, n) for n in names if not n.endswith(TEST_ENDING))
        return list(filter(self.is_file, paths))

    def _library_at(self, place: str) -> FoundLibrary | None:
        if files := self._importable_files(place):
            return self._library_in(place, files)
        file = place if place.endswith(EXTENSION) else place + EXTENSION
        if not self.is_file(file):
            return None
        if file.endswith(TEST_ENDING):
            hint = f"move what is shared to a file whose name does not end in `{TEST_ENDING}`"
            raise BadImport("a test file cannot be imported", hint)
        return self._library_of(file)

    def _library_in(self, directory: str, files: list[str]) -> FoundLibrary:
        # A lone file has one name, whether it is reached by itself or through its directory.
        if len(files) == 1:
            return self._library_of(files[0])
        members = {self.package_of(file): file for file in files if self.package_of(file)}
        if not members:
            return self._library(directory, files)
        names = sorted(members.keys() - {"main"} or members)
        own_name = os.path.basename(directory)
        if len(names) > 1 and own_name not in names:
            listed = ", ".join(f"`{name}`" for name in names)
            hint = "import a file of the one that you mean, or give each a directory"
            raise BadImport(f"this directory holds several packages: {listed}", hint)
        return self._library_of(members[own_name if own_name in names else names[0]])

    def _library_of(self, file: str) -> FoundLibrary:
        package = self.package_of(file)
        own_place = file.removesuffix(EXTENSION)
        if not package:
            return self._library(own_place, [file])
        directory = os.path.dirname(file)
        members = [f for f in self._importable_files(directory) if self.package_of(f) == package]
        if file in members:
            return self._library(directory, members, package)
        return self._library(own_place, [*members, file])

    def _library(self, place: str, files: list[str], package: str = "") -> FoundLibrary:
        return self._by_files.setdefault(tuple(files), FoundLibrary(place, files, package))

    def _cycle(self, cycle: list[FoundLibrary]) -> BadImport:
        if len(cycle) == 1:
            hint = "remove the import: the files of a package already share their names"
            return BadImport("this imports the library that it is part of", hint)
        names = [self.shown(e.files[0] if len(e.files) == 1 else e.place) for e in cycle]
        hint = "move what they share into a library that imports none of them"
        return BadImport(f"this import makes a cycle: {' -> '.join([*names, names[0]])}", hint)
