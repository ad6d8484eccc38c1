"""The C back end: from one library to one file, which is compiled apart from all others."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from transpiler.analysis.cycles import components
from transpiler.c.emit import entries
from transpiler.c.emit.functions import lower_function
from transpiler.c.emit.tree import quote
from transpiler.c.emit.unit import Unit
from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library
from transpiler.ir.walk import walk

__all__ = ["generate", "generate_standard"]


def generate(
    library: Library,
    form: str,
    template_lines: Mapping[str, Mapping[str, int]],
    independent: Container[Function],
) -> str:
    """With the `form` main or test, it has a `main`."""
    unit = Unit(library, template_lines)
    unit.independent = independent
    _lower(unit)
    entries.add_start(unit)
    if form in ("main", "test"):
        entries.add_main(unit, with_tests=form == "test")
    return _text(unit)


def generate_standard(libraries: Sequence[Library]) -> dict[str, str]:
    """By path from the runtime's directory."""
    template_lines = {library.name: library.template_lines for library in libraries}
    files = {}
    for library in libraries:
        unit = Unit(library, template_lines)
        _lower(unit)
        entries.add_operations(unit)
        files[f"std/{library.name}.c"] = _text(unit)
    return files


def _lower(unit: Unit) -> None:
    library = unit.library
    for variable in library.globals:
        unit.global_name(variable)
    functions = {each.name: each for each in library.functions if not each.c_symbol}
    # Imports have no cycles, so one that leaves the library does so through a closure.
    calls = {
        name: [
            node.function.name
            for node in walk(function.body)
            if type(node) is ir.Call
            and node.function.library == library.name
            and node.function.name in functions
        ]
        for name, function in functions.items()
    }
    cycles = (each for each in components(calls) if len(each) > 1 or each[0] in calls[each[0]])
    recursive = {name for cycle in cycles for name in cycle}
    for name, function in functions.items():
        lower_function(unit, function, unit.function_name(function), name in recursive)


def _text(unit: Unit) -> str:
    start = f"// Compiled from the Mochi library {quote(unit.library.name)}.\n"
    return f'{start}#include "mochi_generated.h"\n{unit.declarations()}{unit.functions()}'
