"""Formats and lints files on disk."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZipFile

from transpiler.diagnostics import CompileError, Diagnostic
from transpiler.lint import lint_package
from transpiler.source import SourceFile
from transpiler.syntax import tree
from transpiler.syntax.format import format_source
from transpiler.syntax.parser import parse


def format_files(paths: Iterable[str], check: bool = False) -> list[str]:
    """Formats the files, or with `check` leaves them alone. Returns those that needed it.

    If any file has a syntax error, this raises `CompileError` and writes nothing.
    """
    changed: dict[str, bytes] = {}
    errors: list[Diagnostic] = []
    for path in paths:
        data = Path(path).read_bytes()
        try:
            text = format_source(SourceFile.from_bytes(path, data))
        except CompileError as error:
            errors += error.diagnostics
            continue
        # Git converts line endings on checkout; `--check` must pass with either kind.
        if data.partition(b"\n")[0].endswith(b"\r"):
            text = text.replace("\n", "\r\n")
        if text.encode() != data:
            changed[path] = text.encode()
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
    paths: list[str], context: list[str], artifacts: Mapping[str, list[str]]
) -> list[Diagnostic]:
    """The findings and syntax errors in `paths`.

    `context` holds the other files of their packages; `artifacts`, each coordinate's jars.
    """
    packages: dict[tuple[str, str], list[tree.File]] = {}
    found: list[Diagnostic] = []
    wanted = set(paths)
    broken: dict[str, list[str]] = {}
    for path in dict.fromkeys([*paths, *context]):
        try:
            file = parse(SourceFile.from_bytes(path, Path(path).read_bytes()))
        except CompileError as error:
            found += error.diagnostics
            broken.setdefault(os.path.dirname(path), []).append(path)
        else:
            name = file.package.name if file.package else path
            packages.setdefault((os.path.dirname(path), name), []).append(file)
    entries = {coordinate: _entries(jars) for coordinate, jars in artifacts.items()}
    for (directory, _), files in packages.items():
        # A file that does not parse may hold the only use of a name.
        if not (files[0].package and directory in broken):
            found += lint_package(files, entries)
        elif any(each.source.path in wanted for each in files):
            # Its errors are why this package could not be linted.
            wanted.update(broken[directory])
    return [each for each in found if each.source.path in wanted]


def _entries(jars: list[str]) -> frozenset[str]:
    names: set[str] = set()
    for jar in jars:
        with ZipFile(jar) as archive:
            names.update(archive.namelist())
    return frozenset(names)
