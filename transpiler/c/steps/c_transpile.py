"""The step that turns one library into C, against the interfaces and the notes of its imports.

The plugin reads what it prints.
"""

from __future__ import annotations

import json

from transpiler.c.back_end import CBackEnd
from transpiler.c.building.runtime import names_in
from transpiler.c.building.sources import library_sources, merge_notes
from transpiler.c.platforms import PLATFORMS
from transpiler.compiler import compile_library
from transpiler.driver import step_inputs
from transpiler.driver.files import read_bytes, write_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    platform, options = PLATFORMS[request["platform"]], step_inputs.options(request, CBackEnd())
    options.target = platform.target
    source = step_inputs.library_source(request["library"])
    compiled = compile_library(source, step_inputs.interfaces(request), options)
    notes = merge_notes(json.loads(read_bytes(path)) for path in request["imported_notes"])
    sources = library_sources(compiled.library, request["form"], notes, platform, ".")
    write_tree(request["output"], sources.files)
    seen = {"interface": compiled.interface.to_text(), "notes": json.dumps(notes, sort_keys=True)}
    write_tree(".", {request[kind]: text for kind, text in seen.items()})
    report = {"needs": sources.needs, "externs": sources.externs, "paths": sorted(sources.files)}
    print(json.dumps({**report, "names": names_in(sources.files)}, sort_keys=True))
