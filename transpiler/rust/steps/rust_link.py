"""The step that compiles a crate's own Rust and C into an executable."""

from __future__ import annotations

from typing import Any

from transpiler.driver.cache import Cache
from transpiler.driver.files import list_tree
from transpiler.rust.cargo.compile import link_program
from transpiler.rust.cargo.crate import c_files
from transpiler.rust.cargo.increments import beside_earlier_work
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    rust = Rust(request["platform"])
    rust.require(request["features"], has_c=bool(c_files(list_tree(request["crate"]))))
    externs, version = request["externs"], request["build_version"]
    with beside_earlier_work(request["crate"], rust.triple, Cache(request["cache"])) as crate:
        link_program(rust, crate, request["runtime"], externs, request["output"], version)
