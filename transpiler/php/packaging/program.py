"""A program's directory: its classes, the runtime's, and the script that starts it."""

from __future__ import annotations

from collections.abc import Mapping

from transpiler.driver.stamp import checked_version
from transpiler.php.emit.code import listed, quote
from transpiler.php.emit.names import PROGRAM
from transpiler.php.emit.unit import module_of
from transpiler.php.packaging.runtime import HOME, runtime_for, template
from transpiler.php.packaging.sources import Files, Sources

MAIN = "main.php"
_STAMPED = f"{HOME}Build.php"


def directory_of(program: Sources, tests: bool = False) -> Files:
    return with_scripts(program, {MAIN: "tests.php" if tests else MAIN})


def with_scripts(program: Sources, templates: Mapping[str, str]) -> Files:
    """`templates` has the name of one for each path."""
    library, file = program.entry
    values = {
        "ENTRY_MODULE": module_of(PROGRAM, library),
        "EXTENSIONS": f"[{listed(map(quote, program.extensions))}]",
        "ENTRY_FILE": quote(file),
    }
    scripts = {}
    for path, name in {"autoload.php": "autoload.php", **templates}.items():
        text = template(name)
        for placeholder, value in values.items():
            text = text.replace(placeholder, value)
        scripts[path] = text.encode()
    code = [text for path, text in (scripts | program.files).items() if path.endswith(".php")]
    classes = program.files | runtime_for(code)
    if (version := checked_version(program.version)) and _STAMPED in classes:
        classes[_STAMPED] = classes[_STAMPED].replace(b"''", quote(version).encode())
    return scripts | {f"src/{path}": text for path, text in classes.items()}
