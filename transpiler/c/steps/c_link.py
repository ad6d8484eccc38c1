"""The step that makes an executable or a static library of a program's objects."""

from __future__ import annotations

from typing import Any

from transpiler.c.building.stamp import stamped
from transpiler.c.building.toolchain import Compiler
from transpiler.c.platforms import PLATFORMS
from transpiler.driver.files import list_tree


def run(request: dict[str, Any]) -> None:
    directory = request["objects"]
    built = {path.removesuffix(".o"): f"{directory}/{path}" for path in list_tree(directory)}
    compiler = Compiler(PLATFORMS[request["platform"]], request["flags"])
    objects = stamped(compiler, built, request["build_version"], directory)
    if request["is_library"]:
        compiler.archive(objects, request["output"])
    else:
        compiler.link(objects, request["externs"], request["output"], request["link_flags"])
