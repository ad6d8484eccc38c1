"""The step that turns one library into Java, against the interfaces of its imports.

It writes four files, since each has other readers: the interface for dependents' transpile steps,
the stubs for their javac, the Java for this library's, and the shared types for the program's. The
plugin reads what it prints.

Pants takes longer to start a process than javac takes over a small library, so this step writes
the jar of such a one too. A large one's javac is a step of its own, which no dependent waits for.
"""

from __future__ import annotations

import json

from transpiler.compiler import compile_library
from transpiler.driver import step_inputs
from transpiler.driver.files import write_tree
from transpiler.jvm.back_end import JvmBackEnd
from transpiler.jvm.emit import JavaOptions, generate
from transpiler.jvm.steps.javac import compile_bundles
from transpiler.jvm.toolchain.java_output import bundle, line_maps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# About a quarter of a second of a warm javac.
_MAX_SMALL_CHARACTERS = 50_000


def run(request: dict[str, Any]) -> None:
    compiled = compile_library(
        step_inputs.library_source(request["library"]),
        step_inputs.interfaces(request),
        step_inputs.options(request, JvmBackEnd()),
    )
    base_package = request["base_package"]
    java = generate(compiled.library, JavaOptions(base_package) if base_package else JavaOptions())
    outputs = {
        request["interface"]: compiled.interface.to_text(),
        request["stubs"]: bundle(java.stubs, {}),
        request["java"]: bundle(java.sources, line_maps(java)),
        request["shared"]: bundle(java.shared, {}),
    }
    write_tree(".", outputs)
    # The parsers' jars are built only for the libraries that turn out to need them.
    is_small = sum(map(len, java.sources.values())) <= _MAX_SMALL_CHARACTERS and not java.parsers
    if is_small:
        stubs = [*request["imported_stubs"], request["shared"]]
        compile_bundles([request["java"]], stubs, request["jar"], request["javac"])
    classes = {"main": java.main_class, "test": java.test_class}
    mentions = sorted(compiled.interface.mentions)
    said = {"classes": classes, "mentions": mentions, "shares": bool(java.shared)}
    said["api"] = java.api
    print(json.dumps({**said, "compiled": is_small, "parsers": sorted(java.parsers)}))
