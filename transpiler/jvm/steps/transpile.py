"""The step that turns one library into Java, against the interfaces of its imports.

It writes four files, since each has other readers: the interface for dependents' transpile steps,
the stubs for their javac, the Java for this library's, and the shared types for the program's. The
plugin reads what it prints.
"""

from __future__ import annotations

import json

from transpiler.compiler import compile_library
from transpiler.driver import step_inputs
from transpiler.driver.files import write_tree
from transpiler.jvm.back_end import JvmBackEnd
from transpiler.jvm.emit import JavaOptions, generate
from transpiler.jvm.toolchain.java_output import bundle, line_maps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
    classes = {"main": java.main_class, "test": java.test_class, "api": java.api_class}
    mentions = sorted(compiled.interface.mentions)
    said = {"classes": classes, "mentions": mentions, "shares": bool(java.shared)}
    print(json.dumps({**said, "parsers": sorted(java.parsers)}))
