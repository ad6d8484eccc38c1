"""What the command line asks to have built."""

from __future__ import annotations

import os
from collections.abc import Sequence

from transpiler.driver.project.loading import Project


class Packaging:
    """What only `mochic build` is told. Each is named as the field of a BUILD file is."""

    allow_duplicate_classes: bool = False
    duplicate_resources: Sequence[tuple[str, str]] = ()
    extra_modules: Sequence[str] = ()
    manifest: Sequence[tuple[str, str]] = ()
    version: str | None = None
    build_version: str | None = None
    module: str | None = None
    package: str | None = None
    namespace: str | None = None
    signing_key: str | None = None
    linking: str = "dynamic"
    build_memory_gb: int | None = None

    def __init__(self, **given: object) -> None:
        # Not a NamedTuple: importing `typing` would add a tenth to the compiler's start.
        vars(self).update((name, given[name]) for name in given if hasattr(Packaging, name))


class BuildRequest:
    __slots__ = (
        "base_package",
        "class_path",
        "crate_name",
        "jvm_options",
        "library",
        "optimise",
        "packaging",
        "project",
        "strict_int",
        "tool_args",
    )

    def __init__(
        self,
        project: Project,
        *,
        strict_int: bool = False,
        optimise: bool = True,
        base_package: str | None = None,
        class_path: tuple[str, ...] = (),
        crate_name: str | None = None,
        library: bool = False,
        jvm_options: Sequence[str] = (),
        tool_args: Sequence[str] = (),
        packaging: Packaging | None = None,
    ) -> None:
        self.project = project
        self.strict_int = strict_int
        self.optimise = optimise
        self.base_package = base_package
        # Jars and directories of Java classes that the program may call.
        self.class_path = class_path
        self.crate_name = crate_name
        # A crate that offers the exports of the entry library, and has no `main`.
        self.library = library
        # For `run` and `test`, a jar's manifest, and the launcher of an image.
        self.jvm_options = jvm_options
        # For jpackage or native-image.
        self.tool_args = tool_args
        self.packaging = packaging or Packaging()

    @property
    def name(self) -> str:
        """What to call the program where something needs a name: its entry library's."""
        return os.path.basename(self.project.libraries[-1].name)
