"""The step that packs a Python extension's files as a wheel. It prints the wheel's name."""

from __future__ import annotations

from typing import Any

from transpiler.driver.files import read_tree
from transpiler.rust.python.wheel import write_wheel


def run(request: dict[str, Any]) -> None:
    files, about = read_tree(request["files"]), (request["version"], request["description"])
    print(write_wheel(request["output"], files, request["module"], *about))
