"""A library's C: what is generated, and what its `extern fun`s bind."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from transpiler.analysis.platform_parts import Needs
from transpiler.c.emit import generate
from transpiler.c.emit.api import generate_api, header_name
from transpiler.c.emit.bindings import generate_bindings
from transpiler.c.emit.independence import independent_closures
from transpiler.c.emit.names import symbol
from transpiler.c.platforms import PARTS, Platform
from transpiler.driver.errors import BuildError
from transpiler.ir.program import Function, Library
from transpiler.linkage.by_library import Notes
from transpiler.linkage.externs import c_beside, externs_by_file

Files = dict[str, bytes]
# The need of a program that runs tasks on several threads. All of its C is compiled for that.
THREADS = "threads"


class Sources(NamedTuple):
    """Of one library, or of a whole program. `files` go by their paths in its directory."""

    files: Files
    # The optional parts of the platform.
    needs: list[str]
    # The file and line of each `extern fun`, by its symbol.
    externs: dict[str, str]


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
    """With its last two arguments, it is a `Generator` of `by_library`."""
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
    places: dict[str, str] = {}
    for externs in externs_by_file(library).values():
        files |= _foreign(library, externs, base)
        places |= {each.c_symbol: f"{each.file}:{each.line}" for each in externs}
    return Sources(files, sorted([*needs.places, *[THREADS] * has_threads]), places)


def _foreign(library: Library, functions: list[Function], base: str) -> Files:
    """The C beside their Mochi file, where its own has a name that make takes, and the bindings."""
    file = functions[0].file
    origin = os.path.splitext(file)[0]
    name, files = os.path.basename(origin), c_beside(os.path.join(base, file))
    stem, header = symbol(name), f"{name}.h"
    if f"{name}.c" in files:
        files[f"{stem}.c"] = files.pop(f"{name}.c")
    if header in files:
        files[f"{stem}.h"] = files[header]
    bindings = generate_bindings(library, functions, f"{stem}.h" if header in files else None)
    files[f"{stem}.bindings.c"] = bindings.encode()
    return {f"foreign/{symbol(origin)}/{each}": content for each, content in files.items()}
