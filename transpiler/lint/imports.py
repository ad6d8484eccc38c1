"""Finds the imports that a file does not use."""

from __future__ import annotations

import re
from collections.abc import Container

from transpiler.diagnostics import Diagnostic, Fix
from transpiler.syntax import tree

_REST_OF_LINE = re.compile(r"[ \t;]*((//|#).*)?(\n|\Z)")


class Libraries:
    """What is known of the libraries that imports name. This one knows nothing."""

    def imported_package(self, file: tree.File, node: tree.Import) -> str | None:
        return None

    def has_effects(self, file: tree.File, node: tree.Import) -> bool:
        """Whether its top level, or that of one below it, may do more than declare."""
        return node.language is None


def unused_imports(file: tree.File, used: Container[str], libraries: Libraries) -> list[Diagnostic]:
    found = []
    for node in file.imports:
        name = node.binds(libraries.imported_package(file, node))
        if not name.startswith("_") and name not in used:
            message = f"the import `{name}` is never used"
            hint = "remove it, or write `as _` to keep it for what its top level does"
            edits = [(*_with_its_line(file.source.text, node), "")]
            fix = Fix(f"Remove the import `{name}`", edits, not libraries.has_effects(file, node))
            found.append(
                Diagnostic(file.source, node.start, node.end, message, hint, "warning", fix)
            )
    return found


def _with_its_line(text: str, node: tree.Node) -> tuple[int, int]:
    start, rest = text.rfind("\n", 0, node.start) + 1, _REST_OF_LINE.match(text, node.end)
    is_alone = rest and not text[start : node.start].strip()
    return (start, rest.end()) if rest and is_alone else (node.start, node.end)
