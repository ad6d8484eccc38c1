"""The step that turns one library into PHP, against the interfaces and the notes of its imports.

The plugin reads what it prints.
"""

from __future__ import annotations

import json
from functools import partial

from transpiler.driver import step_inputs
from transpiler.driver.files import write_tree
from transpiler.linkage.by_library import generate_in_step
from transpiler.php.back_end import PhpBackEnd
from transpiler.php.packaging.sources import library_sources
from transpiler.php.target import PHP_API

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    options = step_inputs.options(request, PhpBackEnd())
    options.target = PHP_API if request["form"] == "library" else options.target
    sources = generate_in_step(request, options, partial(library_sources, base="."))
    write_tree(request["output"], sources.files)
    print(json.dumps({"extensions": sources.extensions, "entry": sources.entry}))
