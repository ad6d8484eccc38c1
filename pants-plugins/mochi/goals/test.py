"""The `test` goal. One process runs a file's tests on each of its back ends."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from pants.core.goals.test import (
    BuildPackageDependenciesRequest,
    TestDebugAdapterRequest,
    TestDebugRequest,
    TestExtraEnv,
    TestResult,
    TestSubsystem,
)
from pants.core.target_types import FileSourceField
from pants.core.util_rules.source_files import SourceFilesRequest
from pants.engine.env_vars import EnvironmentVarsRequest
from pants.engine.fs import EMPTY_DIGEST, Digest, DigestSubset, MergeDigests, PathGlobs
from pants.engine.process import FallibleProcessResult, InteractiveProcess, ProcessCacheScope
from pants.engine.target import SourcesField, TransitiveTargetsRequest
from pants.util.logging import LogLevel

from mochi import engine
from mochi.back_end import COVERAGE_FILE, BackEnds, build_suite
from mochi.goals.coverage import MochiCoverageData
from mochi.goals.missing_data import advice_on_data
from mochi.goals.test_selection import (
    MochiTestFieldSet,
    MochiTestRequest,
    MochiTestSubsystem,
    Selection,
)
from mochi.inference.program import ProgramRequest, find_program
from mochi.steps import Step, step_process, try_step
from mochi.target_types import MochiSourceField


@dataclass(frozen=True)
class TestStepRequest:
    test: MochiTestFieldSet
    selection: Selection
    with_debugger: bool = False


@dataclass(frozen=True)
class PreparedTests:
    """No rule may give a bare `Step`: Pants would take it for the source of every step."""

    step: Step


def _report_name(test: MochiTestFieldSet) -> str:
    return f"{test.address.path_safe_spec}.xml"


async def _data_files(test: MochiTestFieldSet) -> list[Digest]:
    targets = await engine.transitive_targets(TransitiveTargetsRequest([test.address]))
    files = await engine.sources(
        SourceFilesRequest(
            [each.get(SourcesField) for each in targets.dependencies],
            for_sources_types=[FileSourceField],
            enable_codegen=True,
        )
    )
    packages = await engine.package_dependencies(BuildPackageDependenciesRequest(test.packages))
    return [files.snapshot.digest, *(each.digest for each in packages)]


@engine.rule(desc="Prepare Mochi tests")
async def prepare(
    request: TestStepRequest,
    options: MochiTestSubsystem,
    goal: TestSubsystem,
    shared_env: TestExtraEnv,
    back_ends: BackEnds,
) -> PreparedTests:
    test = request.test
    backends = options.backends_of(test.sources, test.backends, back_ends)
    # First, so that a bad import is an error before it can be a warning.
    await find_program(ProgramRequest(test.address, tests=True))
    settings: dict[str, Any] = {
        "file": test.sources.path,
        "filters": request.selection.filters,
        "titles": request.selection.titles,
        "report": _report_name(test),
    }
    inputs = await _data_files(test)
    suites = await engine.concurrently(
        build_suite(
            back_ends.by_name[name].suite(test.address, goal.use_coverage, request.with_debugger)
        )
        for name in backends
    )
    for name, suite in zip(backends, suites):
        settings[name] = suite.settings
        inputs += suite.inputs
    own_env = await engine.environment(EnvironmentVarsRequest(test.extra_env_vars.value or ()))
    step = Step(
        "test",
        settings,
        f"Test {test.sources.path}",
        inputs=inputs,
        output_files=[_report_name(test), COVERAGE_FILE],
        tools=list(dict.fromkeys(tool for suite in suites for tool in suite.tools)),
        env={**shared_env.env, **own_env},
        timeout_seconds=test.timeout.calculate_from_global_options(goal),
        cache_scope=ProcessCacheScope.PER_SESSION if goal.force else ProcessCacheScope.SUCCESSFUL,
        reproducible=False,
    )
    return PreparedTests(step)


async def _attempts(step: Step, most: int) -> list[FallibleProcessResult]:
    results = [await try_step(step)]
    while results[-1].exit_code != 0 and len(results) < most:
        # The number makes it another process, which Pants would otherwise not run again.
        again = replace(step, request={**step.request, "attempt": len(results)})
        results.append(await try_step(again))
    return results


@engine.rule(desc="Run Mochi tests", level=LogLevel.DEBUG)
async def run_tests(
    batch: MochiTestRequest.Batch,  # type: ignore[type-arg]
    goal: TestSubsystem,
) -> TestResult:
    test = batch.single_element
    library = test.address if isinstance(test.sources, MochiSourceField) else None
    if not batch.partition_metadata.runs:
        untested = TestResult.no_tests_found(test.address, goal.output)
        return replace(untested, coverage_data=MochiCoverageData(EMPTY_DIGEST, library))
    step = (await prepare(TestStepRequest(test, batch.partition_metadata))).step
    results = await _attempts(step, engine.attempts_at_a_test(goal))
    if results[-1].exit_code != 0:
        given = await engine.snapshot(await engine.merge(MergeDigests(await _data_files(test))))
        said = results[-1].stdout
        said += await advice_on_data(test.sources.path, said, frozenset(given.files))
        results[-1] = replace(results[-1], stdout=said)
    report, coverage = await engine.concurrently(
        engine.subset(DigestSubset(results[-1].output_digest, PathGlobs([name])))
        for name in (_report_name(test), COVERAGE_FILE)
    )
    return TestResult.from_fallible_process_result(
        engine.as_attempts(results),
        test.address,
        goal.output,
        xml_results=await engine.snapshot(report),
        coverage_data=MochiCoverageData(coverage, library) if goal.use_coverage else None,
    )


async def _interactively(request: TestStepRequest) -> InteractiveProcess:
    prepared = await prepare(request)
    process = await step_process(replace(prepared.step, timeout_seconds=None, on_client=True))
    return InteractiveProcess.from_process(
        process, forward_signals_to_process=False, restartable=True
    )


@engine.rule(desc="Prepare to run Mochi tests in the foreground")
async def debug_tests(batch: MochiTestRequest.Batch) -> TestDebugRequest:  # type: ignore[type-arg]
    request = TestStepRequest(batch.single_element, batch.partition_metadata)
    return TestDebugRequest(await _interactively(request))


@engine.rule(desc="Prepare to run Mochi tests under a debugger")
async def attach_debugger(
    batch: MochiTestRequest.Batch,  # type: ignore[type-arg]
) -> TestDebugAdapterRequest:
    request = TestStepRequest(batch.single_element, batch.partition_metadata, with_debugger=True)
    return TestDebugAdapterRequest(await _interactively(request))


def rules() -> list[Any]:
    return engine.collect(globals())
