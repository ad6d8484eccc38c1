"""The JVM, as the command line and the steps see it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from transpiler.driver.back_end import BackEnd
from transpiler.jvm.target import JVM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from transpiler.driver.request import BuildRequest
    from transpiler.inputs import Options
    from transpiler.ir.program import Library
    from transpiler.java_api.class_path import ClassPath
    from transpiler.syntax import tree

_FORMATS = {
    "jvm-source": "packaging.program:source",
    "jvm-classes": "packaging.formats:classes",
    "jvm-uberjar": "packaging.formats:uberjar",
    "jvm-library": "library.formats:classes",
    "jvm-aar": "library.formats:aar",
    "jvm-jlink": "packaging.images.targets:jlink",
    "jvm-jpackage": "packaging.images.targets:jpackage",
    "jvm-native": "packaging.images.targets:native",
}


class JvmBackEnd(BackEnd):
    targets = (JVM,)
    formats = _FORMATS
    directory_formats = ("jvm-library", "jvm-aar")
    package = "transpiler.jvm"

    def checking_options(self, request: BuildRequest) -> Options:
        from transpiler.jvm.packaging.program import jars_of, jvm_options

        return jvm_options(request, jars_of(request), tests=True)

    def host_classes(self, class_path: Sequence[str], cache: str) -> Callable[[], ClassPath]:
        from transpiler.jvm.toolchain.java_classes import JavaClasses

        return JavaClasses(list(class_path), cache)

    def classes_at_hand(
        self,
        files: list[tree.File],
        repository: str,
        roots: list[str],
        watch: Callable[[str], None],
    ) -> Callable[[], ClassPath]:
        from functools import cache
        from pathlib import Path

        from transpiler.jvm.packaging.locked_jars import locked_jars
        from transpiler.jvm.toolchain.class_files import open_class_path

        jars = [str(each.path) for each in locked_jars(files, Path(repository), watch)]
        return cache(lambda: open_class_path(jars, roots=roots, watch=watch))

    def command(self, request: BuildRequest, tests: bool = False) -> list[str] | None:
        from transpiler.jvm.packaging.formats import command

        return command(request, tests)

    def suite_command(self, suite: dict[str, Any]) -> list[str]:
        from transpiler.jvm.testing import suite_command

        return suite_command(suite)

    def after_suite(self, suite: dict[str, Any]) -> None:
        from transpiler.jvm.testing import RECORDING, save_lines

        if suite["coverage"]:
            save_lines(suite["coverage"], RECORDING)

    def standard_library(self, libraries: list[Library]) -> dict[str, str]:
        from transpiler.jvm.packaging.runtime import standard_java

        return standard_java(libraries)
