"""The step that compiles the standard library for a back end."""

from __future__ import annotations

from typing import Any

from transpiler.back_ends import TARGETS
from transpiler.driver.files import write_tree
from transpiler.driver.jvm_runtime import standard_java
from transpiler.driver.standard_library import compile_standard
from transpiler.rust.standard import generate_standard


def run(request: dict[str, Any]) -> None:
    name = request["back_end"]
    generate = {"jvm": standard_java, "rust": generate_standard}[name]
    write_tree(request["output"], compile_standard(TARGETS[name], generate))
