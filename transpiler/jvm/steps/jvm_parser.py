"""The step that makes the jar of the parser of JSON or of YAML."""

from __future__ import annotations

from typing import Any

from transpiler.jvm.packaging.parsers import write_parser_jar
from transpiler.jvm.steps.javac import open_javac


def run(request: dict[str, Any]) -> None:
    with open_javac(request) as javac:
        write_parser_jar(request["parser"], javac, request["runtime"], request["output"])
