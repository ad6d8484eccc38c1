"""A library's PHP, and the shared libraries that its `extern fun`s are in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from transpiler.analysis.platform_parts import Needs
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.request import BuildRequest
from transpiler.driver.stack import on_deep_stack
from transpiler.inputs import Options
from transpiler.ir.program import Library
from transpiler.php.emit import generate
from transpiler.php.emit.api import generate_api
from transpiler.php.emit.file import path_of
from transpiler.php.emit.names import PROGRAM, namespace_of
from transpiler.php.emit.unit import Notes, merge_notes
from transpiler.php.target import PHP, PHP_API

Files = dict[str, bytes]
_EXTENSIONS = {"bigint": "gmp", "fetch": "curl"}


class Sources(NamedTuple):
    """Of one library, or of a whole program. A file's path is that of its class's full name."""

    files: Files
    extensions: list[str]
    # The last library's name, and its first file.
    entry: tuple[str, str]
    # What `std/build` tells a program.
    version: str | None = None


def library_sources(library: Library, has_api: bool, notes: Notes, base: str) -> Sources:
    """It adds to the `notes`. Paths of Mochi files start from `base`."""
    needs = Needs(library, notes["needs"])
    notes["needs"] |= needs.exported
    extensions = {"mbstring", *(_EXTENSIONS[part] for part in needs.places if part in _EXTENSIONS)}
    files, foreign = {}, {}
    if any(function.c_symbol for function in library.functions):
        from transpiler.php.packaging.foreign import shared_libraries

        extensions.add("ffi")
        directory = path_of(namespace_of(PROGRAM, library.name)).removesuffix(".php")
        for number, (file, built) in enumerate(shared_libraries(library, base).items(), 1):
            foreign[file] = f"foreign{number}.so"
            files[f"{directory}/{foreign[file]}"] = built
    texts = generate(library, notes, foreign)
    if has_api:
        texts |= generate_api(library, notes)
    files |= {path: text.encode() for path, text in texts.items()}
    return Sources(files, sorted(extensions), (library.name, library.files[0]))


def merge_sources(parts: Iterable[Sources]) -> Sources:
    files, extensions, entry = {}, set(), ("", "")
    for part in parts:
        files.update(part.files)
        extensions.update(part.extensions)
        entry = part.entry
    return Sources(files, sorted(extensions), entry)


def program_sources(request: BuildRequest, form: str) -> Sources | None:
    """`form` is main, test or library. None if there are no tests."""
    target = PHP_API if form == "library" else PHP
    options = Options(target, request.strict_int, form == "test", request.optimise)
    *imported, entry = compile_project(request.project, options)
    if form == "test" and not entry.tests:
        return None
    notes, base = merge_notes([]), request.project.base
    merged = on_deep_stack(
        lambda: merge_sources(
            library_sources(each, each is entry and form == "library", notes, base)
            for each in (*imported, entry)
        )
    )
    return merged._replace(version=request.packaging.build_version)
