"""The step that prints the problems of `resolve_imports` as diagnostics."""

from __future__ import annotations

from typing import Any

from transpiler.diagnostics import render
from transpiler.driver.files import read_source
from transpiler.driver.project.loading import import_error
from transpiler.syntax.header import scan_header


def run(request: dict[str, Any]) -> None:
    problems = request["problems"]
    headers = {file: scan_header(read_source(file)) for file in {p["file"] for p in problems}}
    errors = (
        import_error(headers[p["file"]], p["path"], p["message"], p["hint"]) for p in problems
    )
    print(render(errors))
