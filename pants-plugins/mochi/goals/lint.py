"""The linter, for the `lint` goal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.lint import LintResult, LintTargetsRequest
from pants.core.util_rules.partitions import Partitions
from pants.engine.target import FieldSet
from pants.option.option_types import SkipOption
from pants.option.subsystem import Subsystem
from pants.util.logging import LogLevel
from pants.util.strutil import pluralize

from mochi import engine
from mochi.inference.scan import FileOwners, Headers
from mochi.inference.surroundings import SurroundingsRequest, find_surroundings
from mochi.maven.contents import ArtifactJarsRequest, fetch_artifact_jars
from mochi.steps import STANDARD_RUNTIME, Step, try_step
from mochi.target_types import MochiFileField, SkipLintField


class LintSubsystem(Subsystem):
    options_scope = "mochi-lint"
    name = "the Mochi linter"
    help = (
        "The Mochi linter. It finds unused names, imports and `@maven` lines, unreachable code, "
        "each `var` that never changes, a discarded `Result`, a function that can end without its "
        "result, and a `main` that nothing calls. `fix` applies the fixes that are safe."
    )

    skip = SkipOption("lint", "fix")


@dataclass(frozen=True)
class LintFieldSet(FieldSet):
    required_fields = (MochiFileField,)

    file: MochiFileField


class MochiLintRequest(LintTargetsRequest):
    field_set_type = LintFieldSet
    tool_subsystem = LintSubsystem  # type: ignore[assignment]


@engine.rule(desc="Choose Mochi files to lint")
async def partition(
    request: MochiLintRequest.PartitionRequest,  # type: ignore[type-arg]
    options: LintSubsystem,
    owners: FileOwners,
) -> Partitions:  # type: ignore[type-arg]
    by_path = {each.file.path: each for each in request.field_sets}
    chosen = [by_path[path] for path in owners.unless(SkipLintField, by_path)]
    return Partitions.single_partition(chosen) if chosen and not options.skip else Partitions()


@engine.rule(desc="Lint Mochi files", level=LogLevel.DEBUG)
async def lint_batch(
    batch: MochiLintRequest.Batch,  # type: ignore[type-arg]
    headers: Headers,
) -> LintResult:
    for each in batch.elements:
        if each.file.path not in headers.by_path:
            raise each.file.missing()
    files = tuple(sorted(each.file.path for each in batch.elements))
    around = await find_surroundings(SurroundingsRequest(files))
    jars = await fetch_artifact_jars(ArtifactJarsRequest(around.packages))
    step = Step(
        "lint",
        {"files": files, "artifacts": dict(jars.by_coordinate), **around.settings},
        f"Lint {pluralize(len(files), 'Mochi file')}",
        inputs=[around.digest, jars.digest],
        runtimes=[STANDARD_RUNTIME],
    )
    return LintResult.create(batch, await try_step(step))


def rules() -> list[Any]:
    return [*engine.collect(globals()), *MochiLintRequest.rules()]
