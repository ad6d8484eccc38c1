"""The step that runs one file's tests on each back end, and writes one report of them all."""

from __future__ import annotations

import os
import sys
from typing import Any

from transpiler.driver.files import write_tree
from transpiler.driver.jdk import find_jdk
from transpiler.driver.junit import TestRecord, junit_xml
from transpiler.driver.suites import filter_arguments, run_suite

_RECORDING = "__jacoco.exec"


def run(request: dict[str, Any]) -> int:
    file, jvm, rust = request["file"], request.get("jvm"), request.get("rust")
    commands = {}
    if jvm:
        commands["jvm"] = _java_command(jvm)
    if rust:
        commands["rust"] = [os.path.abspath(rust["executable"])]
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
    if jvm and jvm["coverage"]:
        from transpiler.driver.coverage import save_lines

        save_lines(jvm["coverage"], _RECORDING)
    return int(any(each.status != "passed" for records in suites.values() for each in records))


def _java_command(jvm: dict[str, Any]) -> list[str]:
    options = list(jvm["options"])
    if coverage := jvm["coverage"]:
        options.append(f"-javaagent:{coverage['agent']}=destfile={_RECORDING}")
    # A large program's class path is longer than an argument may be.
    arguments = "__java.arguments"
    write_tree(".", {arguments: f'-cp "{os.pathsep.join(jvm["classpath"])}"'})
    return [find_jdk().tool("java"), *options, f"@{arguments}", jvm["test_class"]]
