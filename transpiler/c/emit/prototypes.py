"""Declares the runtime's functions from the IR's table, so that C holds each to its signature."""

from __future__ import annotations

import re

from transpiler.c.emit.intrinsics import function_for, takes_site
from transpiler.c.emit.unit import joined
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.signatures import Pattern, signature_of

_START = "// The compiler writes this from its `ir/intrinsics.py`, which describes each function.\n"
_SPELLINGS = {
    "int": "int64_t",
    "float": "double",
    "bool": "bool",
    "unit": "void",
    **{name: f"mochi_{name}" for name in ("string", "any")},
    **{name: f"mochi_{name} *" for name in ("list", "bigint", "bigrat", "mailbox", "supervisor")},
    "map": "mochi_table *",
    "fun": "mochi_function *",
    "type": "const mochi_type *",
}


def _spell(pattern: Pattern, number: str) -> str:
    """`number` stands for `N`. Empty if the type is not known."""
    name, parts = pattern
    if name == "?":
        is_boxed = parts[0][0] in ("int", "float")
        return f"mochi_optional_{parts[0][0]}" if is_boxed else _spell(parts[0], number)
    is_known = all(_spell(part, number) for part in parts)
    return _SPELLINGS.get(number if name == "N" else name, "") * is_known


def prototypes(headers: str) -> str:
    """Of the operations with fixed types that the `headers` leave out."""
    named, lines = set(re.findall(r"\w+", headers)), [_START]
    for op, operation in INTRINSICS.items():
        for number in ("bigint", "bigrat") if "N" in operation.signature else ("",):
            name = function_for(f"{number}.{op}" if number else op)
            *parameters, result = spelt = [_spell(each, number) for each in signature_of(op)]
            if all(spelt) and name.startswith("mochi_") and name not in named:
                parameters += ["mochi_site"] * takes_site(operation)
                lines.append(f"{joined(result, name)}({', '.join(parameters) or 'void'});\n")
    return "".join(lines)
