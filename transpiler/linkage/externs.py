"""The C that `extern fun`s bind: where it is, and what to say if the linker finds none."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from transpiler.driver.files import read_bytes
from transpiler.ir.program import Function, Library

# As lld, GNU ld and Apple's linker put it.
_UNDEFINED = re.compile(r"undefined (?:symbol: _?|reference to [`'])(\w+)|\"_(\w+)\", referenced")


def externs_by_file(library: Library) -> dict[str, list[Function]]:
    found: dict[str, list[Function]] = {}
    for function in library.functions:
        if function.c_symbol:
            found.setdefault(function.file, []).append(function)
    return found


def c_beside(mochi_path: str) -> dict[str, bytes]:
    """By name: the C file of its stem and every header there, if either has that stem."""
    directory, stem = os.path.split(os.path.splitext(mochi_path)[0])
    names = sorted(os.listdir(directory or "."))
    if f"{stem}.c" not in names and f"{stem}.h" not in names:
        return {}
    wanted = (each for each in names if each == f"{stem}.c" or each.endswith(".h"))
    return {each: read_bytes(os.path.join(directory, each)) for each in wanted}


def explain_unbound(complaint: str, externs: Mapping[str, str]) -> str:
    """`externs` has the file and line of each, by its symbol. Empty if none is to blame."""
    undefined = {"".join(match) for match in _UNDEFINED.findall(complaint)}
    return "\n".join(
        f"{place}: no C function is called `{symbol}`. "
        f"Define it in {os.path.splitext(place.rpartition(':')[0])[0]}.c."
        for symbol, place in externs.items()
        if symbol in undefined
    )
