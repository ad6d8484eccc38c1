"""The step that prints, as JSON, the Java package of each library."""

from __future__ import annotations

import json

from transpiler.jvm.emit import JavaOptions
from transpiler.jvm.emit.names import package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    base = request["base_package"] or JavaOptions().base_package
    print(json.dumps({name: package_of(name, base) for name in request["libraries"]}))
