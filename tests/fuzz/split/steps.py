"""Builds a repository through the real steps, as the rules do, without the cost of Pants.

Each step runs in a sandbox that holds only its inputs, and is not run again for the same ones.
"""

from __future__ import annotations

import json
from contextlib import chdir, redirect_stdout
from functools import cache
from io import BytesIO, StringIO
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from transpiler.cli.step import find_step
from transpiler.driver.cache import Cache, digest
from transpiler.driver.files import read_tree, write_tree

Files = dict[str, bytes]
_RUNTIME = "runtime.jar"


class DefinedTwice(Exception):
    pass


class StepBuild:
    """A new one has nothing cached."""

    def __init__(self) -> None:
        self._results: dict[str, tuple[Files, Any]] = {}

    def run(self, name: str, request: dict[str, Any], inputs: Files) -> tuple[Files, Any]:
        """The files that the step wrote, and what it printed."""
        key = digest(name, json.dumps(request), sorted(inputs.items()))
        if key not in self._results:
            step = find_step(name)
            with TemporaryDirectory() as sandbox, chdir(sandbox):
                write_tree(".", inputs)
                with redirect_stdout(StringIO()) as said:
                    step.run(json.loads(json.dumps(request)))
                written = {p: data for p, data in read_tree(".").items() if p not in inputs}
            self._results[key] = written, json.loads(said.getvalue() or "null")
        return self._results[key]

    def jar(self, sources: Files, entry: str) -> bytes:
        libraries = self._libraries(sources, entry)
        made: Files = {}
        # By library, those whose stubs its dependents get.
        surfaces: dict[str, list[str]] = {}
        jars: Files = {}
        shared: dict[str, None] = {}
        shared_stubs: dict[str, None] = {}
        for library in libraries:
            name = library["name"]
            imported = dict.fromkeys(other for _, _, other in library["imports"])
            interfaces = {other: _file(other, "interface") for other in imported}
            kinds = ("interface", "stubs", "java", "shared", "jar")
            outputs = {kind: _file(name, kind) for kind in kinds}
            stubs = sorted({path for other in imported for path in surfaces[other]})
            request = {"library": library, "interfaces": interfaces, **outputs, "classpath": []}
            request |= {"target": "jvm", "tests": False, "base_package": None, "cache": None}
            request |= {"imported_stubs": stubs, "javac": _javac_settings([_RUNTIME])}
            inputs = _only(sources, library["files"]) | _only(made, [*interfaces.values(), *stubs])
            written, said = self.run("transpile", request, inputs | _runtime())
            made |= written
            surfaces[name] = [_file(other, "stubs") for other in (*said["mentions"], name)]
            own = [outputs["shared"]] * said["shares"]
            if said["compiled"]:
                jars |= _only(written, [outputs["jar"]])
            else:
                jars |= self._javac([outputs["java"]], stubs + own, outputs["jar"], made)
            if own:
                shared |= dict.fromkeys(own)
                shared_stubs |= dict.fromkeys([*stubs, *surfaces[name]])
        if shared:
            _require_one_text(_only(made, shared))
            jars |= self._javac(list(shared), list(shared_stubs), "types.jar", made)
        _require_one_file(jars)
        listed = [*({"path": path} for path in jars), {"path": _RUNTIME, "prune": True}]
        request = {"output": "app.jar", "inputs": listed, "main_class": said["classes"]["main"]}
        return self.run("jar", request, jars | _runtime())[0]["app.jar"]

    def crate(self, sources: Files, entry: str) -> Files:
        request = {"libraries": self._libraries(sources, entry), "exported": [], "form": "main"}
        request |= {"strict_int": False, "wasi": False, "default_name": "app", "output": "."}
        request |= {"name": None, "version": "0.1.0", "description": None, "license": None}
        return self.run("rust_crate", request, sources)[0]

    def _libraries(self, sources: Files, entry: str) -> list[dict[str, Any]]:
        """Those that the entry needs, each after its imports."""
        _, headers = self.run("scan", {"files": sorted(sources)}, sources)
        errors = [each["error"] for each in headers.values() if "error" in each]
        assert not errors, errors
        files = {path: header | {"importable": True} for path, header in headers.items()}
        _, graph = self.run("resolve_imports", {"files": files, "roots": ["."]}, {})
        assert not graph["problems"], graph["problems"]
        found, needed = graph["libraries"], {graph["files"][entry]}
        for position in reversed(range(len(found))):
            if position in needed:
                needed.update(other for _, _, other in found[position]["imports"])
        libraries = [found[position] | {"strict_int": False} for position in sorted(needed)]
        for each in libraries:
            each["imports"] = [
                (file, path, found[to]["name"]) for file, path, to in each["imports"]
            ]
        return libraries

    def _javac(self, java: list[str], stubs: list[str], output: str, made: Files) -> Files:
        request = {"java": java, "stubs": stubs, "output": output}
        inputs = _only(made, [*java, *stubs]) | _runtime()
        return self.run("javac", request | _javac_settings([_RUNTIME]), inputs)[0]


def _javac_settings(classpath: list[str]) -> dict[str, Any]:
    return {"warm": True, "cache": Cache().directory("split-programs"), "classpath": classpath}


@cache
def _runtime() -> Files:
    return StepBuild().run("jvm_runtime", {"output": _RUNTIME, **_javac_settings([])}, {})[0]


def _file(library: str, kind: str) -> str:
    return f"{digest(library)}.{kind}"


def _only(files: Files, paths: Any) -> Files:
    return {path: files[path] for path in paths}


def _require_one_text(bundles: Files) -> None:
    texts: dict[str, str] = {}
    for bundle in bundles.values():
        for path, text in json.loads(bundle)["sources"].items():
            if texts.setdefault(path, text) != text:
                raise DefinedTwice(f"two libraries give different texts for {path}")


def _require_one_file(jars: Files) -> None:
    """On a disk that ignores case, and allows a name 255 bytes."""
    seen: set[str] = set()
    for jar in jars.values():
        for path in ZipFile(BytesIO(jar)).namelist():
            assert all(len(part.encode()) <= 255 for part in path.split("/")), path
            if path.lower() in seen:
                raise DefinedTwice(f"two classes would share the file {path}")
            seen.add(path.lower())
