"""The step that prints, as JSON, the submodules that a Python extension of some libraries has."""

from __future__ import annotations

import json
from typing import Any

from transpiler.rust.python.names import module_names


def run(request: dict[str, Any]) -> None:
    print(json.dumps(sorted(module_names(request["packages"]).values())))
