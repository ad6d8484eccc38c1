"""Compiles the rules in `runtime/std`, which become a part of each back end's runtime."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable

from transpiler.driver.cache import Cache, digest
from transpiler.driver.files import (
    COMPILED_STANDARD,
    STANDARD_SOURCES,
    list_tree,
    read_bytes,
    read_tree,
    write_tree,
)
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.project.libraries import EXTENSION
from transpiler.driver.project.loading import Project
from transpiler.driver.project.standard_modules import read_any_source
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import LibrarySource, Options
from transpiler.ir.program import Library
from transpiler.source import STANDARD_PREFIX, is_rule
from transpiler.target import Target

Generator = Callable[[list[Library]], dict[str, str]]
_BUNDLE = "files.marshal"


def _rule_files() -> list[str]:
    return [path for path in list_tree(STANDARD_SOURCES) if is_rule(STANDARD_PREFIX + path)]


def compile_standard(target: Target, generate: Generator) -> dict[str, str]:
    """Each file is a library. None has a top level, since nothing would run it."""
    from graphlib import TopologicalSorter

    from transpiler.syntax.header import scan_header

    sources = {}
    for path in _rule_files():
        file = read_any_source(STANDARD_PREFIX + path)
        imports = {(file.path, each.path): each.path[2:] for each in scan_header(file).imports}
        name = path.removesuffix(EXTENSION)
        sources[name] = LibrarySource(name, [file], imports)
    order = TopologicalSorter({name: each.imports.values() for name, each in sources.items()})
    project = Project(".", [sources[name] for name in order.static_order()], [], {})
    libraries = compile_project(project, Options(target))
    assert not any(function.body for each in libraries for function in each.top_level)
    return on_deep_stack(lambda: generate(libraries))


def standard_files(target: Target, generate: Generator) -> dict[str, bytes]:
    """What `generate` makes of it, once on each machine."""
    if os.path.isdir(COMPILED_STANDARD):
        return read_tree(COMPILED_STANDARD)
    rules = {path: read_bytes(os.path.join(STANDARD_SOURCES, path)) for path in _rule_files()}

    # As one file, since each run reads it twice: to see that it is whole, and to use it.
    def make(home: str) -> None:
        write_tree(home, {_BUNDLE: marshal.dumps(compile_standard(target, generate))})

    key = digest(target.name, rules, _compiler_identity(), marshal.version)
    home = Cache().entry("standard-library", key, make, keep=50)
    files: dict[str, str] = marshal.loads(read_bytes(f"{home}/{_BUNDLE}"))
    return {path: files[path].encode() for path in sorted(files)}


def _compiler_identity() -> object:
    from zlib import crc32

    home = os.path.dirname(os.path.dirname(__file__))
    # The PEX has unpacked itself under a digest of its content, and has just found that whole.
    copies, content = os.path.split(os.path.dirname(home))
    if os.path.basename(copies) == "mochic" and os.path.isfile(f"{copies}/{content}/files"):
        return content
    identity = 0
    for path in list_tree(home):
        if path.endswith(".py"):
            identity = crc32(read_bytes(os.path.join(home, path)), identity)
    return identity
