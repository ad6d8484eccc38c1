"""The step that lints files. It fails with the findings, if there are any."""

from __future__ import annotations

from typing import Any

from transpiler.diagnostics import CompileError
from transpiler.driver.tidy import lint_files


def run(request: dict[str, Any]) -> None:
    findings = lint_files(
        request["files"], request.get("context", []), request.get("artifacts", {})
    )
    if findings:
        raise CompileError(findings)
