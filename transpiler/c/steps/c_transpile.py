"""The step that turns one library into C, against the interfaces and the notes of its imports.

The plugin reads what it prints.
"""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from transpiler.c.back_end import CBackEnd
from transpiler.c.building.runtime import names_in
from transpiler.c.building.sources import library_sources
from transpiler.c.platforms import PLATFORMS
from transpiler.driver import step_inputs
from transpiler.driver.files import write_tree
from transpiler.linkage.by_library import generate_in_step


def run(request: dict[str, Any]) -> None:
    platform, options = PLATFORMS[request["platform"]], step_inputs.options(request, CBackEnd())
    options.target = platform.target
    generate = partial(library_sources, platform=platform, base=".")
    sources = generate_in_step(request, options, generate)
    write_tree(request["output"], sources.files)
    report = {"needs": sources.needs, "externs": sources.externs, "paths": sorted(sources.files)}
    print(json.dumps({**report, "names": names_in(sources.files)}, sort_keys=True))
