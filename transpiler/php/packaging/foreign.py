"""Compiles the C file of a Mochi file's name into a library that FFI can load."""

from __future__ import annotations

import os
import subprocess
from tempfile import TemporaryDirectory

from transpiler.driver.c_compilers import WITHOUT_CCACHE, compiler_for
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes, write_tree
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library
from transpiler.linkage.externs import c_beside, externs_by_file
from transpiler.php.emit.functions import c_declaration, foreign_symbol

_BINDINGS = "mochi-bindings.c"
_FLAGS = (
    *("-shared", "-fPIC", "-O2", "-s", "-fno-builtin", "-Wl,-z,defs", "-Wl,-Bsymbolic"),
    *("-Werror=implicit-function-declaration", "-Werror=int-conversion"),
)


def shared_libraries(library: Library, base: str) -> dict[str, bytes]:
    """By Mochi file, for those that have C or a header beside them."""
    built = {}
    for file, externs in externs_by_file(library).items():
        if sources := c_beside(os.path.join(base, file)):
            built[file] = _compile(externs, os.path.basename(os.path.splitext(file)[0]), sources)
    return built


def _bindings(functions: list[Function], has_header: bool) -> str:
    """With a header, C converts to the types that are there. Without, the Mochi types are C's."""
    lines = ["#include <stdbool.h>", "#include <stdint.h>"]
    for function in functions:
        lines += [f"{c_declaration(function, function.c_symbol)};"] * (not has_header)
        arguments = ", ".join(f"_{at}" for at in range(len(function.params)))
        call = f"{'return ' * (function.result is not ty.UNIT)}{function.c_symbol}({arguments});"
        place = "".join(f"\\{byte:03o}" for byte in os.fsencode(function.file))
        head = c_declaration(function, foreign_symbol(function, _BINDINGS))
        lines += f'#line {function.line} "{place}"', f"{head} {{ {call} }}"
    return "\n".join([*lines, ""])


def _compile(functions: list[Function], name: str, sources: dict[str, bytes]) -> bytes:
    place = f"{functions[0].file}:{functions[0].line}"
    compiler = compiler_for(musl=False)
    if compiler is None:
        raise BuildError(f"{place}: the C beside this file needs a compiler. Put `cc` on PATH.")
    header = ["-include", f"./{name}.h"] * (f"{name}.h" in sources)
    own = [f"./{name}.c"] * (f"{name}.c" in sources)
    # The compiler runs in another directory, and must still find its own tools.
    path = os.pathsep.join(map(os.path.abspath, os.get_exec_path()))
    with TemporaryDirectory() as scratch:
        write_tree(scratch, {**sources, _BINDINGS: _bindings(functions, bool(header))})
        for arguments in (["-c", *header, _BINDINGS, "-o", "mochi.o"], ["mochi.o", *own, "-lm"]):
            done = subprocess.run(
                [compiler.path, *_FLAGS, *arguments],
                cwd=scratch,
                env={**os.environ, **WITHOUT_CCACHE, "PATH": path},
                capture_output=True,
                check=False,
            )
            if done.returncode:
                said = done.stderr.decode(errors="replace").rstrip()
                raise BuildError(
                    f"{place}: the C of this file's `extern fun`s does not build.\n{said}"
                )
        return read_bytes(f"{scratch}/a.out")
