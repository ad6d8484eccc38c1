"""The step that formats files in place."""

from __future__ import annotations

from typing import Any

from transpiler.driver.tidy import format_files


def run(request: dict[str, Any]) -> None:
    format_files(request["files"])
