"""The step that prints, as JSON, what each file's header declares.

It never fails on a file, since one broken file must not stop the builds that do not use it.
"""

from __future__ import annotations

import json
import re

from transpiler.diagnostics import CompileError
from transpiler.driver.files import read_source
from transpiler.java_api.names import imported_classes
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.header import resource_path, scan_header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(request: dict[str, Any]) -> None:
    print(json.dumps({path: _describe(read_source(path)) for path in request["files"]}))


def _describe(source: SourceFile) -> dict[str, Any]:
    try:
        header = scan_header(source)
    except CompileError as error:
        return {"error": str(error)}
    paths = [each.path for each in header.imports if each.language == "java"]
    imported = [name for path in paths for name in imported_classes(path)]
    written = (each.path for each in header.imports if each.language == "resource")
    resources = filter(None, (resource_path(source.path, path) for path in written))
    return {
        "resources": [path for path in resources if path.partition("/")[0] not in (".", "..")],
        "crates": [each.path for each in header.imports if each.language == "rust"],
        "package": header.package.name if header.package else "",
        "imports": [each.path for each in header.imports if each.language is None],
        "java_classes": [*imported, *_extern_classes(source)],
        "requirements": [_requirement(source, each) for each in header.mavens],
    }


def _extern_classes(source: SourceFile) -> list[str]:
    """`extern java fun` is a statement, so the few files that may have one are parsed whole."""
    if "extern" not in source.text or not re.search(r"\bjava\b", source.text):
        return []
    from transpiler.syntax.parser import parse

    try:
        statements = parse(source).statements
    except CompileError:
        return []  # Compiling the file reports it.
    functions = (each.target.name for each in statements if isinstance(each, tree.ExternJavaFun))
    return [name.rpartition(".")[0].replace(".", "/") for name in functions]


def _requirement(source: SourceFile, pragma: tree.Maven) -> dict[str, Any]:
    from transpiler.maven.requirement import Requirement

    return Requirement.from_pragma(source, pragma)._asdict()
