"""Line coverage of Mochi sources, measured by JaCoCo on the JVM."""

from __future__ import annotations

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any

from pants.core.goals.test import (
    ConsoleCoverageReport,
    CoverageData,
    CoverageDataCollection,
    CoverageReport,
    CoverageReports,
    FilesystemCoverageReport,
)
from pants.core.util_rules.distdir import DistDir
from pants.engine.addresses import Address, Addresses
from pants.engine.fs import EMPTY_DIGEST, AddPrefix, Digest, DigestSubset, PathGlobs
from pants.engine.unions import UnionRule
from pants.jvm.subsystems import JvmSubsystem
from pants.option.option_types import EnumListOption, FloatOption, StrOption
from pants.option.subsystem import Subsystem

from mochi import engine
from mochi.compile.check import check_library
from mochi.compile.javac import JvmProgramRequest, compile_library, compile_program
from mochi.compile.request import library_requests
from mochi.inference.blocks import TestBlocks
from mochi.inference.program import ProgramRequest, find_program
from mochi.maven.fetch import FetchRequest, fetch_jars
from mochi.maven.lockfile import Pin
from mochi.steps import Step, run_step
from mochi.subsystem import MochiSubsystem
from mochi.target_types import MochiFileField
from mochi.toolchains.rules import Tool

logger = logging.getLogger(__name__)

COVERAGE_FILE = "__coverage.json"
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


class ReportType(Enum):
    CONSOLE = "console"
    XML = "xml"
    LCOV = "lcov"


_REPORT_FILES = {ReportType.XML: "coverage.xml", ReportType.LCOV: "coverage.lcov"}


class CoverageSubsystem(Subsystem):
    options_scope = "mochi-coverage"
    help = "Line coverage of Mochi code, which `test --use-coverage` measures on the JVM."

    report = EnumListOption(
        default=[ReportType.CONSOLE, ReportType.XML],
        help="The reports to make. `xml` is Cobertura's format.",
    )
    output_dir = StrOption(
        default="{distdir}/coverage/mochi",
        advanced=True,
        help="Where reports go, relative to the repository's root.",
    )
    fail_under = FloatOption(
        default=None, help="Fail if less than this percentage of all lines is covered."
    )


@dataclass(frozen=True)
class MochiCoverageData(CoverageData):
    # Empty if the tests did not run on the JVM, or did not finish.
    digest: Digest
    # A file that counts, even if no test runs any of it.
    library: Address | None


class MochiCoverageDataCollection(CoverageDataCollection[MochiCoverageData]):
    element_type = MochiCoverageData


@dataclass(frozen=True)
class UnrunLines:
    digest: Digest


async def jacoco_for(jars: Sequence[str]) -> tuple[dict[str, Any], Digest]:
    """What a step needs to measure these jars: its settings, and its input."""
    fetched = await fetch_jars(FetchRequest((JACOCO_AGENT, JACOCO_TOOL)))
    tools = {"agent": JACOCO_AGENT.file_name, "tool": JACOCO_TOOL.file_name}
    return {**tools, "jars": jars, "output": COVERAGE_FILE}, fetched.digest


@dataclass(frozen=True)
class UnrunLinesRequest:
    library: Address


@engine.rule(desc="Count the lines of a Mochi library")
async def count_lines(
    request: UnrunLinesRequest, mochi: MochiSubsystem, jvm: JvmSubsystem
) -> UnrunLines:
    program = await find_program(ProgramRequest(request.library))
    compiled = await compile_library(library_requests(program, mochi, jvm)[-1])
    if not compiled.jar:
        on_rust = await engine.concurrently(
            check_library(each) for each in library_requests(program, mochi, jvm, "rust")
        )
        if not on_rust[-1].interface:
            # This raises, with the errors of whichever library has them.
            await compile_program(JvmProgramRequest(request.library))
        logger.warning(f"Coverage leaves out {request.library}, which compiles for Rust only.")
        return UnrunLines(EMPTY_DIGEST)
    settings, jacoco = await jacoco_for([compiled.jar])
    step = Step(
        "count_lines",
        settings,
        f"Count the lines of {program.entry.name}",
        inputs=[compiled.digest, jacoco],
        output_files=[COVERAGE_FILE],
        tools=[Tool.JDK],
    )
    return UnrunLines((await run_step(step)).digest)


async def _with_unrun_libraries(tests: MochiCoverageDataCollection) -> list[Digest]:
    digests = {each.digest for each in tests}
    measured = await engine.concurrently(engine.contents(each) for each in digests)
    seen = {path for files in measured for file in files for path in json.loads(file.content)}
    libraries = await engine.targets(Addresses(each.library for each in tests if each.library))
    unrun = await engine.concurrently(
        count_lines(UnrunLinesRequest(each.address))
        for each in libraries
        if each[MochiFileField].path not in seen
    )
    digests.update(each.digest for each in unrun)
    return sorted(digests - {EMPTY_DIGEST}, key=lambda each: each.fingerprint)


@engine.rule(desc="Report the coverage of Mochi code")
async def report_coverage(
    tests: MochiCoverageDataCollection,
    options: CoverageSubsystem,
    blocks: TestBlocks,
    dist: DistDir,
) -> CoverageReports:
    digests = await _with_unrun_libraries(tests)
    if not digests:
        nothing = "No Mochi code was measured: coverage needs tests that run on the JVM."
        return CoverageReports((ConsoleCoverageReport(bool(options.fail_under), nothing),))
    files = {kind.value: _REPORT_FILES[kind] for kind in options.report if kind in _REPORT_FILES}
    merged = await run_step(
        Step(
            "coverage",
            {
                "inputs": [f"{each.fingerprint}/{COVERAGE_FILE}" for each in digests],
                "reports": files,
                "test_lines": {
                    path: [(each.first_line, each.last_line) for each in found or ()]
                    for path, found in blocks.by_path.items()
                },
            },
            "Merge the coverage of Mochi tests",
            inputs=await engine.concurrently(
                engine.add_prefix(AddPrefix(each, each.fingerprint)) for each in digests
            ),
            output_files=list(files.values()),
        )
    )
    summary = json.loads(merged.stdout)
    too_low = summary["percent"] < (options.fail_under or 0)
    reports: list[CoverageReport] = []
    if ReportType.CONSOLE in options.report or (too_low and not files):
        reports.append(ConsoleCoverageReport(too_low, summary["table"]))
    directory = PurePath(options.output_dir.format(distdir=dist.relpath))
    for kind, name in files.items():
        digest = await engine.subset(DigestSubset(merged.digest, PathGlobs([name])))
        snapshot = await engine.snapshot(digest)
        reports.append(
            FilesystemCoverageReport(too_low, snapshot, directory, directory / name, kind)
        )
    return CoverageReports(tuple(reports))


def rules() -> list[Any]:
    return [
        *engine.collect(globals()),
        UnionRule(CoverageDataCollection, MochiCoverageDataCollection),
    ]
