"""A library's PHP, and the shared libraries that its `extern fun`s are in."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from transpiler.analysis.platform_parts import Needs
from transpiler.driver.request import BuildRequest
from transpiler.ir.program import Library
from transpiler.linkage.by_library import generate_all
from transpiler.php.emit import generate
from transpiler.php.emit.api import generate_api
from transpiler.php.emit.file import path_of
from transpiler.php.emit.names import PROGRAM, namespace_of
from transpiler.php.emit.unit import Notes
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


def library_sources(library: Library, form: str, notes: Notes, base: str) -> Sources:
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
    if form == "library":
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
    generate = partial(library_sources, base=request.project.base)
    parts = generate_all(request, target, form, generate)
    return merge_sources(parts)._replace(version=request.packaging.build_version) if parts else None
