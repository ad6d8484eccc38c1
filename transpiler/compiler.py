"""From a library's source files to the IR that a back end takes."""

from __future__ import annotations

from transpiler.check.interface import Interface
from transpiler.check.library import check
from transpiler.inputs import LibrarySource, Options
from transpiler.ir.program import Library
from transpiler.target import Lowering

__all__ = [
    "CompiledLibrary",
    "Interface",
    "LibrarySource",
    "Options",
    "check_library",
    "compile_library",
]


class CompiledLibrary:
    __slots__ = ("interface", "library")

    def __init__(self, library: Library, interface: Interface) -> None:
        self.library = library
        self.interface = interface


def compile_library(
    source: LibrarySource, interfaces: dict[str, Interface], options: Options
) -> CompiledLibrary:
    """Raises `CompileError`. `interfaces` holds those of the direct imports, by library name."""
    from transpiler.passes.pipeline import run_passes

    checked = check(source, interfaces, options)
    if Lowering.HOST_SURFACE in options.target.lowerings:
        checked.describe_surface()
    run_passes(checked.library, options)
    # The passes have now decided which parameters are kept.
    return CompiledLibrary(checked.library, checked.interface())


def check_library(
    source: LibrarySource, interfaces: dict[str, Interface], options: Options
) -> Interface:
    """Only checks. The interface serves for checking dependents, not for compiling them."""
    return check(source, interfaces, options).interface()
