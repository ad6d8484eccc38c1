"""The step that makes a Phar, a directory, a server's bundle or Composer's packages."""

from __future__ import annotations

from typing import Any

from transpiler.driver.files import read_tree
from transpiler.php import formats
from transpiler.php.packaging.composer import Package
from transpiler.php.packaging.sources import Sources


def run(request: dict[str, Any]) -> None:
    files = read_tree(request["sources"])
    program = Sources(files, request["extensions"], request["entry"], request["build_version"])
    package = Package(**request["package"]) if request["format"] == "composer" else None
    formats.write(request["format"], request["output"], program, package, request["tests"])
