"""`import resource "PATH" as NAME`, which is a `let` of the file's text."""

from __future__ import annotations

from transpiler.diagnostics import Diagnostic
from transpiler.inputs import MAX_RESOURCE_BYTES, LibrarySource
from transpiler.syntax import tree
from transpiler.syntax.header import resource_path


def with_resources(
    files: list[tree.File], library: LibrarySource, errors: list[Diagnostic]
) -> list[tree.File]:
    """Each file itself, or a copy that starts with a `let` in place of each such import."""
    taken = {node.name for file in files for node in file.statements if isinstance(node, tree.Let)}
    return [_with_lets(file, library, taken, errors) for file in files]


def _with_lets(
    file: tree.File, library: LibrarySource, taken: set[str], errors: list[Diagnostic]
) -> tree.File:
    resources = [node for node in file.imports if node.language == "resource"]
    if not resources:
        return file
    lets: list[tree.Stmt] = []
    for node in resources:
        span = node.path_start, node.path_end
        text, problem = _read(file, node, library)
        if problem:
            errors.append(Diagnostic(file.source, *span, *problem))
        if name := node.alias:
            if name.name in taken:
                message = f"this package already has a resource or a variable `{name.name}`"
                hint = "its files share such names: use that one, or choose another name"
                errors.append(Diagnostic(file.source, name.start, name.end, message, hint))
            taken.add(name.name)
            value = tree.StringLiteral(*span, text)
            lets.append(
                tree.Let(node.start, node.end, name.name, name.start, False, None, value, False)
            )
    imports = [node for node in file.imports if node not in resources]
    statements = [*lets, *file.statements]
    return tree.File(
        file.start, file.end, file.source, file.package, imports, file.mavens, statements
    )


def _read(
    file: tree.File, node: tree.Import, library: LibrarySource
) -> tuple[str, tuple[str, str] | None]:
    """The text, or else a message and a hint."""
    path = resource_path(file.source.path, node.path)
    if not node.alias:
        return "", ("a resource needs a name", "add `as NAME`")
    if path is None:
        return "", ("a resource's path must be relative", "give it from this file's directory")
    if library.read_resource is None:
        return "", None
    data = library.read_resource(path)
    if data is None:
        hint = "create it, or correct the path, which starts from this file's directory"
        return "", (f"there is no file at `{node.path}`", hint)
    if len(data) > MAX_RESOURCE_BYTES:
        message = f"this resource has over {MAX_RESOURCE_BYTES:,} bytes"
        return "", (message, "ship it beside the program, and use `readFile`")
    try:
        return data.decode(), None
    except UnicodeDecodeError as error:
        message = f"this resource is not UTF-8, at byte {error.start}"
        return "", (message, "convert it, or keep it as Base64 and use `std/encoding`")
