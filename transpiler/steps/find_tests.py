"""The step that prints, as JSON, the title and the lines of each `test` block of some files.

A file without any is left out. One that seems to have some, but does not parse, has null.
"""

from __future__ import annotations

import json
import re
from typing import Any

from transpiler.diagnostics import CompileError
from transpiler.driver.files import read_source
from transpiler.driver.testing.suites import blocks_of


def run(request: dict[str, Any]) -> None:
    found: dict[str, list[tuple[str, int, int]] | None] = {}
    for path in request["files"]:
        source = read_source(path)
        try:
            if blocks := blocks_of(source):
                found[path] = [
                    (b.name, source.line(b.start), source.line(b.end - 1)) for b in blocks
                ]
        except CompileError:
            if re.search(r'\btest\s*"', source.text):
                found[path] = None
    print(json.dumps(found))
