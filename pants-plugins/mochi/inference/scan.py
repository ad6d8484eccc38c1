"""Finds the repository's Mochi files, and reads their headers."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pants.engine.fs import PathGlobs
from pants.engine.target import AllTargets, BoolField, Target
from pants.util.collections import partition_sequentially
from pants.util.frozendict import FrozenDict
from pants.util.strutil import pluralize

from mochi import engine
from mochi.steps import Step, frozen, run_step
from mochi.target_types import MochiFileField

# Starting a process costs as much as scanning about this many files.
_BATCH_SIZE = 64


@dataclass(frozen=True)
class Header:
    package: str = ""
    # The paths of its Mochi imports, as written.
    imports: tuple[str, ...] = ()
    # Such as `com/acme/Tool`.
    java_classes: tuple[str, ...] = ()
    # One for each `@maven`, with the fields that the locking step takes.
    requirements: tuple[FrozenDict[str, Any], ...] = ()
    # The files that `import resource` names, from the repository's root.
    resources: tuple[str, ...] = ()
    # What each `import rust` names, as written.
    crates: tuple[str, ...] = ()
    # The diagnostics, if the header cannot be read.
    error: str = ""


@dataclass(frozen=True)
class ScanRequest:
    paths: tuple[str, ...]


@dataclass(frozen=True)
class ScannedFiles:
    """A file that does not exist is left out."""

    by_path: FrozenDict[str, Header]


@dataclass(frozen=True)
class Headers:
    """Of every file that a Mochi target names."""

    by_path: FrozenDict[str, Header]


@dataclass(frozen=True)
class FileOwners:
    by_path: FrozenDict[str, tuple[Target, ...]]

    def unless(self, skip: type[BoolField], paths: Iterable[str]) -> list[str]:
        """Each of the paths once, apart from those that any of their owners skips."""
        owned = sorted(self.by_path.keys() & paths)
        return [path for path in owned if not any(t[skip].value for t in self.by_path[path])]


def in_batches(paths: Iterable[str]) -> list[ScanRequest]:
    """They end at paths chosen by hash, so a new file leaves the others as they were."""
    batches = partition_sequentially(paths, key=str, size_target=_BATCH_SIZE)
    return [ScanRequest(tuple(each)) for each in batches]


@engine.rule(desc="Find the Mochi files")
async def find_owners(targets: AllTargets) -> FileOwners:
    owners: dict[str, list[Target]] = {}
    for target in sorted(targets, key=lambda each: each.address):
        if target.has_field(MochiFileField) and (path := target[MochiFileField].path):
            owners.setdefault(path, []).append(target)
    return FileOwners(FrozenDict({path: tuple(owners[path]) for path in sorted(owners)}))


@engine.rule(desc="Scan Mochi files")
async def scan_files(request: ScanRequest) -> ScannedFiles:
    digest = await engine.capture(PathGlobs(request.paths))
    files = (await engine.snapshot(digest)).files
    description = f"Scan {pluralize(len(files), 'Mochi file')}"
    step = Step("scan", {"files": files}, description, inputs=[digest], is_frequent=True)
    scanned = await run_step(step)
    headers = frozen(json.loads(scanned.stdout))
    return ScannedFiles(FrozenDict({path: Header(**fields) for path, fields in headers.items()}))


@engine.rule(desc="Scan all Mochi files")
async def scan_all(owners: FileOwners) -> Headers:
    scans = await engine.concurrently(scan_files(each) for each in in_batches(owners.by_path))
    return Headers(FrozenDict(item for scan in scans for item in scan.by_path.items()))


def rules() -> list[Any]:
    return engine.collect(globals())
