"""Finds a file's `test` blocks, and runs a built suite, seeing to it that they all ran."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterable, Sequence
from typing import TextIO

from transpiler.driver.files import read_bytes
from transpiler.driver.testing.junit import TestRecord
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.parser import parse


def blocks_of(source: SourceFile) -> list[tree.Test]:
    statements = parse(source).statements if "test" in source.text else ()
    return [each for each in statements if isinstance(each, tree.Test)]


def filter_arguments(filters: Iterable[str]) -> list[str]:
    return [argument for text in filters for argument in ("--filter", text)]


def run_suite(
    command: list[str], file: str, titles: Sequence[str], results: str, report: TextIO
) -> list[TestRecord]:
    """`results` is a scratch file. Foreign code can end a run early with any status, even 0."""
    open(results, "wb").close()
    done = subprocess.run([*command, "--results", results], stderr=report, check=False)
    records = [TestRecord(**json.loads(line)) for line in read_bytes(results).splitlines()]
    is_incomplete = done.returncode or len(records) < len(titles)
    if is_incomplete and all(each.status == "passed" for each in records):
        message = (
            f"the run stopped early, with exit status {done.returncode}, "
            f"after {len(records)} of {len(titles)} tests"
        )
        print(f"{file}: {message}", file=report, flush=True)
        records.append(TestRecord("the run", file, 1, "failed", message))
    return records
