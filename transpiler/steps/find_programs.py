"""The step that prints, as JSON, which of some files are programs rather than libraries."""

from __future__ import annotations

import json
import os
from typing import Any

from transpiler.diagnostics import CompileError
from transpiler.driver.files import read_source
from transpiler.syntax import tree
from transpiler.syntax.parser import parse

_USUAL_NAME = "main.mochi"
_ACTIONS = (
    *(tree.ExprStatement, tree.If, tree.While, tree.For, tree.ForRange),
    *(tree.Try, tree.Scope, tree.Emit),
)


def run(request: dict[str, Any]) -> None:
    programs: dict[str, str] = {}
    for path in sorted(request["files"], key=lambda p: (os.path.basename(p) != _USUAL_NAME, p)):
        try:
            file = parse(read_source(path))
        except CompileError:
            continue
        if _is_program(file):
            # The files of `package main` are one program.
            programs.setdefault(os.path.dirname(path) if file.package else path, path)
    print(json.dumps(sorted(programs.values())))


def _is_program(file: tree.File) -> bool:
    if any(getattr(each, "exported", False) for each in file.statements):
        return False
    acts = any(isinstance(each, _ACTIONS) for each in file.statements)
    return acts and (file.package is None or file.package.name == "main")
