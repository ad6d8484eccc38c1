"""The step that adapts the runtime's jar to Android."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from transpiler.jvm.library.android import android_runtime
from transpiler.jvm.steps.javac import open_javac


def run(request: dict[str, Any]) -> None:
    [runtime_jar] = request["classpath"]
    with open_javac(request) as javac:
        Path(request["output"]).write_bytes(android_runtime(javac, runtime_jar))
