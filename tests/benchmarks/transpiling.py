"""The transpiler, through its PEX, against javac."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from pathlib import Path

from mochi.bundle.build_pex import build_pex
from tests.benchmarks.measure import CHECKOUT, Bench, Command, Row
from tests.benchmarks.programs import HELLO_JAVA, HELLO_MOCHI
from tests.fuzz.large import many_functions


def _run_after_an_edit(bench: Bench, pex: Path) -> Row:
    (bench.scratch / "Hello.java").write_text(HELLO_JAVA)
    rounds = []
    for _ in range(3 * bench.rounds):
        (bench.scratch / "edited.mochi").write_text(f"print({time.time_ns()})")
        commands: list[Command] = [[pex, "run", "edited.mochi"], ["java", "Hello.java"]]
        rounds.append([bench.run(command).seconds * 1000 for command in commands])
    ours, java = map(min, zip(*rounds, strict=True))
    return Row("`mochic run` after an edit, against `java Hello.java`", ours, java, "ms", 1.0)


def transpiler(bench: Bench) -> Iterator[Row]:
    pex, runtime = bench.scratch / "mochic.pex", bench.scratch / "runtime"
    build_pex(CHECKOUT, pex, Path(os.environ["MOCHI_PEX_WHEEL"]))

    def to_java(name: str, text: str) -> Command:
        (bench.scratch / f"{name}.mochi").write_text(text)
        command = [pex, "build", "--target", "jvm-source", "-o", name, f"{name}.mochi"]
        bench.run(command)
        return command

    (bench.scratch / "Main.java").write_text(HELLO_JAVA)
    ours, javac = bench.compare(to_java("hello", HELLO_MOCHI), ["javac", "Main.java"], repeats=3)
    yield Row("hello world, against javac", ours.seconds * 1000, javac.seconds * 1000, "ms", 0.3)

    yield _run_after_an_edit(bench, pex)

    medium = to_java("medium", many_functions(10_000))
    large = to_java("large", many_functions(100_000))
    # javac gets the runtime ready made, so that it compiles only what was generated.
    bench.run(["javac", "-d", runtime, *(bench.scratch / "hello").rglob("*.java")])
    generated = [p for p in (bench.scratch / "medium").rglob("*.java") if "runtime" not in p.parts]
    compiling = ["javac", "-cp", runtime, "-d", "classes", *generated]
    ours, javac, tenfold = bench.compare(medium, compiling, large)
    yield Row("10,000 lines, against javac on the result", ours.seconds, javac.seconds, "s", 1.0)
    yield Row("100,000 lines, against 10,000", tenfold.cpu_seconds, ours.cpu_seconds, "s", 12)
    yield Row("100,000 lines, against the limit", tenfold.megabytes, 1024, "MB", 1.0)
