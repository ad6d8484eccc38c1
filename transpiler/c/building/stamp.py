"""Stamps a version, by compiling the one part of the runtime that holds it."""

from __future__ import annotations

import os
from collections.abc import Mapping

from transpiler.c.building.runtime import STAMPED, headers
from transpiler.c.building.toolchain import Compiler
from transpiler.driver.files import C_RUNTIME, read_bytes
from transpiler.driver.stamp import VARIABLE, checked_version


def stamped(
    compiler: Compiler, objects: Mapping[str, str], version: str | None, scratch: str
) -> Mapping[str, str]:
    """`objects` go by the paths of their sources. A new one goes into `scratch`."""
    if not (checked_version(version) and STAMPED in objects):
        return objects
    source = read_bytes(os.path.join(C_RUNTIME, os.path.basename(STAMPED)))
    fresh = {STAMPED: os.path.join(scratch, "version.o")}
    defined = f'#define {VARIABLE} "{version}"\n'.encode()
    compiler.compile(headers() | {STAMPED: defined + source}, fresh)
    return {**objects, **fresh}
