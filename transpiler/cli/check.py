"""`mochic check`"""

from __future__ import annotations

from argparse import Namespace

from transpiler.back_ends import BACK_ENDS
from transpiler.cli.loading import load
from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.driver.project.frontend import check_project


def run(options: Namespace) -> int:
    errors: list[Diagnostic] = []
    for path in options.files:
        try:
            request = load(path, options)
            check_project(request.project, BACK_ENDS[options.target].checking_options(request))
        except CompileError as error:
            errors += error.diagnostics
    if errors:
        raise CompileError(errors)
    return 0
