"""The standard modules, against each platform's own."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.measure import Bench, Command, Row
from tests.benchmarks.programs import compared, executables, jars

_DIRECTORY = Path(__file__).with_name("library")
_MANIFEST = _DIRECTORY / "Cargo.toml"
_NATIVE = ("bits", "math")


def against_platforms(bench: Bench) -> Iterator[Row]:
    for title, twins, build in (("JVM", "*.java", jars), ("Rust", "*.rs", _executables)):
        for twin in sorted(_DIRECTORY.glob(twins)):
            ours, peer = compared(bench, build, twin.with_suffix(".mochi"))
            target = 1.05 if twin.stem in _NATIVE else 1.3
            yield Row(f"{twin.stem}, {title}", ours.cpu_seconds, peer.cpu_seconds, "s", target)


def _executables(bench: Bench, source: Path) -> list[Command]:
    with_crates = [each["name"] for each in tomllib.loads(_MANIFEST.read_text())["bin"]]
    if source.stem not in with_crates:
        return executables(bench, source)
    target = Path(os.environ.get("CARGO_TARGET_DIR", bench.scratch / "target"))
    options: Command = ["--manifest-path", _MANIFEST, "--target-dir", target]
    bench.run(["cargo", "build", "--quiet", "--release", "--locked", *options])
    return [
        [bench.build("rust", source, f"{source.stem}-rust")],
        [target / "release" / source.stem],
    ]


def streaming(bench: Bench) -> Iterator[Row]:
    """A log of 1 GB, against one of 100 MB."""
    line = '10.0.0.1 - - [17/May/2024] "GET /shop/{:07}?q=tea HTTP/1.1" 200 512 "-" "curl/8.5"\n'
    lines = "".join(map(line.format, range(10**6 // len(line)))).encode()
    logs = [bench.scratch / "large.log", bench.scratch / "small.log"]
    for log, megabytes in zip(logs, (1000, 100), strict=True):
        with log.open("wb") as file:
            file.writelines([lines] * megabytes)
    source = _DIRECTORY / "lines.mochi"
    commands: dict[str, Command] = {
        "JVM": ["java", "-jar", bench.build("jvm-uberjar", source, "lines.jar")],
        "Rust": [bench.build("rust", source, "lines")],
    }
    for title, command in commands.items():
        large, small = bench.compare(*([*command, log] for log in logs))
        yield Row(f"time, {title}", large.cpu_seconds, small.cpu_seconds, "s", 10)
        yield Row(f"peak memory, {title}", large.megabytes, small.megabytes, "MB", 1.1)
