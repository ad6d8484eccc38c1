"""`mochic check`"""

from __future__ import annotations

from argparse import Namespace

from transpiler.back_ends import TARGETS
from transpiler.cli.loading import load
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.frontend import check_project
from transpiler.driver.jvm_program import jars_of, jvm_options
from transpiler.driver.request import BuildRequest
from transpiler.inputs import Options


def run(options: Namespace) -> int:
    errors: list[Diagnostic] = []
    for path in options.files:
        try:
            request = load(path, options)
            check_project(request.project, _compiler_options(request, options.target))
        except CompileError as error:
            errors += error.diagnostics
    if errors:
        raise CompileError(errors)
    return 0


def _compiler_options(request: BuildRequest, target: str) -> Options:
    if target == "jvm":
        return jvm_options(request, jars_of(request), tests=True)
    return Options(TARGETS[target], request.strict_int, tests=True)
