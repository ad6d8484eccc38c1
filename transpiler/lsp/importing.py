"""Finds what could be imported: under a name that a file uses, or along a path that it begins."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from transpiler.diagnostics import Edit
from transpiler.driver.project.libraries import EXTENSION, TEST_ENDING, FoundLibrary
from transpiler.driver.project.standard_modules import module_files
from transpiler.java_api.class_path import ClassPath
from transpiler.java_api.errors import ClassFileError
from transpiler.java_api.names import imported_classes
from transpiler.lsp.java import Java
from transpiler.lsp.session import Session
from transpiler.source import is_standard
from transpiler.workspace.checking import Workspace
from transpiler.workspace.comments import introduction_of
from transpiler.workspace.files import File
from transpiler.workspace.graph import below
from transpiler.workspace.outline import Declaration, outline_of


class Importable(NamedTuple):
    path: str
    library: FoundLibrary


def exports_of(workspace: Workspace, library: FoundLibrary) -> list[Declaration]:
    top = (each for path in library.files for each in outline_of(workspace.files[path]).top_level)
    exported = [each for each in top if each.is_exported]
    variants = (
        each
        for union in exported
        if hasattr(union.node, "variants")
        for each in union.members.values()
    )
    return [*exported, *variants]


def name_when_imported(file: File) -> str:
    return file.package or os.path.basename(file.path).removesuffix(EXTENSION)


def libraries_named(session: Session, file: File, name: str) -> Iterator[Importable]:
    """The workspace's come before the standard library's. None would make a cycle."""
    workspace, directory = session.workspace, os.path.dirname(file.path)
    graph = workspace.graph
    paths = (each for each in sorted(session.sources) if not each.endswith(TEST_ENDING))
    named = [
        p for p in paths if not is_standard(p) and name_when_imported(workspace.files[p]) == name
    ]
    for library in dict.fromkeys(map(graph.library_of, named)):
        if not any(file.path in each.files for each in below([library])):
            spellings = _spellings(workspace, library, directory)
            path = next((p for p in spellings if graph.reached_by(p, directory) is library), None)
            yield from [Importable(path, library)] if path else ()
    standard = graph.reached_by(f"std/{name}", directory)
    if standard and standard.is_standard:
        yield Importable(f"std/{name}", standard)


def _spellings(workspace: Workspace, library: FoundLibrary, directory: str) -> Iterator[str]:
    roots = workspace.graph.roots
    for place in (library.place, library.files[0].removesuffix(EXTENSION)):
        if roots.are_declared(directory):
            above = [root for root in roots.tried_from(directory) if place.startswith(f"{root}/")]
            yield from (
                os.path.relpath(place, root) for root in sorted(above, key=len, reverse=True)
            )
        relative = os.path.relpath(place, directory)
        yield relative if relative.partition("/")[0] in (".", "..") else f"./{relative}"


def adding_import(file: File, path: str) -> Edit:
    """In its place among the imports, or else after the rest of the header."""
    text, header, line = file.source.text, file.tree, f'import "{path}"'

    def end_of_line(offset: int) -> int:
        return (text + "\n").index("\n", offset)

    if earlier := [each for each in header.imports if each.path < path]:
        return (end := end_of_line(earlier[-1].end)), end, f"\n{line}"
    if header.imports:
        return (start := header.imports[0].start), start, f"{line}\n"
    if ends := [each.end for each in filter(None, [header.package, *header.mavens])]:
        return (end := end_of_line(max(ends))), end, f"\n\n{line}"
    introduction = file.tokens.gaps[0].find("\n\n") if introduction_of(file) else -1
    if introduction >= 0 and "/*" not in text[:introduction]:
        return introduction, introduction, f"\n{line}"
    start = end_of_line(0) + 1 if text.startswith("#!") else 0
    return start, start, f"{line}\n\n"


def next_parts(workspace: Workspace, file: File, begun: str) -> Iterator[tuple[str, str]]:
    """What may follow the last `/` of an import's path, each with any comment on it.

    One that ends in `/` is a directory to go on into.
    """
    parent, slash, _ = begun.rpartition("/")
    graph, directory = workspace.graph, os.path.dirname(file.path)
    if begun.startswith("java/"):
        yield from ((each, "") for each in _java_parts(workspace, file, parent))
        return
    if parent == "std":
        for path, module in module_files().items():
            yield path.removeprefix("std/"), introduction_of(workspace.files[module])
    if not slash:
        yield from ((each, "") for each in ("std/", "java/", "./", "../"))
    is_relative = parent.partition("/")[0] in (".", "..")
    starts = [directory] if is_relative else graph.roots_for(directory)
    # In a plain folder every directory above is a root, and few of them are the program's.
    is_plain = not (is_relative or parent or graph.roots.are_declared(directory))
    for start in starts[:2] if is_plain else starts:
        place = os.path.normpath(os.path.join(start, parent))
        for name in graph.names_in(place):
            stem, is_file = name.removesuffix(EXTENSION), name.endswith(EXTENSION)
            library = graph.reached_by(parent + slash + stem, directory)
            if library and file.path not in library.files:
                yield stem, introduction_of(workspace.files[library.files[0]])
            inner = [] if is_file else graph.names_in(os.path.join(place, name))
            if any(not each.endswith(EXTENSION) for each in inner) and name != "dist":
                yield f"{name}/", ""


def _java_parts(workspace: Workspace, file: File, parent: str) -> Iterator[str]:
    try:
        path = Java.of(workspace, file.path).path
        if parent == "java":
            inner = {*path.packages_in("java"), *path.packages_in("")} - {"java"}
            yield from (f"{name}/" for name in sorted(inner))
            return
        for package in (each.rpartition("/")[0] for each in imported_classes(f"{parent}/Name")):
            yield from (f"{name}/" for name in path.packages_in(package))
            names = filter(str.isidentifier, path.classes_in(package))
            yield from (name for name in names if _may_be_imported(path, f"{package}/{name}"))
    except ClassFileError:
        return


def _may_be_imported(path: ClassPath, name: str) -> bool:
    """To read a class that is still a Java file would take a run of javac."""
    if not name.startswith("java/") and (source := path.source_of(name)):
        return "public " in source
    try:
        return path.obstacle(path.get(name)) is None
    except ClassFileError:
        return False
