"""The Java back end: from a library's IR to Java source."""

from __future__ import annotations

from transpiler.jvm.emit.output import JavaOptions, JavaOutput, LineMap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.ir.program import Library

__all__ = ["JavaOptions", "JavaOutput", "LineMap", "generate"]


def generate(library: Library, options: JavaOptions) -> JavaOutput:
    """The library must have been through the passes."""
    from transpiler.jvm.emit.library import LibraryWriter

    return LibraryWriter(library, options).write()
