"""Finds `@maven` lines that nothing needs."""

from __future__ import annotations

from collections.abc import Mapping

from transpiler.diagnostics import Diagnostic
from transpiler.java_api.names import binary_names, imported_classes
from transpiler.syntax import tree

_HINT = "remove it, or end the line with `// lint: allow` if it is only loaded at run time"
# The parts of the JDK that load drivers and providers from the class path.
_PLUGGABLE = ("java/sql/", "java/security/", "java/util/ServiceLoader", "javax/")


def unused_artifacts(
    files: list[tree.File], artifacts: Mapping[str, frozenset[str]]
) -> list[Diagnostic]:
    classes = [meanings for file in files for meanings in _classes_named(file)]
    return [
        Diagnostic(
            file.source,
            maven.start,
            maven.end,
            f"nothing is imported from `{maven.coordinate}`",
            _HINT,
            "warning",
        )
        for file in files
        for maven in file.mavens
        if not _may_be_needed(None if maven.bom else artifacts.get(maven.coordinate), classes)
    ]


def _classes_named(file: tree.File) -> list[list[str]]:
    """For each, what it may mean."""
    imported = [imported_classes(each.path) for each in file.imports if each.language == "java"]
    return imported + [
        [each.target.name.rpartition(".")[0].replace(".", "/")]
        for each in file.statements
        if isinstance(each, tree.ExternJavaFun)
    ]


def _may_be_needed(entries: frozenset[str] | None, classes: list[list[str]]) -> bool:
    if entries is None:
        likeliest = (meanings[0] for meanings in classes)
        return any(
            not each.startswith("java/") or each.startswith(_PLUGGABLE) for each in likeliest
        )
    names = (name for meanings in classes for name in meanings)
    if any(f"{binary}.class" in entries for name in names for binary in binary_names(name)):
        return True
    services = "META-INF/services/"
    return any(entry.startswith(services) and entry != services for entry in entries)
