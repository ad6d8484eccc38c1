"""The step that checks one library against the interfaces of its imports."""

from __future__ import annotations

from transpiler.back_ends import BACK_ENDS
from transpiler.compiler import check_library
from transpiler.driver import step_inputs
from transpiler.driver.files import write_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    interface = check_library(
        step_inputs.library_source(request["library"]),
        step_inputs.interfaces(request),
        step_inputs.options(request, BACK_ENDS[request["target"]]),
    )
    write_tree(".", {request["interface"]: interface.to_text()})
