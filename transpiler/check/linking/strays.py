"""A file that a slip in its `package` clause has cut off from the names of its package."""

from __future__ import annotations

from transpiler.diagnostics import Diagnostic, did_you_mean, suggestion
from transpiler.syntax import tree

_NAMES_SHOWN = 3


def find_slip(file: tree.File, meant_package: str) -> Diagnostic | None:
    """It is an error only if the file turns out to lack names."""
    source, package = file.source, file.package
    if package and meant_package:
        message = f"no other file of this directory has `package {package.name}`"
        hint = suggestion(package.name, meant_package)
        return Diagnostic(source, package.start, package.end, message, hint)
    match file.statements[:2]:
        case [tree.ExprStatement(value=tree.Name() as word), tree.ExprStatement(value=tree.Name())]:
            if not package and (near := did_you_mean(word.name, ["package"])):
                return Diagnostic(source, word.start, word.end, "this is no `package` clause", near)
    return None


def with_its_cost(slip: Diagnostic, missing: list[str]) -> Diagnostic:
    clause = slip.source.line_text(slip.source.line(slip.start)).split()
    names = [f"`{name}`" for name in dict.fromkeys(missing) if name not in clause]
    more = f" and {len(names) - _NAMES_SHOWN} more" if names[_NAMES_SHOWN:] else ""
    cost = f", so this file lacks {', '.join(names[:_NAMES_SHOWN])}{more}" if names else ""
    return Diagnostic(slip.source, slip.start, slip.end, slip.message + cost, slip.hint)
