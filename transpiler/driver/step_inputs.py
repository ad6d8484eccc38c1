"""Reads a library, and what it is compiled against, as the plugin describes them to a step."""

from __future__ import annotations

from transpiler.compiler import Interface
from transpiler.driver.back_end import BackEnd
from transpiler.driver.files import read_bytes, read_resource
from transpiler.driver.project.standard_modules import read_any_source
from transpiler.inputs import LibrarySource, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def library_source(library: dict[str, Any]) -> LibrarySource:
    imports = {(file, path): name for file, path, name in library["imports"]}
    files = list(map(read_any_source, library["files"]))
    inner, meant = library["inner_names"], library.get("meant_package", "")
    return LibrarySource(library["name"], files, imports, inner, meant, _resource)


def _resource(path: str) -> bytes | None:
    """What lies above the sandbox is no input of the step."""
    return None if path.startswith("../") else read_resource(".", path)


def interfaces(request: dict[str, Any]) -> dict[str, Interface]:
    return {
        name: Interface.from_text(read_bytes(path).decode())
        for name, path in request["interfaces"].items()
    }


def options(request: dict[str, Any], back_end: BackEnd) -> Options:
    return Options(
        back_end.target,
        request["library"]["strict_int"],
        request["tests"],
        java_classes=back_end.host_classes(request["classpath"], request["cache"]),
    )
