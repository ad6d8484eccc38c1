"""The step that writes the runtime's part of a Maven repository, or that of one of its parsers."""

from __future__ import annotations

import re
from typing import Any

from transpiler.driver.files import JVM_RUNTIME, write_tree
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.library import repository
from transpiler.jvm.library.archives import merged
from transpiler.jvm.library.pom import About, Dependency, render_pom
from transpiler.jvm.packaging.parsers import parser_sources
from transpiler.jvm.toolchain.java_output import read_java

_FOR_JAVA_CALLERS = re.compile(
    r"dev/mochi/runtime/(api/\w+|BigRational|Exit|Option|Panic|Result)\.java"
)


def run(request: dict[str, Any]) -> None:
    parser, jar = request["parser"], request["jar"]
    own = repository.runtime_coordinate(parser)
    java = parser_sources(parser) if parser else read_java(JVM_RUNTIME)
    job = f"reads {parser.upper()} for" if parser else "is called by"
    about = About(f"The part of Mochi's runtime that {job} compiled Mochi code.")
    needs = [Dependency(repository.runtime_coordinate())] if parser else []
    api = {path: text for path, text in java.items() if _FOR_JAVA_CALLERS.fullmatch(path)}
    files = repository.artifact_files(
        own,
        render_pom(own, about, needs),
        merged([JarInput(jar)], repository.jar_attributes(own)),
        {path: text.encode() for path, text in java.items()},
        repository.javadoc(str(own), api, [jar]),
    )
    write_tree(request["output"], files)
