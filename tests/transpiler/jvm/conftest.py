import os
import subprocess
from pathlib import Path
from textwrap import dedent

import pytest

from transpiler.cli.main import run as mochic
from transpiler.driver.cache import Cache
from transpiler.jvm.packaging.runtime import cached_runtime_jar
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk

JAVA_SOURCES = Path(__file__).with_name("java")


class Jvm:
    """Builds Mochi into jars, and runs them or Java programs against them."""

    def __init__(self, directories):
        self._directories = directories

    def jar(self, source, name="main"):
        directory = self._directories.mktemp("jar")
        (directory / f"{name}.mochi").write_text(dedent(source), encoding="utf-8")
        jar = directory / f"{name}.jar"
        build = ["build", "--target", "jvm-uberjar", "--source-root", directory, "-o", jar]
        assert mochic([*map(str, build), str(directory / f"{name}.mochi")]) == 0
        return jar

    def run(self, *arguments, tool="java", status=0, env=None, stdin=None):
        """A variable of `env` that is None is removed."""
        variables = {**os.environ, **(env or {})}
        done = subprocess.run(
            [find_jdk().tool(tool), *map(str, arguments)],
            env={name: str(value) for name, value in variables.items() if value is not None},
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def run_java(self, name, class_path, *options):
        """Runs java/NAME.java, with assertions on."""
        return self.run(*options, "-ea", "-cp", class_path, JAVA_SOURCES / f"{name}.java").stdout


@pytest.fixture(scope="session")
def jvm(tmp_path_factory):
    return Jvm(tmp_path_factory)


@pytest.fixture(scope="session")
def runtime_jar():
    with Javac(find_jdk(), Cache()) as javac:
        return cached_runtime_jar(javac)
