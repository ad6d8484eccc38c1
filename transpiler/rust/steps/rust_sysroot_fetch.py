"""The step that downloads the crates of Rust's standard library."""

from __future__ import annotations

import json
from typing import Any

from transpiler.driver.files import read_bytes
from transpiler.rust.cargo import musl
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    environment = json.loads(read_bytes(request["access"]))
    musl.fetch(Rust(), request["library"], request["output"], environment)
