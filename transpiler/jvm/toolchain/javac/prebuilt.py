"""The javac tool as an input, for a step on a worker, where nothing outlives the step."""

from __future__ import annotations

import os

from transpiler.driver.cache import Cache
from transpiler.driver.files import read_bytes, write_tree
from transpiler.jvm.toolchain.javac.session import (
    ENVIRONMENT,
    JVM_OPTIONS,
    TOOL_MAIN,
    Javac,
    write_tool_jar,
)
from transpiler.jvm.toolchain.jdk import Jdk

_JAR = "__javac.jar"
_CLASSES = "__javac.classes"


def _java(jdk: Jdk, home: str) -> list[str]:
    """A class-data archive holds the path and the time of its jar, so both are fixed."""
    write_tree(".", {_JAR: read_bytes(f"{home}/tool.jar")})
    os.utime(_JAR, (1, 1))
    return [jdk.tool("java"), *JVM_OPTIONS, "-cp", _JAR]


def write_tool(jdk: Jdk, home: str) -> None:
    """It is in the key of every javac step, so it must be the same bytes whoever builds it.

    An archive that is dumped from a sorted list is, and one that is written at exit is not.
    """
    import subprocess

    def run(*command: str, job: bytes = b"") -> None:
        subprocess.run(command, input=job, env=ENVIRONMENT, capture_output=True, check=False)

    rehearsal = write_tool_jar(jdk, os.path.abspath(home))
    java = _java(jdk, home)
    run(*java, f"-XX:DumpLoadedClassList={_CLASSES}", TOOL_MAIN, job=rehearsal)
    lines = read_bytes(_CLASSES).decode().splitlines()
    loaded = sorted({line.partition(" id: ")[0] for line in lines if not line.startswith("#")})
    write_tree(".", {_CLASSES: "".join(f"{line}\n" for line in loaded)})
    # A JDK that cannot write the archive only starts more slowly.
    dump = ("-Xshare:dump", "-Xms256m", "-Xmx256m", f"-XX:SharedClassListFile={_CLASSES}")
    run(*java, *dump, f"-XX:SharedArchiveFile={home}/tool.jsa")


class PrebuiltJavac(Javac):
    def __init__(self, jdk: Jdk, cache: Cache, home: str) -> None:
        super().__init__(jdk, cache)
        self._home = home

    def command(self) -> list[str]:
        archive = f"-XX:SharedArchiveFile={self._home}/tool.jsa"
        return [*_java(self.jdk, self._home), archive, TOOL_MAIN]
