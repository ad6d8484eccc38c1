"""What the command line and the steps ask of a back end. `back_ends.py` lists them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module

from transpiler.inputs import Options
from transpiler.target import Target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from transpiler.driver.request import BuildRequest
    from transpiler.ir.program import Library
    from transpiler.java_api.class_path import ClassPath
    from transpiler.syntax import tree


class BackEnd:
    """Every run of the compiler loads every back end's subclass, so its methods import lazily."""

    # The first is its own, and any others are those of platforms that can do less.
    targets: Sequence[Target]
    # For each `--target` of `mochic build`, a `module:function` under `package`. It takes the
    # request and a path that does not exist yet. Whatever it leaves beside that is thrown away.
    # For a directory it may return files instead, which are then written only if they have changed.
    formats: Mapping[str, str]
    # Those that can be given a directory, for all the libraries under it.
    directory_formats: Sequence[str] = ()
    package: str

    @property
    def target(self) -> Target:
        return self.targets[0]

    def build(self, format: str, request: BuildRequest, output: str) -> None:
        from transpiler.driver.files import Staged

        module, _, function = self.formats[format].partition(":")
        write = getattr(import_module(f"{self.package}.{module}"), function)
        staged = Staged(output)
        with staged as fresh:
            staged.add(write(request, fresh) or {})

    def checking_options(self, request: BuildRequest) -> Options:
        return Options(self.target, request.strict_int, tests=True)

    def host_classes(self, class_path: Sequence[str], cache: str) -> Callable[[], ClassPath] | None:
        """What a step's library may import, if the back end runs inside Java."""
        return None

    def classes_at_hand(
        self,
        files: list[tree.File],
        repository: str,
        roots: list[str],
        watch: Callable[[str], None],
    ) -> Callable[[], ClassPath] | None:
        """The same for an editor, which downloads nothing and runs none of the repository's code.

        `files` have the `@maven` lines. `watch` is told of each other file that is read.
        """
        return None

    def command(self, request: BuildRequest, tests: bool = False) -> list[str] | None:
        """Builds the program, or its tests, and gives what runs it. None if there are no tests."""
        raise NotImplementedError

    def suite_command(self, suite: dict[str, Any]) -> list[str]:
        """What runs the tests that the rules have built, from what they say of them."""
        return [os.path.abspath(suite["executable"])]

    def after_suite(self, suite: dict[str, Any]) -> None:
        """Writes what the rules asked to have measured."""

    def standard_library(self, libraries: list[Library]) -> dict[str, str]:
        """The sources that its runtime is compiled with."""
        raise NotImplementedError
