"""A Python extension: a call against hand-written PyO3, and the kernels against executables."""

from __future__ import annotations

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.measure import Bench, Row
from tests.benchmarks.programs import kernel_source, mean_of

_TWIN = Path(__file__).with_name("python") / "Cargo.toml"
# A function that may recurse is given a stack of its own.
_LIBRARY = """
export fun plus(a: int, b: int): int { return a + b }
export fun deep(a: int, b: int): int { return if a > 9 { 1 + deep(a - 1, b) } else { a + b } }
"""
_CALLS = """
import time, timeit, twin
from calls import calls
every = calls.plus, calls.deep, twin.plus
timers = [timeit.Timer("f(3, 4)", "f = g", time.process_time, {"g": g}) for g in every]
print(*map(min, zip(*([each.timeit(10**6) * 1000 for each in timers] for _ in range(20)))))
"""


def in_python(bench: Bench) -> Iterator[Row]:
    source = bench.scratch / "calls.mochi"
    source.write_text(_LIBRARY)
    _install(bench, source)
    cargo = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir=target"]
    settings = ["PYO3_NO_PYTHON=1", "PYO3_BUILD_EXTENSION_MODULE=1"]
    bench.run(["env", *settings, *cargo, f"--manifest-path={_TWIN}"])
    (bench.scratch / "target/release/libtwin.so").rename(bench.scratch / "twin.abi3.so")
    ours, deep, twin = map(float, bench.run([sys.executable, "-c", _CALLS]).output.split())
    yield Row("a call with two ints", ours, twin, "ns", 1.5)
    yield Row("the same, of a function that may recurse", deep, twin, "ns")

    rows = []
    for name in bench.kernels:
        _install(bench, kernel_source(name))
        # Importing it runs the kernel. Python's own start is no part of that.
        timed = (
            f"import time; t = time.process_time(); import {name}; print(time.process_time() - t)"
        )
        executable = bench.build("rust", kernel_source(name), f"{name}-rust")
        pairs = [
            (bench.run([sys.executable, "-c", timed]).output, bench.run([executable]))
            for _ in range(bench.rounds)
        ]
        if not pairs[0][0].startswith(pairs[0][1].output):
            raise SystemExit(f"{name} printed {pairs[0][0]!r} in Python")
        seconds = min(float(printed.split()[-1]) for printed, _ in pairs)
        rows.append(Row(name, seconds, min(cost.cpu_seconds for _, cost in pairs), "s"))
        yield rows[-1]
    yield mean_of("**time, geometric mean**", rows, 1.05)


def _install(bench: Bench, source: Path) -> None:
    [wheel] = bench.build("python-wheel", source, f"{source.stem}-wheel").glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(bench.scratch)
