"""Whole jobs on large files, against twins that use their ecosystem's usual libraries."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.benchmarks.job_inputs import write_inputs
from tests.benchmarks.measure import CHECKOUT, Bench, Command, Row
from tests.benchmarks.programs import mean_of

_DIRECTORY = Path(__file__).with_name("jobs")
JOBS = sorted(path.stem for path in _DIRECTORY.glob("*.mochi"))
MEGABYTES = 50
# The one job that reads no file.
_WITHOUT_INPUT = "digits"

_Build = Callable[[Bench, str], Command]


def _jar(bench: Bench, job: str) -> Command:
    return ["java", "-jar", bench.build("jvm-uberjar", _DIRECTORY / f"{job}.mochi", f"{job}.jar")]


def _executable(bench: Bench, job: str) -> Command:
    return [bench.build("rust", _DIRECTORY / f"{job}.mochi", f"{job}-rust")]


def _java_twin(bench: Bench, job: str) -> Command:
    provide = [CHECKOUT / "3rdparty/provide", "benchmark-jars"]
    jars = Path(subprocess.check_output(provide, text=True).strip()).rglob("*.jar")
    class_path = os.pathsep.join(map(str, [bench.scratch / job, *jars]))
    bench.run(["javac", "-cp", class_path, "-d", bench.scratch / job, _DIRECTORY / f"{job}.java"])
    return ["java", "-cp", class_path, "Main"]


def _rust_twin(bench: Bench, job: str) -> Command:
    target = Path(os.environ.get("CARGO_TARGET_DIR", bench.scratch / "target"))
    options: Command = ["--manifest-path", _DIRECTORY / "Cargo.toml", "--target-dir", target]
    bench.run(["cargo", "build", "--quiet", "--release", "--locked", "--bin", job, *options])
    return [target / "release" / job]


_PLATFORMS: dict[str, tuple[_Build, _Build]] = {
    "JVM": (_jar, _java_twin),
    "Rust": (_executable, _rust_twin),
}


def against_twins(bench: Bench) -> Iterator[Row]:
    inputs = write_inputs(bench.scratch / "inputs", MEGABYTES)
    for title, builds in _PLATFORMS.items():
        times, peaks = [], []
        for job in JOBS:
            ours, twin = bench.compare(*([*build(bench, job), inputs] for build in builds))
            if ours.output != twin.output:
                raise SystemExit(f"{job} and its twin print different things on {title}")
            times.append(Row(f"{job}, {title}", ours.cpu_seconds, twin.cpu_seconds, "s", 1.5))
            peaks.append(Row(f"{job}, {title}, memory", ours.megabytes, twin.megabytes, "MB"))
            yield from (times[-1], peaks[-1])
        yield mean_of(f"**{title}, time, geometric mean**", times, 1.0)
        yield mean_of(f"**{title}, peak memory, geometric mean**", peaks, 1.3)


def at_scale(bench: Bench) -> Iterator[Row]:
    """On the usual inputs, against a tenth of them."""
    sizes = [write_inputs(bench.scratch / str(each), each) for each in (MEGABYTES, MEGABYTES // 10)]
    for title, (build, _) in _PLATFORMS.items():
        for job in (each for each in JOBS if each != _WITHOUT_INPUT):
            command = build(bench, job)
            large, small = bench.compare(*([*command, inputs] for inputs in sizes))
            yield Row(f"{job}, {title}", large.cpu_seconds, small.cpu_seconds, "s", 11)
