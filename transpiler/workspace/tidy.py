"""Formats, lints and fixes files on disk."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from zipfile import ZipFile

from transpiler.diagnostics import CompileError, Diagnostic, edited
from transpiler.source import SourceFile, is_standard
from transpiler.syntax.format import format_source
from transpiler.workspace.checking import Workspace
from transpiler.workspace.files import canonical, on_disk


def formatted(workspace: Workspace, source: SourceFile, path: str) -> str:
    graph = workspace.graph
    return format_source(source, lambda node: graph.has_effects(graph.files[path].tree, node))


def format_files(workspace: Workspace, paths: Iterable[str], check: bool = False) -> list[str]:
    """Formats the files, or with `check` leaves them alone. Returns those that needed it.

    If any file has a syntax error, this raises `CompileError` and writes nothing.
    """
    return _rewrite(paths, lambda s: formatted(workspace, s, canonical(s.path)), check)


def fix_files(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    """Applies the safe fixes, and returns the files that had any."""
    return _rewrite(paths, lambda source: _fixed(workspace, source), check=False)


def _fixed(workspace: Workspace, source: SourceFile) -> str:
    path, text = canonical(source.path), source.text
    fixes = [each.fix for each in workspace.warnings(path) if each.fix and each.fix.safe]
    if not fixes:
        return text

    def is_harmless(new_text: str) -> bool:
        package = workspace.graph.package_files(path)
        before = sum(len(workspace.errors(each)) for each in package)
        with workspace.trying({path: new_text}):
            return sum(len(workspace.errors(each)) for each in package) <= before

    if not is_harmless(edited(text, (edit for fix in fixes for edit in fix.edits))):
        fixes = [fix for fix in fixes if is_harmless(edited(text, fix.edits))]
    fixed = edited(text, (edit for fix in fixes for edit in fix.edits))
    was_tidy = formatted(workspace, source, path) == text
    return formatted(workspace, SourceFile(source.path, fixed), path) if was_tidy else fixed


def _rewrite(paths: Iterable[str], change: Callable[[SourceFile], str], check: bool) -> list[str]:
    changed: dict[str, bytes] = {}
    errors: list[Diagnostic] = []
    for path in paths:
        data = Path(path).read_bytes()
        try:
            text = change(SourceFile.from_bytes(path, data))
        except CompileError as error:
            errors += error.diagnostics
            continue
        # Git converts line endings on checkout; `--check` must pass with either kind.
        if data.partition(b"\n")[0].endswith(b"\r"):
            text = text.replace("\n", "\r\n")
        if (new := text.encode(errors="surrogateescape")) != data:
            changed[path] = new
    if errors:
        raise CompileError(errors)
    if not check:
        for path, data in changed.items():
            _replace(Path(path).resolve(), data)
    return list(changed)


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(data)
        shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def lint_files(
    workspace: Workspace, paths: Iterable[str], artifacts: Mapping[str, list[str]]
) -> list[Diagnostic]:
    """The warnings, or else the syntax errors that stand in their way.

    `artifacts` has each `@maven` coordinate's jars.
    """
    workspace.artifacts = {coordinate: _entries(jars) for coordinate, jars in artifacts.items()}
    found: list[Diagnostic] = []
    for path in existing(paths):
        package = [workspace.files[each] for each in workspace.graph.package_files(path)]
        found += [error for file in package for error in file.parsed.errors]
        found += workspace.warnings(path)
    return from_here(found)


def existing(paths: Iterable[str]) -> list[str]:
    """To a workspace, a file that cannot be read is empty. To a command, it is an error."""
    for path in (paths := list(paths)):
        open(path, "rb").close()
    return list(map(canonical, paths))


def from_here(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The same, with paths from the working directory."""
    sources: dict[SourceFile, SourceFile] = {}
    shown = []
    for each in diagnostics:
        if each.source not in sources:
            path = os.path.relpath(on_disk(each.source.path))
            is_far = is_standard(each.source.path) and path.startswith("..")
            sources[each.source] = SourceFile(
                each.source.path if is_far else path, each.source.text
            )
        span = sources[each.source], each.start, each.end
        shown.append(Diagnostic(*span, each.message, each.hint, each.severity))
    return shown


def _entries(jars: list[str]) -> frozenset[str]:
    names: set[str] = set()
    for jar in jars:
        with ZipFile(jar) as archive:
            names.update(archive.namelist())
    return frozenset(names)
