"""The platforms that a program can be built for."""

from __future__ import annotations

from typing import NamedTuple

from transpiler.c.target import C_ON_WASI, C
from transpiler.target import Target

HOST = "host"
# What to call each optional part that some platform lacks.
PARTS = {
    "fetch": "an HTTP request, which loads libcurl,",
    "server": "an HTTP server",
    "process": "running a process",
    "tasks": "a task or a spawned agent",
}


class Platform(NamedTuple):
    title: str
    # What `zig cc` calls it.
    triple: str = ""
    lacks: tuple[str, ...] = ()
    ending: str = ""
    target: Target = C

    @property
    def has_threads(self) -> bool:
        """Of the host, only the C compiler can tell."""
        return not self.triple or "linux" in self.triple


PLATFORMS = {
    HOST: Platform("this machine"),
    "linux-x64": Platform("static Linux", "x86_64-linux-musl", ("fetch",)),
    "linux-arm64": Platform("static Linux", "aarch64-linux-musl", ("fetch",)),
    "macos-x64": Platform("macOS", "x86_64-macos"),
    "macos-arm64": Platform("macOS", "aarch64-macos"),
    "windows-x64": Platform(
        "Windows", "x86_64-windows-gnu", ("fetch", "server", "process"), ".exe"
    ),
    "wasm32-wasip1": Platform("WASI", "wasm32-wasi", tuple(PARTS), ".wasm", C_ON_WASI),
}
