"""The step that formats files in place."""

from __future__ import annotations

from typing import Any

from transpiler.workspace.tidy import format_files
from transpiler.workspaces import open_workspace


def run(request: dict[str, Any]) -> None:
    workspace = open_workspace(request["roots"], request["programs"], java=False)
    format_files(workspace, request["files"])
