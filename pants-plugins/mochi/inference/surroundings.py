"""What a step needs beside some files, in order to see them as an editor would."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import Digest, PathGlobs
from pants.jvm.subsystems import JvmSubsystem
from pants.util.frozendict import FrozenDict

from mochi import engine
from mochi.inference.graph import GraphRequest, ImportRoots, load_graph
from mochi.inference.scan import Headers
from mochi.steps import frozen
from mochi.target_types import TEST_SUFFIX


@dataclass(frozen=True)
class SurroundingsRequest:
    files: tuple[str, ...]
    # Those that the step is given some other way.
    given: tuple[str, ...] = ()


@dataclass(frozen=True)
class Surroundings:
    """The files of their packages, and all that these import."""

    digest: Digest
    packages: tuple[str, ...]
    # For the step's request.
    settings: FrozenDict[str, Any]


def _with_their_packages(files: tuple[str, ...], headers: Headers) -> list[str]:
    """A name that one file declares may be used by any other of its package."""
    packages = {
        path: (posixpath.dirname(path), header.package) if header.package else path
        for path, header in headers.by_path.items()
    }
    wanted = {packages.get(file) for file in files}
    return [path for path, package in packages.items() if package in wanted]


@engine.rule(desc="Find the surroundings of Mochi files")
async def find_surroundings(
    request: SurroundingsRequest, headers: Headers, roots: ImportRoots, jvm: JvmSubsystem
) -> Surroundings:
    graph = await load_graph(GraphRequest(jvm.default_resolve))
    packages = _with_their_packages(request.files, headers)
    pending = [graph.by_file[path] for path in packages]
    found = {library.files: library for library in pending}
    while pending:
        fresh = [each for each in graph.imported_by(pending.pop()) if each.files not in found]
        found.update((each.files, each) for each in fresh)
        pending += fresh
    paths = {path for library in found.values() for path in library.own_files}
    programs = [p for p in sorted(paths) if p not in graph.variants and not p.endswith(TEST_SUFFIX)]
    return Surroundings(
        await engine.capture(PathGlobs(sorted(paths.difference(request.given)))),
        tuple(packages),
        frozen({"roots": roots.paths or ["."], "programs": programs}),
    )


def rules() -> list[Any]:
    return engine.collect(globals())
