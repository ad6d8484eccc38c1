"""Measures Mochi beside its peers, and prints a Markdown table for each suite."""

from __future__ import annotations

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import (
    builds,
    editing,
    extensions,
    modules,
    on_php,
    programs,
    remote,
    transpiling,
    whole_jobs,
)
from tests.benchmarks.chart import draw
from tests.benchmarks.formats import formats
from tests.benchmarks.measure import Bench, Row

SUITES = {
    "jvm": programs.on_the_jvm,
    "rust": programs.on_rust,
    "c": programs.on_c,
    "c-tasks": programs.c_tasks,
    "jobs": whole_jobs.against_twins,
    "large-jobs": whole_jobs.at_scale,
    "python": extensions.in_python,
    "php": on_php.kernels,
    "php-start-up": on_php.start_up,
    "library": modules.against_platforms,
    "streaming": modules.streaming,
    "start-up": programs.start_up,
    "formats": formats,
    "transpiler": transpiling.transpiler,
    "editor": editing.language_server,
    "builds": builds.against_java,
    "large-builds": builds.at_scale,
    "large-checks": builds.checking_at_scale,
    "crate-builds": builds.against_cargo,
    "rust-by-module": programs.by_module,
    "c-builds": builds.c_against_a_crate,
    "remote-builds": remote.against_local,
}


def main() -> None:
    parser = argparse.ArgumentParser("tests/benchmarks/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--kernel", action="append", choices=programs.KERNELS, help="only this one")
    parser.add_argument("--rounds", type=int, default=5, help="the best of this many is taken")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the ratios")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")

    results: dict[str, list[Row]] = {}
    for name in arguments.suites or SUITES:
        print(f"\n### {name}\n\n| Measure | Mochi | Peer | Ratio | Target |\n|---|--:|--:|--:|---|")
        with TemporaryDirectory() as scratch:
            bench = Bench(Path(scratch), arguments.rounds, arguments.kernel or programs.KERNELS)
            for row in SUITES[name](bench):
                print(row, flush=True)
                results.setdefault(name, []).append(row)
    if arguments.chart:
        arguments.chart.write_text(draw(results), encoding="utf-8")


if __name__ == "__main__":
    main()
