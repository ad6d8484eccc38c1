"""Compiles `runtime/jvm`."""

from __future__ import annotations

import os
from collections.abc import Iterable

from transpiler.driver.cache import Cache, digest
from transpiler.driver.files import JVM_RUNTIME, remove_tree, write_tree
from transpiler.driver.standard_library import standard_files
from transpiler.ir.program import Library
from transpiler.jvm.target import JVM
from transpiler.jvm.toolchain.java_output import read_java
from transpiler.jvm.toolchain.javac.job import Job
from transpiler.jvm.toolchain.javac.session import Javac


def standard_java(libraries: list[Library]) -> dict[str, str]:
    """With no map to its Mochi lines, so that a panic has the line of the program that called."""
    from transpiler.jvm.emit import JavaOptions, generate
    from transpiler.jvm.emit.unit import STANDARD_PACKAGE

    options = JavaOptions(STANDARD_PACKAGE, runnable=False)
    outputs = [generate(each, options) for each in libraries]
    return {path: text for each in outputs for path, text in (each.sources | each.shared).items()}


def runtime_sources() -> dict[str, str]:
    standard = standard_files(JVM, standard_java)
    return read_java(JVM_RUNTIME) | {path: data.decode() for path, data in standard.items()}


def write_parser_sources(output: str, parsers: Iterable[str]) -> None:
    """With `runtime_sources`, all that javac needs of ours. Their libraries are jars in `lib`."""
    for parser in parsers:
        from transpiler.jvm.packaging.parsers import parser_sources, write_library_jar

        write_tree(output, parser_sources(parser))
        os.makedirs(f"{output}/lib", exist_ok=True)
        write_library_jar(parser, Cache(), f"{output}/lib/{parser}.jar")


def _job() -> Job:
    # Line numbers and the names of variables would add a quarter to the smallest program's jar.
    return Job(runtime_sources(), debug_tables=False)


def write_runtime_jar(javac: Javac, output: str) -> None:
    from transpiler.jvm.jar.inputs import JarInput
    from transpiler.jvm.jar.merge import write_jar

    classes = f"{output}.classes"
    write_tree(classes, javac.compile(_job()))
    write_jar(output, [JarInput(classes)])
    remove_tree(classes)


def cached_runtime_jar(javac: Javac) -> str:
    key = digest(javac.jdk.identity(), _job().encode(javac.jdk.feature))
    home = javac.cache.entry(
        "jvm-runtime", key, lambda home: write_runtime_jar(javac, f"{home}/runtime.jar"), keep=50
    )
    return f"{home}/runtime.jar"


def with_parsers(javac: Javac, runtime_jar: str, parsers: Iterable[str]) -> list[str]:
    jars = [runtime_jar]
    for parser in parsers:
        from transpiler.jvm.packaging.parsers import cached_parser_jar

        jars.append(cached_parser_jar(parser, javac, runtime_jar))
    return jars
