"""The C back end: from one library to one file, which is compiled apart from all others."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from transpiler.c.emit import entries
from transpiler.c.emit.functions import lower_function
from transpiler.c.emit.tree import quote
from transpiler.c.emit.unit import Unit
from transpiler.ir.program import Function, Library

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
    for function in library.functions:
        if not function.c_symbol:
            lower_function(unit, function, unit.function_name(function))


def _text(unit: Unit) -> str:
    start = f"// Compiled from the Mochi library {quote(unit.library.name)}.\n"
    return f'{start}#include "mochi_generated.h"\n{unit.declarations()}{unit.functions()}'
