"""Which files the `test` goal runs, and which of their tests."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pants.core.goals.test import (
    RuntimePackageDependenciesField,
    TestFieldSet,
    TestRequest,
    TestSubsystem,
)
from pants.core.util_rules.partitions import Partition, PartitionerType, Partitions
from pants.engine.target import Target
from pants.option.option_types import ArgsListOption, SkipOption, StrListOption
from pants.option.subsystem import Subsystem

from mochi import engine
from mochi.back_end import BackEnds
from mochi.errors import MochiError
from mochi.inference.blocks import TestBlocks
from mochi.inference.scan import Headers
from mochi.target_types import (
    DEFAULT_BACK_END,
    MochiFileField,
    MochiMainField,
    MochiSourceField,
    MochiTestBackendsField,
    MochiTestExtraEnvVarsField,
    MochiTestSourceField,
    MochiTestTimeoutField,
    SkipTestsField,
)

logger = logging.getLogger(__name__)

FILTER = "--filter"


class MochiTestSubsystem(Subsystem):
    options_scope = "mochi-test-runner"
    name = "the Mochi test runner"
    help = "The Mochi test runner."

    skip = SkipOption("test")
    args = ArgsListOption(
        example="--filter rounding",
        passthrough=True,
        extra_help="Each `--filter TEXT` selects the tests whose title contains TEXT.",
    )
    backends = StrListOption(
        default=[DEFAULT_BACK_END],
        help="Where tests run unless their target's `backends` says: `jvm`, `rust`, `c` or `php`.",
    )

    def filters(self) -> tuple[str, ...]:
        words, filters = iter(self.args), []
        for word in words:
            name, is_joined, joined = word.partition("=")
            text = joined if is_joined else next(words, None)
            if name != FILTER or text is None:
                raise MochiError(
                    f"Mochi tests take only `{FILTER} TEXT`, but were given `{word}`. If that is "
                    "for another test runner, name only its targets."
                )
            filters.append(text)
        return tuple(filters)

    def backends_of(
        self, file: MochiFileField, own: MochiTestBackendsField, back_ends: BackEnds
    ) -> tuple[str, ...]:
        if isinstance(file, MochiMainField):
            return (file.back_end,)
        chosen = tuple(own.value or self.backends)
        if not chosen or not set(chosen) <= back_ends.by_name.keys():
            place = f"`[{self.options_scope}].backends`"
            raise MochiError(
                f"{f'The `backends` of {file.address}' if own.value else place} is {list(chosen)}. "
                f"Set it to one or more of {list(back_ends.by_name)}."
            )
        return chosen


@dataclass(frozen=True)
class MochiTestFieldSet(TestFieldSet):
    """Any Mochi file may have tests: a library's and a program's too."""

    required_fields = (MochiFileField,)

    sources: MochiFileField
    skip: SkipTestsField
    backends: MochiTestBackendsField
    timeout: MochiTestTimeoutField
    extra_env_vars: MochiTestExtraEnvVarsField
    packages: RuntimePackageDependenciesField
    environment: engine.EnvironmentField

    @classmethod
    def opt_out(cls, target: Target) -> bool:
        # A library whose tests are skipped still counts in coverage.
        is_skipped = target[SkipTestsField].value and not target.has_field(MochiSourceField)
        return is_skipped or not target[MochiFileField].path


class MochiTestRequest(TestRequest):
    tool_subsystem = MochiTestSubsystem  # type: ignore[assignment]
    field_set_type = MochiTestFieldSet
    partitioner_type = PartitionerType.CUSTOM
    supports_debug = True
    supports_debug_adapter = True


@dataclass(frozen=True)
class Selection:
    """What is asked of one file."""

    # False for a library that is there only to be counted in coverage.
    runs: bool
    titles: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()

    @property
    def description(self) -> None:
        return None


@dataclass(frozen=True)
class SelectRequest:
    tests: tuple[MochiTestFieldSet, ...]


@dataclass(frozen=True)
class Selections:
    by_test: tuple[tuple[MochiTestFieldSet, Selection], ...]


def _selection(test: MochiTestFieldSet, blocks: TestBlocks, filters: tuple[str, ...]) -> Selection:
    found = blocks.by_path.get(test.sources.path, ())
    if found is None:
        # Compiling it will say what is wrong.
        return Selection(True)
    titles = tuple(b.title for b in found if not filters or any(f in b.title for f in filters))
    must_have_tests = isinstance(test.sources, MochiTestSourceField) and not filters
    return Selection(bool(titles) or must_have_tests, titles, filters)


def _refuse_idle_filters(filters: Sequence[str], paths: Iterable[str], blocks: TestBlocks) -> None:
    found = [blocks.by_path.get(path, ()) for path in paths]
    titles = [block.title for each in found for block in each or ()]
    for text in filters:
        if None not in found and not any(text in title for title in titles):
            raise MochiError(
                f"`{FILTER} {text}` selects none of these targets' {len(titles)} Mochi tests. "
                "It must be part of a test's title, in the same case."
            )


@engine.rule(desc="Choose Mochi tests")
async def select(
    request: SelectRequest,
    options: MochiTestSubsystem,
    goal: TestSubsystem,
    headers: Headers,
    blocks: TestBlocks,
) -> Selections:
    for test in request.tests:
        if test.sources.path not in headers.by_path:
            raise test.sources.missing()
    wanted = [
        test
        for test in request.tests
        if not test.skip.value
        and (test.sources.path in blocks.by_path or isinstance(test.sources, MochiTestSourceField))
    ]
    if not wanted:
        logger.warning("None of these Mochi targets has a test to run.")
    # With nothing to run, the arguments are for another test runner.
    filters = options.filters() if wanted or FILTER in options.args else ()
    # What a filter selects may be in another shard.
    paths = blocks.by_path if goal.shard else {test.sources.path for test in wanted}
    _refuse_idle_filters(filters, paths, blocks)
    chosen = {test: _selection(test, blocks, filters) for test in wanted}
    selections = {test: selection for test, selection in chosen.items() if selection.runs}
    if goal.use_coverage and not (goal.debug or goal.debug_adapter):
        for test in request.tests:
            if isinstance(test.sources, MochiSourceField):
                selections.setdefault(test, Selection(False))
    return Selections(tuple(selections.items()))


@engine.rule(desc="Give each file of Mochi tests a run of its own")
async def partition(
    request: MochiTestRequest.PartitionRequest,  # type: ignore[type-arg]
    options: MochiTestSubsystem,
) -> Partitions:  # type: ignore[type-arg]
    # Testing another language must not wait for Mochi's files to be read.
    if options.skip or not request.field_sets:
        return Partitions()
    selected = await select(SelectRequest(request.field_sets))
    return Partitions(Partition((test,), selection) for test, selection in selected.by_test)


def rules() -> list[Any]:
    return [*engine.collect(globals()), *MochiTestRequest.rules()]
