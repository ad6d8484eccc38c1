"""Cuts large functions into parts.

The JVM refuses a method over 64 KB and never compiles one over 8,000 bytes, and the time that rustc
takes grows faster than the size of a function.
"""

from __future__ import annotations

from transpiler.analysis.measure import MAX_PARAMETERS, measure
from transpiler.ir.program import Function, Library


def split_functions(library: Library, large: list[Function], max_nodes: int) -> None:
    from transpiler.passes.split.outline import Outliner
    from transpiler.passes.split.storage import connect_parts

    outliner = Outliner(library, max_nodes)
    for function in large:
        outliner.function(function)
        connect_parts(function, outliner)


def is_too_large(function: Function, max_nodes: int) -> bool:
    size, closures = measure(function.body)
    return size > max_nodes or any(
        len(closure.captures) > MAX_PARAMETERS or is_too_large(closure.function, max_nodes)
        for closure in closures
    )
