"""What `mochic` builds with javac."""

from __future__ import annotations

import os
import sys

from transpiler.driver.cache import KEPT_PROGRAMS, Cache, digest
from transpiler.driver.files import remove_tree, write_tree
from transpiler.driver.request import BuildRequest
from transpiler.jvm.packaging.program import JavaProgram
from transpiler.jvm.packaging.runtime import cached_runtime_jar, with_parsers
from transpiler.jvm.toolchain.javac.session import Javac, tool_key
from transpiler.jvm.toolchain.javac.warm import WarmJavac
from transpiler.jvm.toolchain.jdk import find_jdk


def classes(request: BuildRequest, output: str) -> None:
    """The uberjar, unpacked: a class path by itself, whose manifest names the main class."""
    from zipfile import ZipFile

    uberjar(request, f"{output}.jar")
    with ZipFile(f"{output}.jar") as jar:
        jar.extractall(output)


def uberjar(request: BuildRequest, output: str) -> None:
    from transpiler.jvm.jar.inputs import JarInput
    from transpiler.jvm.jar.manifest import program_attributes
    from transpiler.jvm.jar.merge import write_jar

    packaging = request.packaging
    manifest = program_attributes(request.jvm_options, packaging.version, dict(packaging.manifest))
    program = JavaProgram(request)
    own_classes = f"{output}.classes"
    with Javac(find_jdk(), Cache()) as javac:
        runtime = with_parsers(javac, cached_runtime_jar(javac), program.parsers)
        write_tree(own_classes, javac.compile(program.javac_job(runtime)))
    inputs = [JarInput(own_classes), *(JarInput(jar, prune=True) for jar in runtime), *program.jars]
    notices = write_jar(
        output,
        inputs,
        main_class=program.main_class,
        manifest=manifest,
        allow_duplicate_classes=packaging.allow_duplicate_classes,
        duplicate_resources=dict(packaging.duplicate_resources),
        build_version=packaging.build_version,
    )
    for notice in notices:
        print(notice, file=sys.stderr)
    remove_tree(own_classes)


def command(request: BuildRequest, tests: bool) -> list[str] | None:
    """What runs the program, or its tests if it has any. The classes stay in the cache."""
    program = JavaProgram(request, tests)
    main_class = program.test_class if tests else program.main_class
    if main_class is None:
        return None
    jdk, cache = find_jdk(), Cache()
    # Whoever runs a program is likely to edit it and run it again.
    with WarmJavac(jdk, cache) as javac:
        runtime = with_parsers(javac, cached_runtime_jar(javac), program.parsers)
        job = program.javac_job(runtime)
        key = digest(tool_key(jdk), job.encode(jdk.feature), [*map(_stamps, job.class_path)])
        home = cache.entry(
            "jvm-programs", key, lambda home: write_tree(home, javac.compile(job)), KEPT_PROGRAMS
        )
    class_path = os.pathsep.join([home, *program.class_path(runtime)])
    return [jdk.tool("java"), *request.jvm_options, "-cp", class_path, main_class]


def _stamps(entry: str) -> list[object]:
    """Changes when a jar or a directory does. javac copies constants and signatures out of it."""
    paths = [entry] if os.path.isfile(entry) else []
    for directory, _, names in os.walk(entry, followlinks=True):
        paths += (os.path.join(directory, n) for n in names if n.endswith((".class", ".java")))
    states = ((path, os.stat(path)) for path in sorted(paths) if os.path.exists(path))
    # Build tools put the time of modification back. Nothing can put back the time of change.
    return [(path, state.st_size, state.st_ctime_ns, state.st_ino) for path, state in states]
