"""The step that compiles some files of a program's directory, each to an object."""

from __future__ import annotations

from typing import Any

from transpiler.c.building import recipe
from transpiler.c.building.runtime import headers
from transpiler.c.building.toolchain import Compiler
from transpiler.c.platforms import PLATFORMS
from transpiler.driver.files import read_tree


def run(request: dict[str, Any]) -> None:
    files = read_tree(request["sources"])
    objects = {path: f"{request['output']}/{path}.o" for path in recipe.units(files)}
    compiler = Compiler(PLATFORMS[request["platform"]], request["flags"])
    compiler.compile(headers() | files, objects, request["has_threads"])
