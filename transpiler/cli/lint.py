"""`mochic lint`"""

from __future__ import annotations

from argparse import Namespace

from transpiler.diagnostics import CompileError
from transpiler.driver.stack import on_deep_stack
from transpiler.workspace.tidy import fix_files, lint_files
from transpiler.workspaces import open_workspace


def run(options: Namespace) -> int:
    workspace = open_workspace(options.source_root, java=False)
    if options.fix:
        on_deep_stack(lambda: fix_files(workspace, options.files))
        workspace.refresh()
    if findings := on_deep_stack(lambda: lint_files(workspace, options.files, {})):
        raise CompileError(findings)
    return 0
