"""Finds a C compiler for a given C library, whatever is wrapped around it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator

# A result that is cached already gains nothing from ccache, which may have no home to write to.
WITHOUT_CCACHE = {"CCACHE_DISABLE": "1"}
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")


class Compiler:
    __slots__ = ("description", "path")

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        # Its version, platform and settings, also when the program at `path` only passes calls on.
        self.description = subprocess.run(
            [self.path, "-v"],
            env={**os.environ, **WITHOUT_CCACHE, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        ).stderr

    @property
    def is_for_musl(self) -> bool:
        """`musl-gcc` is the system's gcc with a file of specs."""
        return bool(re.search(rb"(?m)^(Target:|Reading specs from) .*musl", self.description))


def named_in(variable: str) -> str | None:
    """The compiler in a variable such as `CC`, which may be `ccache gcc`."""
    value = os.environ.get(variable, "")
    launcher, _, rest = value.partition(" ")
    return (rest.strip() if os.path.basename(launcher) in _LAUNCHERS else value) or None


def compilers(*more_names: str) -> Iterator[Compiler]:
    """Those that this machine has, in order of preference."""
    names = filter(None, (named_in("CC"), "cc", "gcc", "clang", *more_names))
    return map(Compiler, filter(None, map(shutil.which, names)))


def compiler_for(musl: bool) -> Compiler | None:
    """`cc` may be `musl-gcc`, for static programs. What is built on glibc then takes the next."""
    found = compilers("musl-gcc") if musl else compilers()
    return next((each for each in found if each.is_for_musl == musl), None)
