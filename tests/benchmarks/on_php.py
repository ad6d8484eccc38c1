"""Phars, against twins in plain PHP."""

from __future__ import annotations

import re
from collections.abc import Iterator
from statistics import geometric_mean

from tests.benchmarks.measure import Bench, Row
from tests.benchmarks.programs import HELLO_MOCHI, kernel_source
from transpiler.php.toolchain import JIT_SETTINGS, run_command

# Every third kernel. Each is sized for compiled code, so here it and its twin do less of the same.
SHORTENED = {
    "bank": {"6000000": "1000000"},
    "collatz": {"3000000": "100000"},
    "fannkuch": {r"\(10\)": "(8)", r"(?<=[( ])(most_?[fF]lips)\(8\)(?=[),])": r"\1(9)"},
    "int_map": {r"(\.\.|< )6\b": r"\g<1>3"},
    "look_and_say": {r"(\.\.|< )50\b": r"\g<1>42"},
    "maze": {r"(\.\.|< )61\b": r"\g<1>4"},
    "particles": {"40000": "500"},
    "recursion": {r"\(41\)": "(32)", r"\[0, 0, ": "["},
    "shortest_paths": {r"(\.\.|< )25\b": r"\g<1>3"},
    "union_find": {r"(\.\.|< )80\b": r"\g<1>3"},
}
# The twins' limit, as a Phar lifts its own.
_MEMORY = "memory_limit=-1"
_MODES = {"JIT": (*JIT_SETTINGS, _MEMORY), "no JIT": ("opcache.enable_cli=0", _MEMORY)}


def kernels(bench: Bench) -> Iterator[Row]:
    scripts = {name: _build(bench, name) for name in SHORTENED if name in bench.kernels}
    for mode, settings in _MODES.items():
        rows = []
        for name, pair in scripts.items():
            ours, twin = bench.compare(*(run_command(each, settings) for each in pair))
            if ours.output != twin.output:
                raise SystemExit(f"{name} printed {ours.output!r}, and its twin {twin.output!r}")
            rows.append(Row(f"{name}, {mode}", ours.cpu_seconds, twin.cpu_seconds, "s", 3.0))
            yield rows[-1]
        means = geometric_mean(it.ours for it in rows), geometric_mean(it.peer for it in rows)
        yield Row(f"**geometric mean, {mode}**", *means, "s", 1.5)


def _build(bench: Bench, name: str) -> tuple[str, str]:
    source, twin = bench.scratch / f"{name}.mochi", bench.scratch / f"{name}.php"
    for path in (source, twin):
        text = kernel_source(name).with_suffix(path.suffix).read_text("utf-8")
        for pattern, shorter in SHORTENED[name].items():
            text, count = re.subn(pattern, shorter, text)
            assert count, f"{path.name} has no {pattern}"
        path.write_text(text, "utf-8")
    return str(bench.build("php-phar", source, f"{name}.phar")), str(twin)


def start_up(bench: Bench) -> Iterator[Row]:
    source, twin = bench.scratch / "hello.mochi", bench.scratch / "hello.php"
    source.write_text(HELLO_MOCHI)
    twin.write_text('<?php\n\necho "Hello, world\\n";\n')
    phar = bench.build("php-phar", source, "hello.phar")
    plain = run_command(str(twin), ())
    costs = bench.compare(run_command(str(phar), ()), [phar], plain, repeats=20)
    by_php, by_itself, peer = (each.cpu_seconds * 1000 for each in costs)
    yield Row("`php hello.phar`", by_php, peer, "ms", 1.3)
    yield Row("`./hello.phar`, which starts the JIT", by_itself, peer, "ms", 1.3)
