"""The step that writes the lockfile of the crates that `import rust` names."""

from __future__ import annotations

import json
from typing import Any

from transpiler.driver.files import read_bytes, write_tree
from transpiler.rust.cargo.imported import LOCKFILE, lock_crates
from transpiler.rust.cargo.toolchain import Rust


def run(request: dict[str, Any]) -> None:
    environment = json.loads(read_bytes(request["access"]))
    write_tree(".", {LOCKFILE: lock_crates(Rust(), request["files"], environment)})
