"""The linter's safe fixes, for the `fix` goal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pants.core.goals.fix import FixResult, FixTargetsRequest
from pants.core.goals.lint import AbstractLintRequest, LintTargetsRequest
from pants.core.util_rules.partitions import Partitions
from pants.engine.unions import UnionRule
from pants.util.logging import LogLevel

from mochi import engine
from mochi.goals.lint import LintFieldSet, LintSubsystem
from mochi.goals.rewriting import rewritten
from mochi.inference.scan import FileOwners, Headers
from mochi.target_types import SkipLintField

_FOR_LINT = (AbstractLintRequest, AbstractLintRequest.Batch, LintTargetsRequest.PartitionRequest)


class MochiFixRequest(FixTargetsRequest):
    field_set_type = LintFieldSet
    tool_subsystem = LintSubsystem  # type: ignore[assignment]


@engine.rule(desc="Choose Mochi files to fix")
async def partition(
    request: MochiFixRequest.PartitionRequest,  # type: ignore[type-arg]
    options: LintSubsystem,
    owners: FileOwners,
    headers: Headers,
) -> Partitions:  # type: ignore[type-arg]
    present = headers.by_path.keys() & {each.file.path for each in request.field_sets}
    paths = owners.unless(SkipLintField, present)
    return Partitions.single_partition(paths) if paths and not options.skip else Partitions()


@engine.rule(desc="Fix Mochi files", level=LogLevel.DEBUG)
async def fix_batch(batch: MochiFixRequest.Batch) -> FixResult:
    output = await rewritten("fix", "Fix", batch.snapshot, batch.snapshot.files)
    return FixResult(batch.snapshot, output, stdout="", stderr="", tool_name=batch.tool_name)


def _for_fix_alone(rules: Iterable[Any]) -> list[Any]:
    """`lint` runs every fixer too, but the linter has already said what this one would change."""
    return [r for r in rules if not (isinstance(r, UnionRule) and r.union_base in _FOR_LINT)]


def rules() -> list[Any]:
    return [*engine.collect(globals()), *_for_fix_alone(MochiFixRequest.rules())]
