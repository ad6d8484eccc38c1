"""A whole program on the JVM, from its project to its class files."""

from __future__ import annotations

from transpiler.diagnostics import CompileError
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.project.loading import Project
from transpiler.driver.request import BuildRequest
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import Options
from transpiler.jvm.target import JVM
from transpiler.jvm.toolchain.java_classes import JavaClasses
from transpiler.jvm.toolchain.java_output import line_maps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.jar.inputs import JarInput
    from transpiler.jvm.toolchain.javac.job import Job


class JavaProgram:
    __slots__ = ("jars", "line_maps", "main_class", "parsers", "sources", "test_class")

    def __init__(self, request: BuildRequest, tests: bool = False) -> None:
        from transpiler.jvm.emit import JavaOptions, generate

        self.jars = jars_of(request)
        options = jvm_options(request, self.jars, tests)
        libraries = compile_project(request.project, options)
        java = JavaOptions(request.base_package) if request.base_package else JavaOptions()
        outputs = on_deep_stack(lambda: [generate(library, java) for library in libraries])
        self.sources: dict[str, str] = {}
        self.line_maps: dict[str, str] = {}
        for output in outputs:
            self.sources |= output.sources | output.shared
            self.line_maps |= line_maps(output)
        self.parsers = sorted({name for output in outputs for name in output.parsers})
        self.main_class: str = outputs[-1].main_class
        self.test_class: str | None = outputs[-1].test_class

    def class_path(self, runtime_jars: list[str]) -> list[str]:
        return [*runtime_jars, *(str(jar.path) for jar in self.jars)]

    def javac_job(self, runtime_jars: list[str], strict: bool = False) -> Job:
        from transpiler.jvm.toolchain.javac.job import Job

        class_path = self.class_path(runtime_jars)
        return Job(self.sources, line_maps=self.line_maps, class_path=class_path, strict=strict)


def source(request: BuildRequest, output: str) -> dict[str, str]:
    from transpiler.jvm.packaging.runtime import runtime_sources, write_parser_sources

    program = JavaProgram(request)
    write_parser_sources(output, program.parsers)
    return runtime_sources() | program.sources


def jvm_options(request: BuildRequest, jars: list[JarInput], tests: bool) -> Options:
    java_classes = JavaClasses([str(jar.path) for jar in jars])
    return Options(JVM, request.strict_int, tests, request.optimise, java_classes)


def jars_of(request: BuildRequest) -> list[JarInput]:
    """Those that `--class-path` gives, then those of the `@maven` lines."""
    locked = locked_jars(request.project)
    if not request.class_path:
        return locked
    from transpiler.jvm.jar.inputs import JarInput

    return [*map(JarInput, request.class_path), *locked]


def locked_jars(project: Project) -> list[JarInput]:
    if not any(header.mavens for header in project.headers):
        return []
    from pathlib import Path

    from transpiler.jvm.packaging import locked_jars as maven

    try:
        return maven.locked_jars(project.headers, Path(project.base))
    except CompileError as error:
        raise project.for_display(error) from None
