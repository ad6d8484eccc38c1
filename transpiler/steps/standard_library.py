"""The step that compiles the standard library for a back end."""

from __future__ import annotations

from typing import Any

from transpiler.back_ends import BACK_ENDS
from transpiler.driver.files import write_tree
from transpiler.driver.standard_library import compile_standard


def run(request: dict[str, Any]) -> None:
    back_end = BACK_ENDS[request["back_end"]]
    write_tree(request["output"], compile_standard(back_end.target, back_end.standard_library))
