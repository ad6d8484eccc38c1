"""The step that adds the Makefile, and the parts of libmochi, that a program's C needs.

It is told only the paths and the names in that C, so most edits find it cached. The plugin reads
what it prints.
"""

from __future__ import annotations

import json
from typing import Any

from transpiler.c.building.program import directory_of, product_path
from transpiler.c.building.runtime import HOME, Runtime
from transpiler.c.building.sources import Sources
from transpiler.c.library_pins import PINS
from transpiler.c.platforms import PLATFORMS
from transpiler.driver.files import write_tree


def run(request: dict[str, Any]) -> None:
    program = Sources(dict.fromkeys(request["paths"], b""), request["needs"], {})
    parts = Runtime().parts_named(request["names"], program.needs)
    product = product_path(request["name"], request["is_library"], PLATFORMS[request["platform"]])
    whole = directory_of(program, parts, product)
    write_tree(request["output"], {path: whole[path] for path in whole.keys() - program.files})
    used = [pin for part, pin in PINS.items() if f"{HOME}/with/{part}.c" in parts]
    libraries = [(pin.name, pin.version, pin.sha256) for pin in used]
    releases = [pin.release for pin in used]
    print(json.dumps({"product": product, "libraries": libraries, "releases": releases}))
