"""Runs programs through C. The runtime is compiled once, and each program by itself.

`CC` chooses the compiler.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from tempfile import TemporaryDirectory

from tests.batch.model import Outcome, Program, Stage
from tests.batch.worker import Worker
from transpiler.c.building.program import Builder, program_sources
from transpiler.c.building.recipe import DEFAULT_FLAGS
from transpiler.c.building.runtime import Runtime
from transpiler.c.building.sources import Sources
from transpiler.c.building.toolchain import Compiler
from transpiler.c.platforms import HOST, PLATFORMS
from transpiler.driver.errors import BuildError
from transpiler.driver.request import BuildRequest

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# Past this, optimising the program costs less than waiting for it.
_UNOPTIMISED_CPU_LIMIT = 3
# What the sanitizer keeps back would look like a leak to the programs that watch their memory.
_SANITIZER_OPTIONS = {"ASAN_OPTIONS": "quarantine_size_mb=4:allocator_may_return_null=1"}


class CWorker(Worker[Sources]):
    batch_size = 60
    extra_flags: tuple[str, ...] = ()

    def __init__(self, settings) -> None:
        super().__init__(settings)
        self._builder = cache(self._new_builder)

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime()

    def _new_builder(self, release: bool) -> Builder:
        flags = [*(DEFAULT_FLAGS if release else ["-O0"]), *WARNINGS, *self.extra_flags]
        return Builder(Compiler(PLATFORMS[HOST], flags), self._runtime, self.cache)

    def generate(self, request: BuildRequest, tests: bool) -> Sources | None:
        return program_sources(request, PLATFORMS[HOST], tests)

    def identity(self, code: Sources) -> object:
        return self._builder(self.settings.release).identity(code)

    def build_and_run(self, batch: dict[Program, Sources]) -> Iterator[tuple[Program, Outcome]]:
        for program, code in batch.items():
            outcome = self._attempt(program, code, self.settings.release)
            if outcome.stage is Stage.TIMED_OUT and not self.settings.release:
                outcome = self._attempt(program, code, release=True)
            yield program, outcome

    def _attempt(self, program: Program, code: Sources, release: bool) -> Outcome:
        with TemporaryDirectory() as directory:
            try:
                self._builder(release).build(code, f"{directory}/program")
            except BuildError as error:
                return Outcome(Stage.BAD_CODE, str(error))
            limit = None if release else _UNOPTIMISED_CPU_LIMIT
            return self.run(program, [f"{directory}/program"], _SANITIZER_OPTIONS, cpu_limit=limit)


class SanitizedWorker(CWorker):
    """Under AddressSanitizer, LeakSanitizer and UBSan."""

    extra_flags = SANITIZERS
