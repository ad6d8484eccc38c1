"""Finds a `main` that nothing calls. It is not special, so the program would do nothing."""

from __future__ import annotations

from transpiler.diagnostics import Diagnostic, Fix
from transpiler.syntax import tree


def idle_main(files: list[tree.File]) -> list[Diagnostic]:
    statements = [(file, node) for file in files for node in file.statements]
    functions = {node.name: (f, node) for f, node in statements if isinstance(node, tree.FunDecl)}
    if "main" not in functions:
        return []
    file, main = functions["main"]
    is_program = file.package.name == "main" if file.package else _is_named_main(file)
    if main.exported and not is_program:
        return []
    pending: list[tree.Node] = [
        node
        for _, node in statements
        if not isinstance(node, tree.FunDecl | tree.Test)
        or (isinstance(node, tree.FunDecl) and node.exported and node is not main)
    ]
    while pending:
        for part in tree.walk(pending.pop()):
            if isinstance(part, tree.Name) and part.name in functions:
                pending.append(functions.pop(part.name)[1])
    if "main" not in functions:
        return []
    source, end = file.source, len(file.source.text)
    call = ("\n" if source.text.endswith("\n") else "\n\n") + "main()\n"
    fix = None if main.params else Fix("Call `main()` at the end of the file", [(end, end, call)])
    hint = "`main` is not special: call it with `main()` at the end of the file"
    span = main.name_start, main.name_start + len("main")
    return [Diagnostic(source, *span, "the program never calls `main`", hint, "warning", fix)]


def _is_named_main(file: tree.File) -> bool:
    return file.source.path.rpartition("/")[2] == "main.mochi"
