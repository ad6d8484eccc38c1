"""Finds an installed toolchain on a worker or in a container, and prints it as JSON."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from mochi.errors import MochiError
from mochi.toolchains.installed import find
from mochi.toolchains.machine import Machine
from mochi.toolchains.tool import Tool


def main(tool: str, path: str) -> None:
    machine = Machine(Path("found").absolute(), os.environ)
    try:
        found = find(Tool(tool), machine, path or None)
    except MochiError as error:
        sys.exit(str(error))
    # What the search wrote goes with this sandbox.
    written = {name for name, file in found.links.items() if file.is_relative_to(machine.cache)}
    said = {
        "place": str(found.place),
        "version": found.version,
        "identity": found.identity,
        "home": found.home,
        "links": {name: str(file) for name, file in found.links.items() if name not in written},
        "scripts": {name: found.links[name].read_text(encoding="utf-8") for name in written},
    }
    print(json.dumps(said, sort_keys=True))
