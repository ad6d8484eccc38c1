"""The step that gives a jar its own Java runtime."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.packaging.images.jlink import write_image
from transpiler.jvm.packaging.images.runtime_image import Application
from transpiler.jvm.toolchain.jdk import find_jdk


def run(request: dict[str, Any]) -> None:
    write_image(find_jdk(), Application(**request["application"]), request["output"])
