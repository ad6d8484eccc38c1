"""Warnings about programs that compile: code that does nothing, cannot run, or drops a failure."""

from __future__ import annotations

import re
from collections.abc import Mapping

from transpiler.check.model.findings import Findings
from transpiler.diagnostics import Diagnostic
from transpiler.lint.artifacts import unused_artifacts
from transpiler.lint.entry_point import idle_main
from transpiler.lint.imports import Libraries
from transpiler.lint.names import unused_names
from transpiler.lint.reachability import unreachable_code
from transpiler.lint.results import lost_results
from transpiler.source import SourceFile
from transpiler.syntax import tree

_ALLOW = re.compile(r"(//|#|/\*) *lint: *allow\b")


def lint_package(
    files: list[tree.File],
    artifacts: Mapping[str, frozenset[str]] | None = None,
    libraries: Libraries | None = None,
) -> list[Diagnostic]:
    """`files` share one namespace. `artifacts` gives the entries in each coordinate's jars."""
    found = idle_main(files)
    mains = {(each.source, each.start) for each in found}
    unused = unused_names(files, libraries or Libraries())
    found += [each for each in unused if (each.source, each.start) not in mains]
    found += unused_artifacts(files, artifacts or {})
    for file in files:
        found += unreachable_code(file)
    return [each for each in found if not _is_allowed(each)]


def lint_checked(findings: Findings, sources: list[SourceFile]) -> list[Diagnostic]:
    """The warnings that take types."""
    found = lost_results(findings, {source.path: source for source in sources})
    return [each for each in found if not _is_allowed(each)]


def _is_allowed(finding: Diagnostic) -> bool:
    source = finding.source
    return _ALLOW.search(source.line_text(source.line(finding.start))) is not None
