"""A split program must print what its single file does, and an edit must leave nothing stale."""

from __future__ import annotations

import re
import subprocess
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.batch import Program, run_programs
from tests.fuzz.campaigns import Fault, first_difference, smaller_packs
from tests.fuzz.split.dealing import SplitProgram
from tests.fuzz.split.steps import Files, StepBuild
from transpiler.driver.cache import Cache
from transpiler.driver.files import write_tree
from transpiler.jvm.toolchain.jdk import find_jdk
from transpiler.rust.cargo.compile import rustc_command
from transpiler.rust.cargo.runtime_crate import RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust, run_tool
from transpiler.rust.formats import cached_runtime

# One program imports this many, so that they share the start of rustc and the JVM.
_PACK = 20
ENTRY = "all.mochi"


def compare_split(seeds: Sequence[int]) -> Iterator[Fault]:
    for start in range(0, len(seeds), _PACK):
        yield from _compare_pack(list(seeds[start : start + _PACK]))


def repository(programs: Sequence[SplitProgram]) -> dict[str, str]:
    files = {path: text for each in programs for path, text in each.files().items()}
    return files | {ENTRY: "".join(f'import "./{e.entry}" as p{e.seed}\n' for e in programs)}


def single_output(programs: Sequence[SplitProgram]) -> str:
    """What the programs print as one file each, compiled whole for the JVM."""
    files = {f"p{each.seed}.mochi": each.single_file() for each in programs}
    files[ENTRY] = "".join(f'import "./p{each.seed}"\n' for each in programs)
    with TemporaryDirectory() as directory:
        write_tree(directory, files)
        program = Program(Path(directory, ENTRY))
        outcome = run_programs([program], "jvm")[program]
    assert outcome.status == 0, f"as single files: {outcome}"
    return outcome.stdout


def _compare_pack(seeds: list[int]) -> Iterator[Fault]:
    programs = [SplitProgram(seed) for seed in seeds]
    try:
        outputs = _outputs_after_an_edit(programs)
    except Exception:  # noqa: BLE001
        outputs, failure = {}, traceback.format_exc(limit=-6)
    if not outputs:
        if len(seeds) == 1:
            yield _fault(programs[0], failure)
        for part in smaller_packs(seeds, failure):
            yield from _compare_pack(part)
        return
    parts = [re.split(r"(?m)^== \d+\n", output)[:-1] for output in outputs.values()]
    for program, *printed in zip(programs, *parts, strict=True):
        if len(set(printed)) > 1:
            yield _fault(program, first_difference(dict(zip(outputs, printed, strict=True))))


def _fault(program: SplitProgram, report: str) -> Fault:
    return Fault(program.seed, {**program.files(), "single.mochi": program.single_file()}, report)


def _outputs_after_an_edit(programs: list[SplitProgram]) -> dict[str, str]:
    def sources() -> Files:
        return {path: text.encode() for path, text in repository(programs).items()}

    build = StepBuild()
    build.jar(sources(), ENTRY)
    for each in programs:
        each.edit()
    edited = sources()
    jar = build.jar(edited, ENTRY)
    assert jar == StepBuild().jar(edited, ENTRY), "the incremental jar differs from a clean one"
    # A crate is made by one step, from the whole program, so nothing in it can be stale.
    crate = build.crate(edited, ENTRY)
    return {"single file": single_output(programs), "jvm": _run_jar(jar), "rust": _run_crate(crate)}


def _run_jar(jar: bytes) -> str:
    with TemporaryDirectory() as directory:
        write_tree(directory, {"app.jar": jar})
        options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        return _output([find_jdk().tool("java"), *options, "-jar", f"{directory}/app.jar"])


def _run_crate(crate: Files) -> str:
    rust = Rust()
    runtime = cached_runtime(rust, RuntimeCrate(RuntimeCrate(()).program_features), Cache())
    with TemporaryDirectory() as directory:
        write_tree(directory, crate)
        command = [*rustc_command(rust, runtime, f"{directory}/app"), "-Dwarnings"]
        done = run_tool([*command, "-Cstrip=debuginfo"], directory, rust.environment())
        assert done.returncode == 0, done.stderr
        return _output([f"{directory}/app"])


def _output(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout
