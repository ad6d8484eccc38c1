"""What `mochic` builds through C."""

from __future__ import annotations

import os
import shlex
from functools import partial

from transpiler.c.building.program import Builder, directory_of, product_path, program_sources
from transpiler.c.building.runtime import Runtime
from transpiler.c.building.toolchain import Compiler
from transpiler.c.platforms import HOST, PLATFORMS
from transpiler.driver.cache import KEPT_PROGRAMS, Cache, digest
from transpiler.driver.files import write_tree
from transpiler.driver.request import BuildRequest


def _builder(platform: str) -> Builder:
    flags = shlex.split(os.environ["CFLAGS"]) if "CFLAGS" in os.environ else None
    return Builder(Compiler(PLATFORMS[platform], flags), Runtime(), Cache())


def _linking() -> list[str]:
    return shlex.split(os.environ.get("LDFLAGS", ""))


def source(request: BuildRequest, output: str) -> None:
    program = program_sources(request, PLATFORMS[HOST])
    assert program is not None
    product = product_path(request.name, request.library, PLATFORMS[HOST])
    write_tree(output, directory_of(program, Runtime().parts_for(program), product))


def binary(request: BuildRequest, output: str, platform: str = HOST) -> None:
    """An executable, or a directory with a library's archive and headers."""
    program = program_sources(request, PLATFORMS[platform])
    assert program is not None
    builder = _builder(platform)
    if request.library:
        product = product_path(request.name, True, PLATFORMS[platform])
        files = directory_of(program, builder.runtime.headers, product)
        write_tree(output, {path: files[path] for path in files if path.startswith("include/")})
        output = os.path.join(output, product)
    builder.build(program, output, request.library, _linking(), request.packaging.build_version)


linux_x64 = partial(binary, platform="linux-x64")
linux_arm64 = partial(binary, platform="linux-arm64")
macos_x64 = partial(binary, platform="macos-x64")
macos_arm64 = partial(binary, platform="macos-arm64")
windows_x64 = partial(binary, platform="windows-x64")
wasi = partial(binary, platform="wasm32-wasip1")


def command(request: BuildRequest, tests: bool) -> list[str] | None:
    """What runs the program, or its tests if it has any. The executable stays in the cache."""
    program = program_sources(request, PLATFORMS[HOST], tests)
    if program is None:
        return None
    builder = _builder(HOST)
    home = Cache().entry(
        "c-programs",
        digest(builder.identity(program), _linking()),
        lambda home: builder.build(program, f"{home}/program", more=_linking()),
        KEPT_PROGRAMS,
    )
    return [f"{home}/program"]
