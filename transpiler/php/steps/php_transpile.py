"""The step that turns one library into PHP, against the interfaces and the notes of its imports.

The plugin reads what it prints.
"""

from __future__ import annotations

import json

from transpiler.compiler import compile_library
from transpiler.driver import step_inputs
from transpiler.driver.files import read_bytes, write_tree
from transpiler.php.back_end import PhpBackEnd
from transpiler.php.emit.unit import merge_notes
from transpiler.php.packaging.sources import library_sources
from transpiler.php.target import PHP_API

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    source = step_inputs.library_source(request["library"])
    options = step_inputs.options(request, PhpBackEnd())
    has_api = request["form"] == "library"
    options.target = PHP_API if has_api else options.target
    compiled = compile_library(source, step_inputs.interfaces(request), options)
    notes = merge_notes(json.loads(read_bytes(path)) for path in request["imported_notes"])
    sources = library_sources(compiled.library, has_api, notes, ".")
    write_tree(request["output"], sources.files)
    seen = {"interface": compiled.interface.to_text(), "notes": json.dumps(notes, sort_keys=True)}
    write_tree(".", {request[kind]: text for kind, text in seen.items()})
    print(json.dumps({"extensions": sources.extensions, "entry": sources.entry}))
