"""Generates all of an extension that is not compiled: its crate's sources and its Python files."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from transpiler.ir.program import Library
from transpiler.rust.cargo.crate import Sources
from transpiler.rust.cargo.sources import rust_sources
from transpiler.rust.python.binding import Binding
from transpiler.rust.python.names import check_package
from transpiler.rust.python.offer import Offer
from transpiler.rust.python.package import package_files

# In the crate, beside `src`. It is laid out as `site-packages` is.
PYTHON_DIRECTORY = "python"


def extension_sources(
    libraries: list[Library], base: str, exported: Sequence[str], module: str
) -> Sources:
    check_package(module)
    offer = Offer(libraries, exported)
    for name in offer.left_out:
        problem = "does not compile with `any` for its type parameters"
        print(f"warning: Python cannot call `{name}`, which {problem}.", file=sys.stderr)
    binding = Binding(offer)
    sources = rust_sources(libraries, "library", base, exported, binding.lower)
    home = f"{PYTHON_DIRECTORY}/{module.replace('.', '/')}"
    python = {f"{home}/{n}": text for n, text in package_files(offer, binding.changed).items()}
    return sources._replace(files={**sources.files, **python})
