"""The step that lints files. It fails with the findings, if there are any."""

from __future__ import annotations

from typing import Any

from transpiler.diagnostics import CompileError
from transpiler.workspace.tidy import lint_files
from transpiler.workspaces import open_workspace


def run(request: dict[str, Any]) -> None:
    workspace = open_workspace(request["roots"], request["programs"], java=False)
    if findings := lint_files(workspace, request["files"], request["artifacts"]):
        raise CompileError(findings)
