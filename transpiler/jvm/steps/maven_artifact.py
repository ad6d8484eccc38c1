"""The step that writes a library's part of a Maven repository."""

from __future__ import annotations

from typing import Any

from transpiler.driver.files import read_bytes, write_tree
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.manifest import MANIFEST
from transpiler.jvm.library import repository
from transpiler.jvm.library.archives import merged, unzipped
from transpiler.jvm.library.pom import About, Dependency, render_pom
from transpiler.jvm.toolchain.java_output import read_bundles
from transpiler.maven.requirement import Coordinate


def run(request: dict[str, Any]) -> None:
    """`own` jars go in whole. Of the other `inputs`, what a dependency has stays out."""
    own = Coordinate(*request["coordinate"])
    inputs = [JarInput(**fields) for fields in request["inputs"]]
    classes = merged([*map(JarInput, request["own"]), *inputs], repository.jar_attributes(own))
    kept = {MANIFEST, *(name for jar in request["own"] for name in unzipped(jar))}
    for jar in request["provided"] if inputs else ():
        for name, data in unzipped(jar).items():
            if name not in kept and not name.endswith("/") and classes.get(name) == data:
                del classes[name]

    dependencies = [
        *(Dependency(repository.runtime_coordinate(each)) for each in ("", *request["parsers"])),
        *(Dependency(Coordinate(*names), exclude) for names, exclude in request["dependencies"]),
    ]
    boms = [Coordinate(*each) for each in request["boms"]]
    pom = render_pom(own, About(**request["about"]), dependencies, boms)

    java, _ = read_bundles(request["java"])
    sources = {path: text.encode() for path, text in java.items()}
    sources |= {path: read_bytes(path) for path in request["sources"]}
    api = {path: java[path] for path in request["api"]}
    pages = repository.javadoc(str(own), api, request["classpath"])
    write_tree(request["output"], repository.artifact_files(own, pom, classes, sources, pages))
