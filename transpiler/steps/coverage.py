"""The step that merges the coverage of several tests. It prints the summary as JSON."""

from __future__ import annotations

import json
from typing import Any

from transpiler.driver.files import read_bytes, write_tree
from transpiler.driver.testing import coverage

_WRITERS = {"xml": coverage.as_cobertura, "lcov": coverage.as_lcov}


def run(request: dict[str, Any]) -> None:
    merged = coverage.merge(
        {file: _outside_tests(lines, request["test_lines"].get(file, ()))}
        for path in request["inputs"]
        for file, lines in json.loads(read_bytes(path)).items()
    )
    write_tree(".", {path: _WRITERS[kind](merged) for kind, path in request["reports"].items()})
    print(json.dumps({"table": coverage.as_table(merged), "percent": coverage.percent(merged)}))


def _outside_tests(lines: dict[str, bool], tests: list[list[int]]) -> dict[int, bool]:
    """A library's own `test` blocks are no part of what they cover."""
    return {
        int(line): ran
        for line, ran in lines.items()
        if not any(first <= int(line) <= last for first, last in tests)
    }
