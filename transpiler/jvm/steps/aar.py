"""The step that writes an Android archive."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.library.android import archive


def run(request: dict[str, Any]) -> None:
    inputs = [JarInput(**fields) for fields in request["inputs"]]
    own, locked = ([each for each in inputs if each.pinned is kind] for kind in (False, True))
    Path(request["output"]).write_bytes(
        archive(request["package"], own, request["runtime"], locked)
    )
