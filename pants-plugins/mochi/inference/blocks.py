"""Finds the `test` blocks of the repository's Mochi files, of whatever target."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from pants.engine.fs import PathGlobs
from pants.util.frozendict import FrozenDict
from pants.util.strutil import pluralize

from mochi import engine
from mochi.inference.scan import Headers, ScanRequest, in_batches
from mochi.steps import Step, run_step


class Block(NamedTuple):
    title: str
    first_line: int
    last_line: int


@dataclass(frozen=True)
class FoundBlocks:
    # A file without any is left out. One that seems to have some, but does not parse, has None.
    by_path: FrozenDict[str, tuple[Block, ...] | None]


@dataclass(frozen=True)
class TestBlocks(FoundBlocks):
    """Of every file that a Mochi target names."""


@engine.rule(desc="Find the tests in Mochi files")
async def find_blocks(request: ScanRequest) -> FoundBlocks:
    description = f"Find the tests in {pluralize(len(request.paths), 'Mochi file')}"
    sources = await engine.capture(PathGlobs(request.paths))
    step = Step("find_tests", {"files": request.paths}, description, [sources], is_frequent=True)
    found = await run_step(step)
    return FoundBlocks(
        FrozenDict(
            (path, None if blocks is None else tuple(Block(*each) for each in blocks))
            for path, blocks in json.loads(found.stdout).items()
        )
    )


@engine.rule(desc="Find the tests in all Mochi files")
async def find_all_blocks(headers: Headers) -> TestBlocks:
    found = await engine.concurrently(find_blocks(each) for each in in_batches(headers.by_path))
    return TestBlocks(FrozenDict(item for each in found for item in each.by_path.items()))


def rules() -> list[Any]:
    return engine.collect(globals())
