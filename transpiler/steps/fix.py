"""The step that applies the linter's safe fixes in place."""

from __future__ import annotations

from typing import Any

from transpiler.workspace.tidy import fix_files
from transpiler.workspaces import open_workspace


def run(request: dict[str, Any]) -> None:
    fix_files(open_workspace(request["roots"], request["programs"], java=False), request["files"])
