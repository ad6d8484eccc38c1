"""A toolchain as a step sees it: under a name that says what it is, and not where.

On this machine `TOOLS_PATH` is a link to a named cache, which costs a step nothing. A worker or a
container gets the same paths as inputs. Either way the identity is in the key, and no place is.
"""

from __future__ import annotations

import posixpath
from dataclasses import dataclass

from pants.engine.fs import Digest

from mochi.toolchains.tool import Tool

TOOLS_CACHE = "mochi_tools"
TOOLS_PATH = "__tools"


@dataclass(frozen=True)
class Toolchain:
    tool: Tool
    version: str
    identity: str
    # The directory that holds `bin`, relative to its own.
    inner_home: str
    # None for a step on this machine.
    files: Digest | None = None

    @property
    def directory(self) -> str:
        return f"{TOOLS_PATH}/{directory_name(self.tool, self.identity)}"

    @property
    def home(self) -> str:
        """Relative to the sandbox."""
        return posixpath.normpath(f"{self.directory}/{self.inner_home}")

    @property
    def mounts(self) -> dict[str, Digest]:
        return {self.directory: self.files} if self.files else {}

    @property
    def caches(self) -> dict[str, str]:
        return {} if self.files else {TOOLS_CACHE: TOOLS_PATH}


def directory_name(tool: Tool, identity: str) -> str:
    return f"{tool.value}-{identity[:32]}"
