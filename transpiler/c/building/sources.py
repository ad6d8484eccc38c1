"""A library's C: what is generated, and what its `extern fun`s bind."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from transpiler.analysis.platform_parts import Needs
from transpiler.c.emit import generate
from transpiler.c.emit.api import generate_api, header_name
from transpiler.c.emit.bindings import generate_bindings
from transpiler.c.emit.independence import independent_closures
from transpiler.c.emit.names import symbol
from transpiler.c.platforms import PARTS, Platform
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes
from transpiler.ir.program import Function, Library

Files = dict[str, bytes]
# What a library's dependents must know beside its interface. It covers its own imports too.
Notes = dict[str, dict[str, Any]]
# The need of a program that runs tasks on several threads. All of its C is compiled for that.
THREADS = "threads"


class Sources(NamedTuple):
    """Of one library, or of a whole program. `files` go by their paths in its directory."""

    files: Files
    # The optional parts of the platform.
    needs: list[str]
    # The file and line of each `extern fun`, by its symbol.
    externs: dict[str, str]


def merge_notes(all_notes: Iterable[Notes]) -> Notes:
    merged: Notes = {"template_lines": {}, "needs": {}, "tasks": {}}
    for notes in all_notes:
        for topic, entries in notes.items():
            merged[topic] |= entries
    return merged


def merge_sources(parts: Iterable[Sources]) -> Sources:
    merged = Sources({}, [], {})
    for part in parts:
        merged.files.update(part.files)
        merged.needs[:] = sorted({*merged.needs, *part.needs})
        merged.externs.update(part.externs)
    return merged


def library_sources(
    library: Library, form: str, notes: Notes, platform: Platform, base: str
) -> Sources:
    """`form` is main, test, library for one that C calls, or empty. It adds to the `notes`."""
    needs = Needs(library, notes["needs"])
    for part in platform.lacks:
        if place := needs.places.get(part):
            raise BuildError(
                f"{place}: {PARTS[part]} is not available on the C back end for {platform.title}. "
                "Do without it, or build for another platform."
            )
    notes["needs"] |= needs.exported
    if library.template_lines:
        notes["template_lines"][library.name] = library.template_lines
    stem = symbol(library.name)
    independent = independent_closures(library)
    found = {"started": "tasks" in needs.places, "independent": bool(independent)}
    notes["tasks"] |= {fact: True for fact in found if found[fact]}
    # Tests keep to one order, and a library to its caller's thread.
    has_threads = form == "main" and platform.has_threads and len(notes["tasks"]) == len(found)
    texts = {f"src/{stem}.c": generate(library, form, notes["template_lines"], independent)}
    if form == "library":
        paths = f"include/{header_name(library.name)}", f"src/{stem}.api.c"
        texts.update(zip(paths, generate_api(library), strict=True))
    files = {path: text.encode() for path, text in texts.items()}
    externs = [function for function in library.functions if function.c_symbol]
    for file in dict.fromkeys(function.file for function in externs):
        files |= _foreign(library, [each for each in externs if each.file == file], base)
    places = {each.c_symbol: f"{each.file}:{each.line}" for each in externs}
    return Sources(files, sorted([*needs.places, *[THREADS] * has_threads]), places)


def _foreign(library: Library, functions: list[Function], base: str) -> Files:
    """The C file and the header of the Mochi file's stem, and the headers beside them."""
    origin = os.path.splitext(functions[0].file)[0]
    directory, name = os.path.split(os.path.join(base, origin))
    home, stem = f"foreign/{symbol(origin)}", symbol(name)
    found = {each: os.path.join(directory, each) for each in sorted(os.listdir(directory or "."))}
    own = {f"{name}{ending}": f"{stem}{ending}" for ending in (".c", ".h")}
    wanted = {own[each]: found[each] for each in own if each in found}
    if wanted:
        wanted |= {each: path for each, path in found.items() if each.endswith(".h")}
    header = f"{stem}.h" if f"{stem}.h" in wanted else None
    return {
        **{f"{home}/{each}": read_bytes(path) for each, path in wanted.items()},
        f"{home}/{stem}.bindings.c": generate_bindings(library, functions, header).encode(),
    }
