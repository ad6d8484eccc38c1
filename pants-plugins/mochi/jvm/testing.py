"""Builds Mochi tests for the JVM, and has JaCoCo measure their coverage."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from pants.core.subsystems.debug_adapter import DebugAdapterSubsystem
from pants.engine.fs import Digest
from pants.jvm.subsystems import JvmSubsystem

from mochi import engine
from mochi.back_end import COVERAGE_FILE, BackEnds, Files, LinesRequest, StepPart, SuiteRequest
from mochi.compile.check import check_library
from mochi.compile.request import library_requests
from mochi.inference.program import ProgramRequest, find_program, target_at
from mochi.jvm.classpath import ClasspathRequest, find_classpath
from mochi.jvm.javac import JvmProgramRequest, compile_library, compile_program
from mochi.jvm.options import wait_for_debugger
from mochi.jvm.runtime import runtime_with
from mochi.maven.fetch import FetchRequest, fetch_jars
from mochi.maven.lockfile import Pin
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.target_types import JvmOptionsField
from mochi.toolchains.tool import JAVA

logger = logging.getLogger(__name__)

JACOCO_AGENT = Pin(
    ("org.jacoco", "org.jacoco.agent", "0.8.14", "runtime"),
    "3fb76eea65f81bd9415202bab34b6571728841dff1ab8e6bbe81adc2e299face",
    306809,
    "__jacoco-agent.jar",
)
JACOCO_TOOL = Pin(
    ("org.jacoco", "org.jacoco.cli", "0.8.14", "nodeps"),
    "811c7f8c6b358c5d68a8973cfa867f6892be7a671b697a4b13c4b447e6daf75c",
    607951,
    "__jacoco-tool.jar",
)


class JvmSuiteRequest(SuiteRequest):
    pass


class JvmLinesRequest(LinesRequest):
    pass


async def _jacoco_for(jars: Sequence[str]) -> tuple[dict[str, Any], Digest]:
    """What a step needs to measure these jars: its settings, and its input."""
    fetched = await fetch_jars(FetchRequest((JACOCO_AGENT, JACOCO_TOOL)))
    tools = {"agent": JACOCO_AGENT.file_name, "tool": JACOCO_TOOL.file_name}
    return {**tools, "jars": jars, "output": COVERAGE_FILE}, fetched.digest


@engine.rule(desc="Build Mochi tests for the JVM")
async def build_tests(request: JvmSuiteRequest, debugger: DebugAdapterSubsystem) -> StepPart:
    address = request.address
    program = await compile_program(JvmProgramRequest(address, tests=True))
    if not program.test_class:
        return StepPart()
    runtime = await runtime_with(program.parsers)
    classpath = await find_classpath(ClasspathRequest((address,), program.resolve))
    jars = [jar for _, jar in program.jars]
    inputs = [program.digest, runtime.digest, classpath.digest]
    coverage = None
    if request.with_coverage:
        coverage, jacoco = await _jacoco_for(jars)
        inputs.append(jacoco)
    options = [wait_for_debugger(debugger)] if request.with_debugger else []
    options += (await target_at(address)).get(JvmOptionsField).value or ()
    suite = {
        "test_class": program.test_class,
        "classpath": [*jars, *runtime.jars, *classpath.paths],
        "options": options,
        "coverage": coverage,
    }
    return StepPart(suite, tuple(inputs), (JAVA,))


@engine.rule(desc="Count the lines of a Mochi library on the JVM")
async def count_unrun_lines(
    request: JvmLinesRequest, back_ends: BackEnds, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> Files:
    program = await find_program(ProgramRequest(request.library))
    compiled = await compile_library(library_requests(program, mochi, jvm)[-1])
    if not compiled.jar:
        for name, other in back_ends.by_name.items():
            checked = await check_library(library_requests(program, mochi, jvm, name)[-1])
            if checked.interface and not other.lines:
                only = f"which compiles for {other.title} only"
                logger.warning(f"Coverage leaves out {request.library}, {only}.")
                return Files()
        # This raises, with the errors of whichever library has them.
        await compile_program(JvmProgramRequest(request.library))
    settings, jacoco = await _jacoco_for([compiled.jar])
    step = Step(
        "count_lines",
        settings,
        f"Count the lines of {program.entry.name}",
        inputs=[compiled.digest, jacoco],
        output_files=[COVERAGE_FILE],
        tools=[JAVA],
    )
    return Files((await run_step(step)).digest)


def rules() -> list[Any]:
    return engine.collect(globals())
