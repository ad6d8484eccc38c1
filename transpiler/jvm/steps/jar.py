"""The step that writes a jar. Its notices go to standard error."""

from __future__ import annotations

import sys
from typing import Any

from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.manifest import program_attributes
from transpiler.jvm.jar.merge import write_jar


def run(request: dict[str, Any]) -> None:
    notices = write_jar(
        request["output"],
        [JarInput(**fields) for fields in request["inputs"]],
        main_class=request.get("main_class"),
        manifest=program_attributes(
            request.get("jvm_options", ()), request.get("version"), request.get("manifest", {})
        ),
        allow_duplicate_classes=request.get("allow_duplicate_classes", False),
        duplicate_resources=dict(request.get("duplicate_resources", ())),
        build_version=request.get("build_version"),
    )
    for notice in notices:
        print(notice, file=sys.stderr)
