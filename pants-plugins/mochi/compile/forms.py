"""The libraries of a target, for a back end that transpiles each by itself."""

from __future__ import annotations

from pants.engine.target import Target
from pants.jvm.subsystems import JvmSubsystem

from mochi.compile.request import LibraryRequest, library_requests
from mochi.inference.program import (
    find_programs,
)
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiFileField


async def libraries_with_forms(
    target: Target, tests: bool, back_end: str, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> list[tuple[LibraryRequest, str]]:
    """A form is main, test, library for one that the host calls, or empty for an import."""
    programs = await find_programs(target, tests)
    form = "test" if tests else "main" if target[MochiFileField].value else "library"
    below, entries = {}, {}
    for program in programs:
        *imported, entry = library_requests(program, mochi, jvm, back_end, target)
        below.update({each.library.files: (each, "") for each in imported})
        entries[entry.library.files] = entry, form
    return list({**below, **entries}.values())
