"""The step that runs one file's tests on each back end, and writes one report of them all."""

from __future__ import annotations

import sys
from typing import Any

from transpiler.back_ends import BACK_ENDS
from transpiler.driver.files import write_tree
from transpiler.driver.testing.junit import TestRecord, junit_xml
from transpiler.driver.testing.suites import filter_arguments, run_suite


def run(request: dict[str, Any]) -> int:
    file = request["file"]
    built = {name: request[name] for name in BACK_ENDS if request.get(name)}
    commands = {name: BACK_ENDS[name].suite_command(suite) for name, suite in built.items()}
    suites = {}
    # The files of a package are compiled together, and each has a run of its own.
    arguments = ["--file", file, *filter_arguments(request["filters"])]
    for backend, command in commands.items() if request["titles"] else ():
        name = f"{file} ({backend})"
        print(name, flush=True)
        results = f"__{backend}.results"
        suites[name] = run_suite(
            [*command, *arguments], file, request["titles"], results, sys.stdout
        )
    if not suites:
        message = "this file has no `test` block. Add one, or give the file another name"
        print(f"{file}: {message}")
        suites[file] = [TestRecord("the file", file, 1, "failed", message)]
    write_tree(".", {request["report"]: junit_xml(suites)})
    for name, suite in built.items():
        BACK_ENDS[name].after_suite(suite)
    return int(any(each.status != "passed" for records in suites.values() for each in records))
