"""The step that groups a repository's files into libraries, from their headers alone.

It prints the libraries as JSON, each after those that it imports. A bad import is left out of its
library and listed as a problem, for the builds that reach it to report.
"""

from __future__ import annotations

import json
import os

from transpiler.driver.project.libraries import TEST_ENDING, BadImport, FoundLibrary, Resolver
from transpiler.driver.project.library_names import distinct_names, inner_names
from transpiler.driver.project.roots import ancestors
from transpiler.source import is_standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    print(json.dumps(_Repository(request["files"], request["roots"]).describe()))


class _Repository(Resolver):
    def __init__(self, headers: dict[str, dict[str, Any]], roots: list[str]) -> None:
        super().__init__()
        self._base = os.getcwd()
        self._headers = {self._absolute(path): header for path, header in headers.items()}
        self._roots = list(map(self._absolute, roots))
        self._problems: dict[tuple[str, str], dict[str, Any]] = {}
        self._listings: dict[str, set[str]] = {}
        for path in filter(self.is_file, self._headers):
            for parent in ancestors(os.path.dirname(path)):
                self._listings.setdefault(parent, set()).add(os.path.basename(path))
                path = parent

    def names_in(self, directory: str) -> list[str]:
        return sorted(self._listings.get(directory, ()))

    def is_file(self, path: str) -> bool:
        # Tests count, so that importing one is refused for what it is.
        header = self._headers.get(path)
        return header is not None and (header["importable"] or path.endswith(TEST_ENDING))

    def package_of(self, file: str) -> str:
        return str(self._headers[file]["package"])

    def imports_of(self, file: str) -> list[str]:
        return list(self._headers[file]["imports"])

    def roots_for(self, directory: str) -> list[str]:
        return list(dict.fromkeys([*self._roots_above(directory), *self._roots]))

    def shown(self, path: str) -> str:
        return path if is_standard(path) else os.path.relpath(path, self._base)

    def report(self, file: str, path: str, problem: BadImport) -> None:
        self._problems[file, path] = {
            "file": self.shown(file),
            "path": path,
            "message": problem.message,
            "hint": problem.hint,
            "tried": [self.shown(p) for p in problem.tried if self._base in ancestors(p)],
        }

    def describe(self) -> dict[str, Any]:
        # Programs first, so that a cycle is reported as it is met from a program.
        files = sorted(self._headers, key=lambda file: (self._headers[file]["importable"], file))
        own_libraries = {file: self.follow(file) for file in files}
        positions = {library: position for position, library in enumerate(self.ordered)}
        names = distinct_names({each: self._wanted_name(each) for each in self.ordered})
        inner = inner_names(names.values())
        libraries = [
            {
                "name": names[library],
                "inner_names": inner[names[library]],
                "meant_package": self.meant_package(library),
                "files": list(map(self.shown, library.files)),
                "imports": [
                    (self.shown(file), path, positions[imported])
                    for (file, path), imported in library.imports.items()
                ],
            }
            for library in self.ordered
        ]
        return {
            "libraries": libraries,
            "files": {self.shown(file): positions[each] for file, each in own_libraries.items()},
            "problems": list(self._problems.values()),
        }

    def _wanted_name(self, library: FoundLibrary) -> str:
        roots = self._roots_above(os.path.dirname(library.files[0]))
        return library.name_under(roots[0] if roots else self._base)

    def _roots_above(self, directory: str) -> list[str]:
        return [each for each in ancestors(directory) if each in self._roots]

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._base, path))
