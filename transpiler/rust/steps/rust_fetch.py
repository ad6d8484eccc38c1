"""The step that downloads the crates behind some of the Rust runtime's features."""

from __future__ import annotations

import json
from typing import Any

from transpiler.driver.files import read_bytes
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.runtime_crate import Imported, RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    environment = json.loads(read_bytes(request["access"]))
    runtime = RuntimeCrate(request["features"], Imported(*request["imported"]))
    third_party.fetch(Rust(), runtime, request["output"], environment)
