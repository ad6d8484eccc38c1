"""What a whole program does not call of the standard library's modules."""

from __future__ import annotations

from collections.abc import Sequence

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk
from transpiler.source import is_standard


def unused_module_functions(libraries: Sequence[Library]) -> set[Function]:
    """A linker would drop them too, but not the third-party code that they ask for."""
    modules = [each for each in libraries if any(map(is_standard, each.files))]
    unused = {
        (function.library, function.name): function
        for module in modules
        for function in module.functions
        if function not in module.top_level
    }
    everything = (function for each in libraries for function in each.all_functions())
    pending = [f for f in everything if (f.library, f.name) not in unused] if unused else []
    while pending:
        for node in walk(pending.pop().body):
            if type(node) is ir.Call:
                callee = unused.pop((node.function.library, node.function.name), None)
                pending += [callee] if callee else []
    return set(unused.values())
