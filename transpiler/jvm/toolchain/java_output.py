"""Java sources, in the form that a javac `Job` takes."""

from __future__ import annotations

from transpiler.driver.files import read_bytes, read_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit import JavaOutput


def line_maps(output: JavaOutput) -> dict[str, str]:
    return {
        path: f"{' '.join(map(str, each.lines))}\n{each.file}"
        for path, each in output.line_maps.items()
    }


def bundle(sources: dict[str, str], maps: dict[str, str]) -> str:
    """One file for many, as it passes from step to step."""
    import json

    return json.dumps({"sources": sources, "line_maps": maps}, sort_keys=True)


def read_bundles(paths: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The sources and the line maps of them all."""
    import json

    sources: dict[str, str] = {}
    maps: dict[str, str] = {}
    for path in paths:
        contents = json.loads(read_bytes(path))
        sources |= contents["sources"]
        maps |= contents["line_maps"]
    return sources, maps


def read_java(directory: str) -> dict[str, str]:
    files = read_tree(directory)
    return {path: data.decode() for path, data in files.items() if path.endswith(".java")}
