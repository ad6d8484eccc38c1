"""Runs programs on the JVM: one javac for all of them, and a process for each."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from tempfile import TemporaryDirectory

from tests.batch.model import Outcome, Program, Settings, Stage
from tests.batch.worker import Worker
from transpiler.driver.files import write_tree
from transpiler.driver.request import BuildRequest
from transpiler.jvm.packaging.program import JavaProgram
from transpiler.jvm.packaging.runtime import cached_runtime_jar, with_parsers
from transpiler.jvm.toolchain.javac.job import JavacError
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk

_JVM_OPTIONS = ("-Xmx2g", "-XX:+UseSerialGC", "-XX:-UsePerfData")
_INTERPRETED = ("-Xint", "-Xverify:all")


class JvmWorker(Worker[JavaProgram]):
    batch_size = 20

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._javac = Javac(find_jdk(), self.cache)
        self._options = _JVM_OPTIONS + _INTERPRETED * settings.interpreted

    @cached_property
    def _runtime(self) -> str:
        return cached_runtime_jar(self._javac)

    def _runtime_of(self, code: JavaProgram) -> list[str]:
        return with_parsers(self._javac, self._runtime, code.parsers)

    def generate(self, request: BuildRequest, tests: bool) -> JavaProgram | None:
        code = JavaProgram(request, tests)
        return None if tests and code.test_class is None else code

    def identity(self, code: JavaProgram) -> object:
        job = code.javac_job(self._runtime_of(code))
        return job.encode(self._javac.jdk.feature), self._options

    def build_and_run(self, batch: dict[Program, JavaProgram]) -> Iterator[tuple[Program, Outcome]]:
        for program, code in batch.items():
            yield program, self._build_and_run(program, code)

    def _build_and_run(self, program: Program, code: JavaProgram) -> Outcome:
        runtime = self._runtime_of(code)
        job = code.javac_job(runtime, strict=True)
        try:
            classes = self._javac.compile(job)
        except JavacError as error:
            return Outcome(Stage.BAD_CODE, str(error))
        with TemporaryDirectory() as directory:
            write_tree(directory, classes)
            class_path = os.pathsep.join([directory, *code.class_path(runtime)])
            main_class = (program.tests and code.test_class) or code.main_class
            java = self._javac.jdk.tool("java")
            return self.run(program, [java, *self._options, "-cp", class_path, main_class])

    def close(self) -> None:
        self._javac.close()
