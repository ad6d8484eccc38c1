"""The `check` goal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pants.core.goals.check import CheckRequest, CheckResult, CheckResults
from pants.engine.addresses import Address, Addresses
from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.target import FieldSet, Target
from pants.engine.unions import UnionRule
from pants.jvm.subsystems import JvmSubsystem
from pants.option.option_types import SkipOption
from pants.option.subsystem import Subsystem
from pants.util.logging import LogLevel

from mochi import engine
from mochi.back_end import BackEnds
from mochi.compile.check import check_library
from mochi.compile.request import LibraryRequest, library_requests
from mochi.goals.test_selection import MochiTestSubsystem
from mochi.inference.blocks import TestBlocks
from mochi.inference.program import (
    ProgramRequest,
    enforce_dependency_rules,
    entry_points,
    try_program,
)
from mochi.subsystem import MochiSubsystem
from mochi.target_types import (
    MochiFileField,
    MochiTestBackendsField,
    MochiTestSourceField,
    SkipCheckField,
)


class CheckSubsystem(Subsystem):
    options_scope = "mochi-check"
    name = "the Mochi type checker"
    help = "The Mochi type checker."

    skip = SkipOption("check")


@dataclass(frozen=True)
class CheckFieldSet(FieldSet):
    required_fields = (MochiFileField,)

    file: MochiFileField
    environment: engine.EnvironmentField

    @classmethod
    def opt_out(cls, target: Target) -> bool:
        return bool(target[SkipCheckField].value)


class MochiCheckRequest(CheckRequest):  # type: ignore[type-arg]
    field_set_type = CheckFieldSet
    tool_name = CheckSubsystem.options_scope


@dataclass(frozen=True)
class CheckTargetsRequest:
    addresses: tuple[Address, ...]


@dataclass(frozen=True)
class Failures:
    texts: tuple[str, ...]


async def _programs(
    target: Target, blocks: TestBlocks, runner: MochiTestSubsystem, back_ends: BackEnds
) -> list[tuple[ProgramRequest, str]]:
    """What the target compiles, each with the back end that it is compiled for."""
    file, backends = target[MochiFileField], target.get(MochiTestBackendsField)
    if not file.path:
        entries = await entry_points(target)
        return [(ProgramRequest(e, within=target.address), file.back_end) for e in entries]
    is_tested = isinstance(file, MochiTestSourceField) or backends.value
    chosen = runner.backends_of(file, backends, back_ends) if is_tested else (file.back_end,)
    program = ProgramRequest(target.address, tests=file.path in blocks.by_path)
    return [(program, backend) for backend in chosen]


@engine.rule(desc="Check Mochi targets", level=LogLevel.DEBUG)
async def check_targets(
    request: CheckTargetsRequest,
    blocks: TestBlocks,
    runner: MochiTestSubsystem,
    back_ends: BackEnds,
    mochi: MochiSubsystem,
    jvm: JvmSubsystem,
) -> Failures:
    targets = await engine.targets(Addresses(request.addresses))
    wanted = [
        each for target in targets for each in await _programs(target, blocks, runner, back_ends)
    ]
    programs = await engine.concurrently(try_program(program) for program, _ in wanted)
    failures = [text for each in programs for text in each.failures]
    if not failures:
        # Not before, or a bad import would be a warning as well as an error.
        await enforce_dependency_rules(request.addresses)
    libraries: dict[LibraryRequest, None] = {}
    for (_, backend), found in zip(wanted, programs):
        if not found.failures:
            libraries.update(dict.fromkeys(library_requests(found.program, mochi, jvm, backend)))
    checked = await engine.concurrently(check_library(each) for each in libraries)
    failures += [each.failure for each in checked if each.failure]
    return Failures(tuple(sorted(set(failures))))


@engine.rule(desc="Check Mochi code", level=LogLevel.DEBUG)
async def check(
    request: MochiCheckRequest, options: CheckSubsystem, environment: ProcessExecutionEnvironment
) -> CheckResults:
    # Pants asks once in each environment that some target names, and gives all targets each time.
    wanted = {each.environment.value: each for each in request.field_sets}
    names = await engine.concurrently(
        engine.environment_name(engine.EnvironmentNameRequest.from_field_set(each))
        for each in wanted.values()
    )
    ours = {value for value, name in zip(wanted, names) if name.val == environment.name}
    addresses = tuple(each.address for each in request.field_sets if each.environment.value in ours)
    if options.skip or not addresses:
        return CheckResults([], checker_name=request.tool_name)
    failures = (await check_targets(CheckTargetsRequest(addresses))).texts
    result = CheckResult(int(bool(failures)), "", "\n".join(failures))
    return CheckResults([result], checker_name=request.tool_name)


def rules() -> list[Any]:
    return [*engine.collect(globals()), UnionRule(CheckRequest, MochiCheckRequest)]
