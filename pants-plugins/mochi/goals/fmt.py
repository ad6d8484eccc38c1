"""The formatter, for the `fmt`, `fix` and `lint` goals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.fmt import FmtResult, FmtTargetsRequest
from pants.core.util_rules.partitions import Partitions
from pants.engine.fs import PathGlobs
from pants.engine.target import FieldSet
from pants.option.option_types import SkipOption
from pants.option.subsystem import Subsystem
from pants.util.logging import LogLevel

from mochi import engine
from mochi.goals.rewriting import rewritten
from mochi.inference.scan import FileOwners, Headers
from mochi.target_types import MochiFileField, SkipFormatField


class FormatSubsystem(Subsystem):
    options_scope = "mochi-fmt"
    name = "the Mochi formatter"
    help = "The Mochi formatter."

    skip = SkipOption("fmt", "lint")


@dataclass(frozen=True)
class FormatFieldSet(FieldSet):
    required_fields = (MochiFileField,)

    file: MochiFileField


class FormatRequest(FmtTargetsRequest):
    field_set_type = FormatFieldSet
    tool_subsystem = FormatSubsystem  # type: ignore[assignment]


@engine.rule(desc="Choose Mochi files to format")
async def partition(
    request: FormatRequest.PartitionRequest,  # type: ignore[type-arg]
    options: FormatSubsystem,
    owners: FileOwners,
) -> Partitions:  # type: ignore[type-arg]
    if options.skip:
        return Partitions()
    named = [each.file for each in request.field_sets if each.file.path]
    present = set((await engine.paths(PathGlobs(each.path for each in named))).files)
    for file in named:
        if file.path not in present:
            raise file.missing()
    paths = owners.unless(SkipFormatField, present)
    return Partitions.single_partition(paths) if paths else Partitions()


@engine.rule(desc="Format Mochi files", level=LogLevel.DEBUG)
async def format_batch(batch: FormatRequest.Batch, headers: Headers) -> FmtResult:
    files = batch.snapshot.files
    # Whether two imports may change places depends on what they import.
    imports = {path: headers.by_path[path].imports for path in files}
    unsorted = tuple(path for path, each in imports.items() if list(each) != sorted(each))
    output = await rewritten("fmt", "Format", batch.snapshot, unsorted)
    return FmtResult(batch.snapshot, output, stdout="", stderr="", tool_name=batch.tool_name)


def rules() -> list[Any]:
    return [*engine.collect(globals()), *FormatRequest.rules()]
