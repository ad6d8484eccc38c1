"""The step that compiles the JVM runtime into a jar."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.packaging.runtime import write_runtime_jar
from transpiler.jvm.steps.javac import open_javac


def run(request: dict[str, Any]) -> None:
    with open_javac(request) as javac:
        write_runtime_jar(javac, request["output"])
