"""Finds out in a second what GraalVM would only find after minutes: that it cannot link."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from transpiler.driver.c_compilers import compiler_for, compilers, named_in
from transpiler.driver.errors import BuildError
from transpiler.jvm.packaging.images.tools import LOCALE, run_tool

_LIBC = '#include <stdio.h>\nint main(void) { return puts(""); }\n'
_ZLIB = "extern const char *zlibVersion(void);\nint main(void) { return !zlibVersion(); }\n"
_ZLIB_PACKAGES = "zlib1g-dev on Debian and Ubuntu, zlib-devel and zlib-static on Fedora"


def environment() -> dict[str, str]:
    """For the C compiler and what calls it. `PATH` is made good for tools that change directory."""
    directories = os.environ.get("PATH", "").split(os.pathsep)
    path = os.pathsep.join(os.path.abspath(each) for each in directories if each)
    return {**LOCALE, "PATH": path}


def working_compiler(linking: str, scratch: Path) -> str:
    """The path of a C compiler that can link a native image in the given way."""
    chosen = named_in("CC")
    found = compiler_for(musl=linking == "static") or next(compilers(), None)
    if not found or (chosen and not shutil.which(chosen)):
        raise BuildError(
            f"a native image is linked by a C compiler, and found no "
            f"{chosen or 'cc or gcc or clang'} on PATH. Install one (build-essential on Debian and "
            "Ubuntu, Xcode's command line tools on macOS), or set CC to it."
        )
    compiler = found.path

    def link(source: str, *options: str) -> str | None:
        """The compiler's complaint, if it has one."""
        (scratch / "probe.c").write_text(source)
        command = [compiler, str(scratch / "probe.c"), "-o", str(scratch / "probe"), *options]
        try:
            run_tool(command, env=environment())
        except BuildError as complaint:
            return str(complaint)
        return None

    if complaint := link(_LIBC):
        raise BuildError(
            "a native image needs the C library's headers and a linker, but no C program links. "
            f"Install them (libc6-dev and binutils on Debian and Ubuntu).\n{complaint}"
        )
    if linking == "static" and not link(f"{_LIBC}#ifndef __GLIBC__\n#error\n#endif\n"):
        raise BuildError(
            "GraalVM links a fully static image only against musl, and the C compiler is for "
            "glibc. Set `[mochi-cc].path` (for mochic, CC) to a musl compiler, or use "
            '`linking="mostly_static"` (mochic: --linking mostly_static).'
        )
    is_dynamic = linking == "dynamic"
    if complaint := link(_ZLIB, "-lz" if is_dynamic else "-l:libz.a"):
        raise BuildError(
            f"a native image needs {'zlib' if is_dynamic else 'zlib as a static library'}, which "
            f"the C compiler cannot find. Install it ({_ZLIB_PACKAGES}).\n{complaint}"
        )
    return compiler
