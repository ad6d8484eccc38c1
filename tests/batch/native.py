"""Runs programs as native code. Linking takes minutes, so a whole batch shares one image."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from tests.batch.jvm import JvmWorker
from tests.batch.model import Outcome, Program, Settings
from transpiler.driver.files import write_tree
from transpiler.driver.request import BuildRequest
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.packaging.images.native import NativeOptions, find_graalvm, write_executable
from transpiler.jvm.packaging.program import JavaProgram
from transpiler.jvm.toolchain.javac.job import Job

_CHOOSER = """public class Chooser {
  public static void main(String[] arguments) {
    switch (Integer.parseInt(System.getenv("MOCHI_PROGRAM"))) {
      %s
    }
  }
}
"""


class NativeWorker(JvmWorker):
    batch_size = 400

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._graalvm = find_graalvm()
        self._generated = 0

    def generate(self, request: BuildRequest, tests: bool) -> JavaProgram | None:
        self._generated += 1
        request.base_package = f"program{self._generated}"
        return super().generate(request, tests)

    def identity(self, code: JavaProgram) -> object:
        return self._graalvm.home, super().identity(code)

    def build_and_run(self, batch: dict[Program, JavaProgram]) -> Iterator[tuple[Program, Outcome]]:
        with TemporaryDirectory() as scratch:
            classes, jar, image = (os.path.join(scratch, n) for n in ("classes", "jar", "image"))
            cases = []
            runtime: set[str] = set()
            for number, (program, code) in enumerate(batch.items()):
                jars = self._runtime_of(code)
                runtime.update(jars)
                write_tree(classes, self._javac.compile(code.javac_job(jars)))
                main_class = (program.tests and code.test_class) or code.main_class
                cases.append(f"case {number} -> {main_class}.main(arguments);")
            chooser = {"Chooser.java": _CHOOSER % "\n".join(cases)}
            write_tree(classes, self._javac.compile(Job(chooser, class_path=[classes])))
            inputs = [JarInput(classes), *(JarInput(each, prune=True) for each in sorted(runtime))]
            write_jar(jar, inputs, main_class="Chooser")
            write_executable(jar, NativeOptions(), image, self.cache, sys.stderr)
            for number, program in enumerate(batch):
                yield program, self.run(program, [image], {"MOCHI_PROGRAM": str(number)})
