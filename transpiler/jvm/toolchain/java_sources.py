"""The classes of the Java files under the source roots, for an editor, which has no build."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterable
from tempfile import TemporaryDirectory

from transpiler.driver.files import list_tree, read_bytes
from transpiler.java_api import RELEASE
from transpiler.java_api.errors import ClassFileError
from transpiler.jvm.toolchain.javac.session import ENVIRONMENT, JVM_OPTIONS
from transpiler.jvm.toolchain.jdk import Jdk

_MOST_SECONDS = 60


class JavaSources:
    """A file is compiled when one of its classes is first read. `watch` is told of each."""

    origin = "the source roots"

    def __init__(
        self, jdk: Jdk, roots: list[str], jars: list[str], watch: Callable[[str], None]
    ) -> None:
        self._jdk = jdk
        self._roots = roots
        self._jars = jars
        self._watch = watch
        self._classes: dict[str, bytes] = {}
        # By each file that has been compiled, what javac had against it.
        self._complaints: dict[str, str] = {}

    def read(self, name: str) -> bytes | None:
        path = None if name in self._classes else self._file_of(name)
        if path and path not in self._complaints:
            self._complaints[path] = self._compile(path)
        if path and self._complaints[path]:
            raise ClassFileError(self._complaints[path])
        return self._classes.get(name)

    def source_of(self, name: str) -> str | None:
        path = self._file_of(name)
        return path and read_bytes(path).decode(errors="replace")

    def exports(self, package: str) -> bool:
        return True

    def classes_in(self, package: str) -> Iterable[str]:
        names = (each.name for each in self._entries(package))
        return [name.removesuffix(".java") for name in names if name.endswith(".java")]

    def packages_in(self, package: str) -> Iterable[str]:
        return [each.name for each in self._entries(package) if _holds_java(each.path)]

    def _entries(self, package: str) -> list[os.DirEntry[str]]:
        directories = filter(os.path.isdir, (os.path.join(root, package) for root in self._roots))
        return [entry for directory in directories for entry in os.scandir(directory)]

    def _file_of(self, name: str) -> str | None:
        for root in self._roots:
            self._watch(path := os.path.join(root, name.partition("$")[0] + ".java"))
            if os.path.isfile(path):
                return path
        return None

    def _compile(self, path: str) -> str:
        with TemporaryDirectory() as output:
            command = [
                *(self._jdk.tool("javac"), *(f"-J{option}" for option in JVM_OPTIONS)),
                # No annotation processor or plugin of the folder's may run.
                *("-proc:none", "-processorpath", output),
                *("--release", str(RELEASE), "-nowarn", "-d", output),
                *("-cp", os.pathsep.join([output, *self._jars])),
                *("-sourcepath", os.pathsep.join(self._roots), path),
            ]
            try:
                done = subprocess.run(
                    command,
                    cwd=output,
                    env=ENVIRONMENT,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_MOST_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired:
                return f"javac took over {_MOST_SECONDS} seconds"
            for file in list_tree(output):
                self._file_of(name := file.removesuffix(".class"))
                self._classes[name] = read_bytes(os.path.join(output, file))
        said = done.stderr.decode(errors="replace").partition("\n")[0]
        return f"javac says {said}" if done.returncode else ""


def _holds_java(directory: str) -> bool:
    """Only the first directories are searched, since a root may hold any number of others."""
    walk = zip(range(50), os.walk(directory), strict=False)
    return any(name.endswith(".java") for _, (_, _, names) in walk for name in names)
