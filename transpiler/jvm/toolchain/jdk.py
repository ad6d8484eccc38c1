"""Finds the JDK."""

from __future__ import annotations

import os
import re

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes

OLDEST = 21
_ADVICE = f"Install JDK {OLDEST} or later, and set JAVA_HOME to its directory."


class Jdk:
    __slots__ = ("feature", "home", "version")

    def __init__(self, home: str) -> None:
        self.home = os.path.realpath(home)
        release = os.path.join(self.home, "release")
        text = read_bytes(release).decode(errors="replace") if os.path.isfile(release) else ""
        # Java 8 calls itself 1.8.
        match = re.search(r'^JAVA_VERSION="((?:1\.)?(\d+).*)"', text, re.MULTILINE)
        if not match:
            raise BuildError(f"{home} is not a JDK: it has no `release` file. {_ADVICE}")
        self.version = match[1]
        self.feature = int(match[2])

    def tool(self, name: str) -> str:
        path = os.path.join(self.home, "bin", name)
        if not os.path.isfile(path):
            raise BuildError(f"{self.home} is not a whole JDK: it has no bin/{name}. {_ADVICE}")
        return path

    def identity(self) -> tuple[object, ...]:
        """Changes when this JDK is moved or replaced. It is a key for this machine only."""
        modules = os.stat(os.path.join(self.home, "lib", "modules"))
        return self.home, self.version, modules.st_size, modules.st_mtime_ns


def find_jdk() -> Jdk:
    """The JDK of `JAVA_HOME`, or else the one whose `javac` is on `PATH`."""
    home = os.environ.get("JAVA_HOME")
    if home and not os.path.isfile(os.path.join(home, "bin", "javac")):
        raise BuildError(f"JAVA_HOME is {home}, which is not a JDK: it has no bin/javac. {_ADVICE}")
    jdk = Jdk(home or _home_on_path())
    if jdk.feature < OLDEST:
        raise BuildError(f"{jdk.home} is JDK {jdk.version}, which is too old. {_ADVICE}")
    return jdk


def _home_on_path() -> str:
    import shutil
    import subprocess

    javac = shutil.which("javac")
    if not javac:
        raise BuildError(f"found no JDK: JAVA_HOME is unset and `javac` is not on PATH. {_ADVICE}")
    home = os.path.dirname(os.path.dirname(os.path.realpath(javac)))
    if os.path.isfile(os.path.join(home, "release")):
        return home
    # A version manager's shim, or the stub that macOS has.
    command = [javac, "-J-XshowSettings:properties", "-version"]
    settings = subprocess.run(command, capture_output=True, check=False).stderr
    match = re.search(rb"java\.home = (.*)", settings)
    if not match:
        raise BuildError(f"{javac} does not say which JDK it belongs to. {_ADVICE}")
    return os.fsdecode(match[1])
