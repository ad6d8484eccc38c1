"""What `mochic` builds of a library, for a Java or an Android build to use."""

from __future__ import annotations

from pathlib import Path

from transpiler.driver.cache import Cache
from transpiler.driver.files import write_tree
from transpiler.driver.request import BuildRequest
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.library.android import android_runtime, archive
from transpiler.jvm.library.archives import unzipped
from transpiler.jvm.packaging.program import JavaProgram
from transpiler.jvm.packaging.runtime import cached_runtime_jar, with_parsers
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk


def classes(request: BuildRequest, output: str) -> None:
    """The runtime is whole, so that one module's copy serves every other on a class path."""
    program = JavaProgram(request)
    with Javac(find_jdk(), Cache()) as javac:
        runtime = with_parsers(javac, cached_runtime_jar(javac), program.parsers)
        write_tree(output, javac.compile(program.javac_job(runtime)))
    for jar in runtime:
        files = unzipped(jar).items()
        write_tree(output, {n: data for n, data in files if not n.endswith(("/", "MANIFEST.MF"))})


def aar(request: BuildRequest, output: str) -> None:
    program = JavaProgram(request)
    own, runtime_jar = f"{output}.classes", f"{output}.runtime.jar"
    with Javac(find_jdk(), Cache()) as javac:
        plain, *parsers = with_parsers(javac, cached_runtime_jar(javac), program.parsers)
        write_tree(own, javac.compile(program.javac_job([plain, *parsers])))
        Path(runtime_jar).write_bytes(android_runtime(javac, plain))
    package, locked = program.main_class.rpartition(".")[0], [j for j in program.jars if j.pinned]
    Path(output).write_bytes(archive(package, [JarInput(own)], [runtime_jar, *parsers], locked))
