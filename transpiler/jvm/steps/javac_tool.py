"""The step that builds the javac tool, for the steps that run on remote workers."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.toolchain.javac.prebuilt import write_tool
from transpiler.jvm.toolchain.jdk import find_jdk


def run(request: dict[str, Any]) -> None:
    write_tool(find_jdk(), request["output"])
