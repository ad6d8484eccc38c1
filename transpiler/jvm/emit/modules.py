"""Deals a standard module's functions into classes, since a jar leaves out only whole ones."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk
from transpiler.source import MODULE_LIBRARIES


def has_own_class(function: Function) -> bool:
    return function.exported and function.library.startswith(MODULE_LIBRARIES)


def companions(library: Library) -> dict[Function, Function]:
    """The function in whose class each goes. Those that the same exports need go together."""
    if not library.name.startswith(MODULE_LIBRARIES):
        return {}
    users: dict[Function, set[Function]] = {function: set() for function in library.functions}
    exports = [function for function in library.functions if function.exported]
    for entry in (*exports, *library.top_level):
        pending = [entry]
        while pending:
            function = pending.pop()
            if function in users and entry not in users[function]:
                users[function].add(entry)
                pending += (node.function for node in walk(function.body) if type(node) is ir.Call)
    first: dict[frozenset[Function], Function] = {}
    for function in (*exports, *library.functions):
        first.setdefault(frozenset(users[function]), function)
    return {
        function: function if function.exported else first[frozenset(needing)]
        for function, needing in users.items()
        if function not in library.top_level and not function.template
    }
