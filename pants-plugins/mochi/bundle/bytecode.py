"""Unpacks the compiler for a worker, with the bytecode of all its modules in one file.

usage: bytecode.py SOURCES_ZIP DIRECTORY

A server checks, and a worker lays out, each file of each step. This script goes in the directory
too, and a step imports the compiler through its `Modules`.
"""

from __future__ import annotations

import marshal
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_CODE = "modules.marshal"


class Modules:
    """For `sys.meta_path`. A module's `__file__` is where it would be, beside its data files."""

    def __init__(self) -> None:
        self._home = os.path.dirname(os.path.abspath(__file__))
        with open(f"{self._home}/{_CODE}", "rb") as file:
            self._modules: dict[str, tuple[str, bytes]] = marshal.loads(file.read())

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        path = f"{self._home}/{self._modules[name][0]}"
        is_package = path.endswith("/__init__.py")
        spec = ModuleSpec(name, self, origin=path, is_package=is_package)  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._modules[module.__name__][1]), vars(module))


def main(sources: str, directory: str) -> None:
    import shutil
    import zipfile

    os.mkdir(directory)
    modules = {}
    with zipfile.ZipFile(sources) as archive:
        for path in archive.namelist():
            if path.endswith(".py"):
                name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                code = compile(archive.read(path), path, "exec", dont_inherit=True)
                modules[name] = path, marshal.dumps(code)
            else:
                archive.extract(path, directory)
    with open(f"{directory}/{_CODE}", "wb") as file:
        marshal.dump(modules, file)
    shutil.copy(__file__, directory)


if __name__ == "__main__":
    main(*sys.argv[1:])
