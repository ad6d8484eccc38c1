"""The step that compiles Rust's standard library for musl, offline."""

from __future__ import annotations

from typing import Any

from transpiler.rust.cargo.musl import build_sysroot
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    build_sysroot(
        Rust(request["platform"]), request["library"], request["crates"], request["output"]
    )
