"""The modules that `import "std/..."` finds. They are compiled as a program's own libraries are."""

from __future__ import annotations

import os

from transpiler.driver.files import STANDARD_SOURCES, read_source
from transpiler.source import (
    MODULE_LIBRARIES,
    MODULES_PREFIX,
    STANDARD_PREFIX,
    SourceFile,
    is_standard,
)
from transpiler.syntax.header import scan_header

IMPORT_PREFIX = "std/"
_EXTENSION = ".mochi"


def _on_disk(path: str) -> str:
    return os.path.join(STANDARD_SOURCES, path.removeprefix(STANDARD_PREFIX))


def module_files() -> dict[str, str]:
    """By the path that imports each."""
    names = sorted(os.listdir(_on_disk(MODULES_PREFIX)))
    return {
        IMPORT_PREFIX + name.removesuffix(_EXTENSION): MODULES_PREFIX + name
        for name in names
        if name.endswith(_EXTENSION)
    }


def read_any_source(path: str) -> SourceFile:
    """A program's file or the standard library's."""
    if not is_standard(path):
        return read_source(path)
    source = read_source(_on_disk(path))
    source.path = path
    return source


def imported_files(file: str) -> dict[str, str]:
    paths = (each.path for each in scan_header(read_any_source(file)).imports)
    return {p: os.path.normpath(os.path.join(os.path.dirname(file), p)) + _EXTENSION for p in paths}


def library_name(file: str) -> str:
    """Not under `std`, which a repository may have too."""
    return MODULE_LIBRARIES + file.removeprefix(MODULES_PREFIX).removesuffix(_EXTENSION)
