"""The step that compiles a crate's own Rust and C into an executable."""

from __future__ import annotations

from typing import Any

from transpiler.driver.cache import Cache
from transpiler.driver.files import list_tree
from transpiler.rust.cargo.compile import link_program
from transpiler.rust.cargo.crate import c_files
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    rust = Rust(request["platform"])
    rust.require(request["features"], has_c=bool(c_files(list_tree(request["crate"]))))
    crate, runtime, cache = request["crate"], request["runtime"], Cache(request["cache"])
    version, tests = request["build_version"], request["tests"]
    link_program(rust, crate, runtime, request["externs"], request["output"], cache, version, tests)
