"""Starts a suite of tests, and reads from JaCoCo which lines of Mochi it ran."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.driver.project.libraries import EXTENSION, TEST_ENDING
from transpiler.driver.testing.coverage import Coverage, merge
from transpiler.jvm.toolchain.jdk import find_jdk

RECORDING = "__jacoco.exec"


def suite_command(suite: dict[str, Any]) -> list[str]:
    options = list(suite["options"])
    if coverage := suite["coverage"]:
        options.append(f"-javaagent:{coverage['agent']}=destfile={RECORDING}")
    # A large program's class path is longer than an argument may be.
    arguments = "__java.arguments"
    write_tree(".", {arguments: f'-cp "{os.pathsep.join(suite["classpath"])}"'})
    return [find_jdk().tool("java"), *options, f"@{arguments}", suite["test_class"]]


def save_lines(settings: dict[str, Any], recording: str) -> None:
    """For a step. Without the recording's file, no line has run."""
    lines = read_jacoco(find_jdk().tool("java"), settings["tool"], recording, settings["jars"])
    write_tree(".", {settings["output"]: json.dumps(lines)})


def read_jacoco(java: str, tool: str, recording: str, jars: Sequence[str]) -> Coverage:
    """The classes' line tables and source names are Mochi's, so JaCoCo's report is too."""
    report = f"{recording}.xml"
    # A JVM that was killed has recorded nothing.
    recordings = [recording] if os.path.exists(recording) else []
    classes = [part for jar in jars for part in ("--classfiles", jar)]
    command = [java, "-jar", tool, "report", *recordings, *classes, "--quiet", "--xml", report]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"JaCoCo could not report coverage:\n{done.stderr}")
    return merge(
        {path: _lines_of(file)}
        for file in ElementTree.parse(report).iter("sourcefile")
        if (path := file.attrib["name"]).endswith(EXTENSION) and not path.endswith(TEST_ENDING)
    )


def _lines_of(file: ElementTree.Element) -> dict[int, bool]:
    ran = {int(line.attrib["nr"]): line.attrib["ci"] != "0" for line in file.iter("line")}
    # Java that stands for no Mochi, such as a class's initialiser, is put down to the first line.
    ran.pop(1, None)
    return ran
