"""The C that an `extern fun` becomes. It is a file of its own, where any name of C's is free."""

from __future__ import annotations

from transpiler.c.emit.tree import Compound, Line, quote
from transpiler.c.emit.unit import Unit
from transpiler.ir import types as ty
from transpiler.ir.program import Function, Library

_START = """\
// Binds the `extern fun`s of {file}.
{include}#include <stdbool.h>
#include <stdint.h>

{checks}
void mochi_before_foreign_call(void);
"""
_AGAINST_A_HEADER = """\
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
"""
_AS_DECLARED = """\
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wincompatible-library-redeclaration"
#else
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#endif
"""


def generate_bindings(library: Library, functions: list[Function], header: str | None) -> str:
    """With a header, C converts to the types that are there. Without, the Mochi types are C's."""
    unit, file = Unit(library, {}), functions[0].file
    for function in functions:
        types = [unit.spell(each.type) for each in function.params]
        names = [f"_{position}" for position in range(len(types))]
        if not header:
            unit.add("declarations", f"{unit.signature(function, function.c_symbol, types)};")
        keyword = "return " * (function.result is not ty.UNIT)
        call = f"{keyword}{function.c_symbol}({', '.join(names)});"
        parameters = [f"{spelling} {name}" for spelling, name in zip(types, names, strict=True)]
        head = unit.signature(function, unit.function_name(function), parameters)
        body = [Line("mochi_before_foreign_call();"), Line(call, function.line)]
        unit.add_function(file, Compound((Line(head, function.line), [*body])))
    start = _START.format(
        file=quote(file),
        include=f'#include "{header}"\n\n' if header else "",
        checks=_AGAINST_A_HEADER if header else _AS_DECLARED,
    )
    return start + unit.declarations() + unit.functions()
