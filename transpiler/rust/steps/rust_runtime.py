"""The step that compiles the Rust runtime, offline."""

from __future__ import annotations

from typing import Any

from transpiler.rust.cargo.compile import compile_runtime
from transpiler.rust.cargo.runtime_crate import Imported, RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    rust = Rust(request["platform"])
    runtime = RuntimeCrate(request["features"], Imported(*request["imported"]))
    rust.require([*request["features"], *runtime.imported], has_c=False, links=False)
    compile_runtime(rust, runtime, request["crates"], request["output"])
