"""Takes a whole project through the compiler, one library after another."""

from __future__ import annotations

from collections.abc import Callable, Container

from transpiler.compiler import Interface, LibrarySource, Options, check_library, compile_library
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.project.loading import Project
from transpiler.driver.stack import on_deep_stack
from transpiler.ir.program import Library

_Stage = Callable[[LibrarySource, dict[str, Interface], Options], Interface]


def check_project(project: Project, options: Options) -> None:
    on_deep_stack(lambda: _each_library(project, options, check_library))


def compile_project(
    project: Project, options: Options, strict: Container[str] = ()
) -> list[Library]:
    """The IR of each library, the entry's last. Only that one keeps its tests.

    The libraries named in `strict` have `strict_int` whatever the options say.
    """
    libraries = []

    def stage(source: LibrarySource, imports: dict[str, Interface], options: Options) -> Interface:
        compiled = compile_library(source, imports, options)
        libraries.append(compiled.library)
        return compiled.interface

    on_deep_stack(lambda: _each_library(project, options, stage, strict))
    return libraries


def _each_library(
    project: Project, options: Options, stage: _Stage, strict: Container[str] = ()
) -> None:
    """Goes on past a library that is refused, to all that do not depend on it."""
    interfaces: dict[str, Interface] = {}
    errors: list[Diagnostic] = []
    for source in project.libraries:
        if all(name in interfaces for name in source.imports.values()):
            imports = {name: interfaces[name] for name in source.imports.values()}
            own_options = Options(
                options.target,
                options.strict_int or source.name in strict,
                options.tests and source is project.libraries[-1],
                options.optimise,
                options.java_classes,
            )
            try:
                interfaces[source.name] = stage(source, imports, own_options)
            except CompileError as error:
                errors += error.diagnostics
    if errors:
        raise project.for_display(CompileError(errors))
