"""The repository's libraries, and which imports which.

The compiler's own resolver makes the graph, so that Pants and `mochic` agree on every import. It
sees headers only: an edit that leaves those alone leaves the graph alone.
"""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from glob import escape
from pathlib import PurePath
from typing import Any, NamedTuple

from pants.engine.addresses import Address
from pants.engine.fs import Digest, PathGlobs
from pants.engine.target import Target
from pants.jvm.subsystems import JvmSubsystem
from pants.jvm.target_types import JvmResolveField
from pants.source.source_root import SourceRootRequest
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.inference.scan import FileOwners, Headers
from mochi.steps import STANDARD_RUNTIME, Step, run_step
from mochi.target_types import EXTENSION, MochiSourceField, StrictIntField


class Import(NamedTuple):
    file: str
    path: str
    # The name and the files of the library that it stands for.
    name: str
    files: tuple[str, ...]


class BadImport(NamedTuple):
    file: str
    path: str
    message: str
    hint: str
    # Where a library was looked for in vain.
    tried: tuple[str, ...]


@dataclass(frozen=True)
class Library:
    """The unit of compilation. Its files tell it from every other."""

    name: str
    files: tuple[str, ...]
    imports: tuple[Import, ...]
    # One for each file. The standard library has none.
    owners: tuple[Address, ...]
    strict_int: bool
    # Whether it names a Java class, or imports a library that may pass one on.
    uses_java: bool
    # Of the libraries under it, whose Java packages none of its classes may be named like.
    inner_names: tuple[str, ...]
    # For a test file that is in no package with the files beside it, theirs.
    meant_package: str
    # The files whose text is built into it.
    resources: tuple[str, ...]

    @property
    def own_files(self) -> tuple[str, ...]:
        """Those that are in the repository."""
        return self.files if self.owners else ()

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "files": self.files,
            "imports": [(each.file, each.path, each.name) for each in self.imports],
            "strict_int": self.strict_int,
            "inner_names": self.inner_names,
            "meant_package": self.meant_package,
        }


@dataclass(frozen=True)
class GraphRequest:
    """Where targets of several resolves own a file, the one of this resolve stands for it."""

    resolve: str
    # Where that leaves several, the one that a program has chosen.
    choices: tuple[Address, ...] = ()


@dataclass(frozen=True)
class Graph:
    # By their files, each after those that it imports.
    libraries: FrozenDict[tuple[str, ...], Library]
    # The library that a file is compiled in when it is asked for by itself.
    by_file: FrozenDict[str, Library]
    bad_imports: tuple[BadImport, ...]
    # For each importable file, the targets that could stand for it.
    variants: FrozenDict[str, tuple[Target, ...]]

    def imported_by(self, library: Library) -> list[Library]:
        return [self.libraries[files] for files in dict.fromkeys(i.files for i in library.imports)]

    def below(self, entry: Library) -> list[Library]:
        """All that `entry` imports, directly or not, each after its own imports."""
        found: set[tuple[str, ...]] = set()
        pending = [entry]
        while pending:
            fresh = [each for each in self.imported_by(pending.pop()) if each.files not in found]
            found.update(each.files for each in fresh)
            pending += fresh
        return [library for files, library in self.libraries.items() if files in found]


@dataclass(frozen=True)
class ImportRoots:
    paths: tuple[str, ...]


def resolve_of(target: Target, jvm: JvmSubsystem) -> str:
    return target[JvmResolveField].value or jvm.default_resolve


async def library_sources(libraries: Iterable[Library]) -> Digest:
    paths = (path for each in libraries for path in (*each.own_files, *map(escape, each.resources)))
    return await engine.capture(PathGlobs(paths))


async def c_sources(libraries: Iterable[Library]) -> Digest:
    """What their `extern fun`s may bind."""
    stems = [escape(file.removesuffix(EXTENSION)) for each in libraries for file in each.own_files]
    headers = {posixpath.join(posixpath.dirname(stem), "*.h") for stem in stems}
    return await engine.capture(PathGlobs([*(f"{stem}.c" for stem in stems), *sorted(headers)]))


def runtimes_holding(libraries: Iterable[Library]) -> list[str]:
    """For a step that reads the libraries' files."""
    return [] if all(each.owners for each in libraries) else [STANDARD_RUNTIME]


@engine.rule(desc="Find the source roots of Mochi files")
async def find_roots(owners: FileOwners) -> ImportRoots:
    roots: set[str] = set()
    directories = {PurePath(path).parent for path in owners.by_path}
    while directories:
        results = await engine.concurrently(
            engine.source_root(SourceRootRequest(each)) for each in sorted(directories)
        )
        fresh = {each.source_root.path for each in results if each.source_root} - roots
        roots |= fresh
        # A root may lie inside another.
        directories = {PurePath(root).parent for root in fresh}
    return ImportRoots(tuple(sorted(roots)))


def _candidates(owners: Sequence[Target], resolve: str, jvm: JvmSubsystem) -> tuple[Target, ...]:
    ranks = [(t.has_field(MochiSourceField), resolve_of(t, jvm) == resolve) for t in owners]
    return tuple(target for target, rank in zip(owners, ranks) if rank == max(ranks))


@engine.rule(desc="Resolve Mochi imports")
async def load_graph(
    request: GraphRequest,
    file_owners: FileOwners,
    headers: Headers,
    roots: ImportRoots,
    jvm: JvmSubsystem,
) -> Graph:
    candidates = {
        path: _candidates(file_owners.by_path[path], request.resolve, jvm)
        for path in headers.by_path
    }
    owners = {
        path: next((each for each in targets if each.address in request.choices), targets[0])
        for path, targets in candidates.items()
    }
    importable = {p: each for p, each in candidates.items() if each[0].has_field(MochiSourceField)}
    # A program's or a test's own `strict_int` is not that of another with the same file.
    strict = {path for path in importable if owners[path][StrictIntField].value}
    files = {
        path: {
            "package": header.package,
            "imports": header.imports,
            "importable": path in importable,
        }
        for path, header in headers.by_path.items()
    }
    step = Step(
        "resolve_imports",
        {"files": files, "roots": roots.paths},
        "Resolve Mochi imports",
        runtimes=[STANDARD_RUNTIME],
        is_frequent=True,
    )
    resolved = json.loads((await run_step(step)).stdout)
    libraries: list[Library] = []
    for each in resolved["libraries"]:
        imported = [(file, path, libraries[position]) for file, path, position in each["imports"]]
        own_files = [file for file in each["files"] if file in owners]
        libraries.append(
            Library(
                each["name"],
                tuple(each["files"]),
                tuple(Import(file, path, to.name, to.files) for file, path, to in imported),
                tuple(owners[file].address for file in own_files),
                strict_int=not strict.isdisjoint(each["files"]),
                uses_java=any(headers.by_path[file].java_classes for file in own_files)
                or any(to.uses_java for _, _, to in imported),
                inner_names=tuple(each["inner_names"]),
                meant_package=each["meant_package"],
                resources=tuple(it for f in own_files for it in headers.by_path[f].resources),
            )
        )
    return Graph(
        FrozenDict({library.files: library for library in libraries}),
        FrozenDict({file: libraries[position] for file, position in resolved["files"].items()}),
        tuple(BadImport(**{**p, "tried": tuple(p["tried"])}) for p in resolved["problems"]),
        FrozenDict(importable),
    )


def rules() -> list[Any]:
    return engine.collect(globals())
