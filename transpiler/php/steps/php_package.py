"""The step that makes a Phar, a directory, a server's bundle or Composer's packages."""

from __future__ import annotations

from typing import Any

from transpiler.driver.files import read_tree, write_tree
from transpiler.php.packaging import phar
from transpiler.php.packaging.composer import Package, packages
from transpiler.php.packaging.program import directory_of
from transpiler.php.packaging.servers import bundle
from transpiler.php.packaging.sources import Sources


def run(request: dict[str, Any]) -> None:
    files = read_tree(request["sources"])
    program = Sources(files, request["extensions"], request["entry"], request["build_version"])
    kind, output = request["format"], request["output"]
    if kind == "phar":
        phar.write(output, phar.hashed(directory_of(program, request["tests"])))
    elif kind == "source":
        write_tree(output, directory_of(program))
    elif kind == "composer":
        write_tree(output, packages(Package(**request["package"]), program))
    else:
        write_tree(output, bundle(kind, program))
