"""The step that writes the coverage of a library that no test has run."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.testing import save_lines


def run(request: dict[str, Any]) -> None:
    save_lines(request, "__nothing.exec")
