"""Compiles the standard library, for the steps that build or ship a back end's runtime."""

from __future__ import annotations

from pants.engine.fs import Digest, RemovePrefix

from mochi import engine
from mochi.steps import RUNTIMES, STANDARD_RUNTIME, Step, run_step

_OUTPUT = "std"


async def standard_library_mount(back_end: str) -> dict[str, Digest]:
    step = Step(
        "standard_library",
        {"back_end": back_end, "output": _OUTPUT},
        f"Build the standard library for {back_end}",
        output_directories=[_OUTPUT],
        runtimes=[STANDARD_RUNTIME],
    )
    built = await run_step(step)
    files = await engine.remove_prefix(RemovePrefix(built.digest, _OUTPUT))
    return {f"{RUNTIMES}/compiled-std": files}
