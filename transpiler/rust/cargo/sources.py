"""Generates a program's Rust, and gathers the C that goes with it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from transpiler.driver.files import read_bytes
from transpiler.driver.stack import on_deep_stack
from transpiler.ir.program import Library
from transpiler.rust.cargo.crate import C_DIRECTORY, Sources
from transpiler.rust.cargo.imported import pinned_crates
from transpiler.rust.emit import RustOptions, generate
from transpiler.rust.emit.roots import Api


def rust_sources(
    libraries: list[Library],
    form: str,
    base: str,
    exported: Sequence[str] = (),
    api: Api | None = None,
) -> Sources:
    """`form` is main, test or library. The libraries' files are relative to `base`.

    A library crate offers the libraries named in `exported`, or else the last.
    """
    options = RustOptions(form=form, exported=exported, api=api)
    output = on_deep_stack(lambda: generate(libraries, options))
    files: dict[str, str | bytes] = {f"src/{path}": text for path, text in output.files.items()}
    for mochi_file in output.c_files:
        for path in _c_sources(mochi_file, base):
            files[f"{C_DIRECTORY}/{path}"] = read_bytes(os.path.join(base, path))
    externs = {
        function.c_symbol: f"{function.file}:{function.line}"
        for library in libraries
        for function in library.functions
        if function.c_symbol and not function.crate
    }
    return Sources(files, output.features, externs, pinned_crates(libraries, base))


def _c_sources(mochi_file: str, base: str) -> list[str]:
    """The C file of the same stem and the headers beside it. Without one, libc must provide."""
    c_file = f"{os.path.splitext(mochi_file)[0]}.c"
    if not os.path.isfile(os.path.join(base, c_file)):
        return []
    directory = os.path.dirname(c_file)
    names = sorted(os.listdir(os.path.join(base, directory)))
    return [c_file, *(os.path.join(directory, name) for name in names if name.endswith(".h"))]
