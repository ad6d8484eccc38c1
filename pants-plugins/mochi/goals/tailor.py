"""The `tailor` goal: targets for the Mochi files that have none."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pants.core.goals.tailor import (
    AllOwnedSources,
    PutativeTarget,
    PutativeTargets,
    PutativeTargetsRequest,
)
from pants.engine.fs import PathGlobs
from pants.engine.target import Target
from pants.engine.unions import UnionRule
from pants.util.dirutil import group_by_dir

from mochi import engine
from mochi.back_end import BackEnds
from mochi.inference.scan import FileOwners
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.target_types import (
    DEFAULT_BACK_END,
    EXTENSION,
    TEST_SUFFIX,
    MochiLibraryTarget,
    MochiMainField,
    MochiTestsTarget,
)


@dataclass(frozen=True)
class PutativeMochiTargetsRequest(PutativeTargetsRequest):
    pass


def _putative(
    kind: type[Target], directory: str, name: str, sources: Sequence[str] = (), **fields: str
) -> PutativeTarget:
    # At the repository's root, Pants keeps only a name that is also among the fields.
    named = {"name": name, **fields} if name and not directory else fields
    return PutativeTarget.for_target_type(kind, directory, name or None, sources, named)


def _binary(kind: type[Target], path: str) -> PutativeTarget:
    directory, file = posixpath.split(path)
    stem = file.removesuffix(EXTENSION)
    name = (posixpath.basename(directory) or stem) if stem == "main" else stem
    return _putative(kind, directory, name, main=file)


def _source_targets(
    files: list[str], unowned: list[str], programs: list[str], binaries: list[PutativeTarget]
) -> Iterator[PutativeTarget]:
    # A directory that holds nothing but programs has nothing to import.
    with_more = group_by_dir(set(files) - set(programs))
    taken = {(each.path, each.name) for each in binaries}
    for directory, names in group_by_dir(unowned).items():
        tests = sorted(name for name in names if name.endswith(TEST_SUFFIX))
        sources = sorted(names.difference(tests))
        if sources and directory in with_more:
            name = "lib" if (directory, posixpath.basename(directory)) in taken else ""
            yield _putative(MochiLibraryTarget, directory, name, sources)
        if tests:
            yield _putative(MochiTestsTarget, directory, "tests", tests)


@engine.rule(desc="Find Mochi files without targets")
async def find_putative_targets(
    request: PutativeMochiTargetsRequest,
    owned: AllOwnedSources,
    owners: FileOwners,
    mochi: MochiSubsystem,
    back_ends: BackEnds,
) -> PutativeTargets:
    files = list((await engine.paths(request.path_globs(f"*{EXTENSION}"))).files)
    unowned = sorted(set(files) - set(owned))
    programs: list[str] = []
    # What another kind of target owns, such as a `file`, is not code.
    candidates = [
        f for f in (*unowned, *owners.by_path.keys() & files) if not f.endswith(TEST_SUFFIX)
    ]
    if candidates and mochi.tailor_binary_targets:
        sources = await engine.capture(PathGlobs(candidates))
        step = Step(
            "find_programs", {"files": sorted(candidates)}, "Find Mochi programs", [sources]
        )
        programs = json.loads((await run_step(step)).stdout)
    binaries = [
        _binary(back_ends.by_name[DEFAULT_BACK_END].program, path)
        for path in programs
        if not any(target.has_field(MochiMainField) for target in owners.by_path.get(path, ()))
    ]
    if not mochi.tailor_source_targets:
        return PutativeTargets(binaries)
    return PutativeTargets([*binaries, *_source_targets(files, unowned, programs, binaries)])


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        UnionRule(PutativeTargetsRequest, PutativeMochiTargetsRequest),
    ]
