"""The step that makes an executable of a jar. GraalVM's report goes to standard output."""

from __future__ import annotations

import sys
from typing import Any

from transpiler.driver.cache import Cache
from transpiler.jvm.packaging.images.native import NativeOptions, write_executable


def run(request: dict[str, Any]) -> None:
    options, cache = NativeOptions(**request["options"]), Cache(request["cache"])
    write_executable(request["jar"], options, request["output"], cache, sys.stdout)
