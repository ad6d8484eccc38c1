"""Runs a step that rewrites source files, for `fmt` and `fix`."""

from __future__ import annotations

from pants.engine.fs import Snapshot
from pants.util.strutil import pluralize

from mochi import engine
from mochi.inference.surroundings import SurroundingsRequest, find_surroundings
from mochi.steps import STANDARD_RUNTIME, Step, run_step


async def rewritten(
    step: str, verb: str, sources: Snapshot, importers: tuple[str, ...]
) -> Snapshot:
    """The step is also given what the `importers` among the sources import."""
    files = sources.files
    around = await find_surroundings(SurroundingsRequest(importers, given=files))
    done = await run_step(
        Step(
            step,
            {"files": files, **around.settings},
            f"{verb} {pluralize(len(files), 'Mochi file')}",
            inputs=[sources.digest, around.digest],
            output_files=files,
            runtimes=[STANDARD_RUNTIME],
        )
    )
    return await engine.snapshot(done.digest)
