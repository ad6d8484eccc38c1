"""Runs programs through Rust, many to one executable."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from tempfile import TemporaryDirectory

from tests.batch.model import Outcome, Program, Stage
from tests.batch.worker import Worker
from transpiler.driver.files import write_tree
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.request import BuildRequest
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import Options
from transpiler.rust.cargo.compile import rustc_command
from transpiler.rust.cargo.runtime_crate import RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust, run_tool
from transpiler.rust.emit import RustOptions, RustOutput, generate, generate_batch
from transpiler.rust.formats import cached_runtime
from transpiler.rust.target import RUST

# Past this, optimising the program costs less than waiting for it.
_UNOPTIMISED_CPU_LIMIT = 3
_ADDRESS_SPACE = f"ulimit -v {12 << 20};"
_USUAL_WITH_RESIZING = ("resizing", "bigint", "json", "stacks")
_CULPRIT = re.compile(r"--> src/p(\d+)[/.]")


class RustWorker(Worker[RustOutput]):
    batch_size = 60

    @cached_property
    def _rust(self) -> Rust:
        return Rust()

    @cached_property
    def _runtime(self) -> str:
        everything = RuntimeCrate(RuntimeCrate(()).program_features)
        return cached_runtime(self._rust, everything, self.cache)

    @cached_property
    def _resizing_runtime(self) -> str:
        """Its lists are laid out differently, so only the programs that ask for it get it."""
        return cached_runtime(self._rust, RuntimeCrate(_USUAL_WITH_RESIZING), self.cache)

    @cached_property
    def _whole_resizing_runtime(self) -> str:
        crate = RuntimeCrate(["resizing", *RuntimeCrate(()).program_features])
        return cached_runtime(self._rust, crate, self.cache)

    def _runtime_for(self, code: RustOutput) -> str:
        if "resizing" not in code.features:
            return self._runtime
        is_usual = set(code.features) <= set(_USUAL_WITH_RESIZING)
        return self._resizing_runtime if is_usual else self._whole_resizing_runtime

    def generate(self, request: BuildRequest, tests: bool) -> RustOutput | None:
        options = Options(RUST, request.strict_int, tests, request.optimise)
        libraries = compile_project(request.project, options)
        if tests and not libraries[-1].tests:
            return None
        rust = RustOptions(form="test" if tests else "main", batched=True)
        return on_deep_stack(lambda: generate(libraries, rust))

    def identity(self, code: RustOutput) -> object:
        return self._runtime_for(code), code.files

    def build_and_run(self, batch: dict[Program, RustOutput]) -> Iterator[tuple[Program, Outcome]]:
        slow = {}
        for program, outcome in self._attempt(batch, self.settings.release):
            if outcome.stage is Stage.TIMED_OUT and not self.settings.release:
                slow[program] = batch[program]
            else:
                yield program, outcome
        yield from self._attempt(slow, release=True)

    def _attempt(
        self, batch: dict[Program, RustOutput], release: bool
    ) -> Iterator[tuple[Program, Outcome]]:
        if not batch:
            return
        programs = list(batch)
        runtime = self._runtime_for(batch[programs[0]])
        if others := {p: code for p, code in batch.items() if self._runtime_for(code) != runtime}:
            yield from self._attempt(others, release)
            yield from self._attempt({p: batch[p] for p in programs if p not in others}, release)
            return
        crate = generate_batch({str(index): code for index, code in enumerate(batch.values())})
        with TemporaryDirectory() as directory:
            write_tree(f"{directory}/src", crate.files)
            executable = f"{directory}/programs"
            command = rustc_command(self._rust, runtime, executable)
            command += ["-Dwarnings", "-Cstrip=debuginfo", f"-Copt-level={3 if release else 0}"]
            done = run_tool(command, directory, self._rust.environment())
            if done.returncode == 0:
                limit = None if release else _UNOPTIMISED_CPU_LIMIT
                for index, program in enumerate(programs):
                    chosen = {"MOCHI_PROGRAM": str(index)}
                    yield program, self.run(program, [executable], chosen, _ADDRESS_SPACE, limit)
                return
        complaints = _complaints(done.stderr) if len(batch) > 1 else {0: done.stderr}
        for index, text in complaints.items():
            yield programs[index], Outcome(Stage.BAD_CODE, text)
        rest = [program for index, program in enumerate(programs) if index not in complaints]
        half = len(rest) // 2
        for part in [rest] if complaints else [rest[:half], rest[half:]]:
            yield from self._attempt({program: batch[program] for program in part}, release)


def _complaints(stderr: str) -> dict[int, str]:
    """rustc's errors, by the index of the program that they are in."""
    found: dict[int, str] = {}
    for error in re.split(r"(?m)^(?=error)", stderr):
        if match := _CULPRIT.search(error):
            found[int(match[1])] = found.get(int(match[1]), "") + error
    return found
