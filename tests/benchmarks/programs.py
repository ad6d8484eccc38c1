"""Generated programs, against their twins in Java and Rust."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from tests.benchmarks.measure import Bench, Command, Cost, Row
from transpiler.driver.cache import Cache
from transpiler.rust.cargo.compile import rustc_command
from transpiler.rust.cargo.increments import AS_A_WHOLE, BY_MODULE
from transpiler.rust.cargo.runtime_crate import RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust
from transpiler.rust.formats import cached_runtime

_DIRECTORY = Path(__file__).with_name("kernels")
KERNELS = sorted(path.stem for path in _DIRECTORY.glob("*.mochi"))

_Build = Callable[[Bench, Path], list[Command]]

HELLO_MOCHI = 'print("Hello, world")\n'
HELLO_C = '#include <stdio.h>\nint main(void) { puts("Hello, world"); }\n'
HELLO_JAVA = """class Main {
  public static void main(String[] args) {
    System.out.println("Hello, world");
  }
}
"""


def kernel_source(name: str) -> Path:
    return _DIRECTORY / f"{name}.mochi"


def on_the_jvm(bench: Bench) -> Iterator[Row]:
    return _kernels(bench, jars, worst=1.4, mean=0.85)


def on_rust(bench: Bench) -> Iterator[Row]:
    return _kernels(bench, executables, worst=1.5, mean=0.9)


def by_module(bench: Bench) -> Iterator[Row]:
    """The kernels compiled as a large crate is, against the same compiled as a whole."""
    rust = Rust()
    runtime = cached_runtime(rust, RuntimeCrate(()), Cache())
    rows = []
    for name in bench.kernels:
        crate = bench.build("rust-source", _DIRECTORY / f"{name}.mochi", name)
        profiles = {crate / "by-module": BY_MODULE, crate / "whole": AS_A_WHOLE}
        for program, options in profiles.items():
            command = [*rustc_command(rust, runtime, str(program)), *options]
            subprocess.run(command, cwd=crate, check=True)
        ours, whole = bench.compare(*([program] for program in profiles))
        rows.append(Row(name, ours.cpu_seconds, whole.cpu_seconds, "s"))
        yield rows[-1]
    yield mean_of("**time, geometric mean**", rows, 1.05)


def on_c(bench: Bench) -> Iterator[Row]:
    """The kernels' peers are the Rust twins."""
    yield from _kernels(bench, partial(executables, target="c"), worst=2.0, mean=1.1)
    source, twin = bench.scratch / "hello.mochi", bench.scratch / "hello-twin"
    source.write_text(HELLO_MOCHI)
    source.with_suffix(".c").write_text(HELLO_C)
    bench.run(["cc", "-O2", "-o", twin, source.with_suffix(".c")])
    program = bench.build("c", source, "hello-c")
    ours, peer = bench.compare([program], [twin], repeats=200)
    yield Row("hello world", ours.seconds * 1000, peer.seconds * 1000, "ms", 1.2)
    yield Row("its size, against the limit", Path(program).stat().st_size / 1000, 100, "KB", 1.0)


def c_tasks(bench: Bench) -> Iterator[Row]:
    """On every core, against the same executable on one thread, by the clock."""
    for source in sorted(_DIRECTORY.with_name("tasks").glob("*.mochi")):
        program = bench.build("c", source, source.stem)
        ours, alone = bench.compare([program], ["env", "MOCHI_SCHED=det", program])
        if ours.output != alone.output:
            raise SystemExit(f"{source.stem} prints something else on one thread")
        yield Row(source.stem, ours.seconds, alone.seconds, "s")
        yield Row(f"{source.stem}, processor time", ours.cpu_seconds, alone.cpu_seconds, "s")


def start_up(bench: Bench) -> Iterator[Row]:
    source = bench.scratch / "hello.mochi"
    source.write_text(HELLO_MOCHI)
    source.with_suffix(".java").write_text(HELLO_JAVA)
    commands = jars(bench, source)
    ours, peer = bench.compare(*commands, repeats=8)
    yield Row("hello world", ours.seconds * 1000, peer.seconds * 1000, "ms", 1.3)
    yield Row(
        "its jar, against the limit", Path(commands[0][-1]).stat().st_size / 1000, 200, "KB", 1.0
    )


def compared(bench: Bench, build: _Build, source: Path) -> list[Cost]:
    ours, twin = bench.compare(*build(bench, source))
    if ours.output != twin.output:
        raise SystemExit(f"{source.stem} printed {ours.output!r}, and its twin {twin.output!r}")
    return [ours, twin]


def _kernels(bench: Bench, build: _Build, worst: float, mean: float) -> Iterator[Row]:
    times, peaks = [], []
    for name in bench.kernels:
        ours, twin = compared(bench, build, kernel_source(name))
        times.append(Row(name, ours.cpu_seconds, twin.cpu_seconds, "s", worst))
        peaks.append(Row(f"{name}, memory", ours.megabytes, twin.megabytes, "MB"))
        yield times[-1]
    yield mean_of("**time, geometric mean**", times, mean)
    yield from peaks
    yield mean_of("**peak memory, geometric mean**", peaks, 1.5)


def mean_of(measure: str, rows: list[Row], target: float) -> Row:
    ours, peer = geometric_mean(r.ours for r in rows), geometric_mean(r.peer for r in rows)
    return Row(measure, ours, peer, rows[0].unit, target)


def jars(bench: Bench, source: Path) -> list[Command]:
    ours = bench.build("jvm-uberjar", source, f"{source.stem}.jar")
    classes, twin = bench.scratch / source.stem, bench.scratch / f"{source.stem}-twin.jar"
    bench.run(["javac", "-d", classes, source.with_suffix(".java")])
    bench.run(["jar", "--create", "--file", twin, "--main-class", "Main", "-C", classes, "."])
    return [["java", "-jar", ours], ["java", "-jar", twin]]


def executables(bench: Bench, source: Path, target: str = "rust") -> list[Command]:
    twin = bench.scratch / f"{source.stem}-twin"
    flags = ["--edition=2021", "-Copt-level=3", "-Ccodegen-units=1"]
    bench.run(["rustc", *flags, "-o", twin, source.with_suffix(".rs")])
    return [[bench.build(target, source, f"{source.stem}-{target}")], [twin]]
