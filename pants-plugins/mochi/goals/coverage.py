"""Reports the line coverage of Mochi sources."""

from __future__ import annotations

import json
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
from pants.option.option_types import EnumListOption, FloatOption, StrOption
from pants.option.subsystem import Subsystem

from mochi import engine
from mochi.back_end import COVERAGE_FILE, BackEnds, count_lines
from mochi.inference.blocks import TestBlocks
from mochi.steps import Step, run_step
from mochi.target_types import MochiFileField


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


async def _with_unrun_libraries(
    tests: MochiCoverageDataCollection, back_ends: BackEnds
) -> list[Digest]:
    digests = {each.digest for each in tests}
    measured = await engine.concurrently(engine.contents(each) for each in digests)
    seen = {path for files in measured for file in files for path in json.loads(file.content)}
    libraries = await engine.targets(Addresses(each.library for each in tests if each.library))
    unrun = await engine.concurrently(
        count_lines(lines(each.address))
        for each in libraries
        if each[MochiFileField].path not in seen and (lines := back_ends.of(each).lines)
    )
    digests.update(each.digest for each in unrun)
    return sorted(digests - {EMPTY_DIGEST}, key=lambda each: each.fingerprint)


@engine.rule(desc="Report the coverage of Mochi code")
async def report_coverage(
    tests: MochiCoverageDataCollection,
    options: CoverageSubsystem,
    blocks: TestBlocks,
    dist: DistDir,
    back_ends: BackEnds,
) -> CoverageReports:
    digests = await _with_unrun_libraries(tests, back_ends)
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
