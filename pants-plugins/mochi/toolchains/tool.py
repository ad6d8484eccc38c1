"""The kinds of toolchain, and what a step may ask of one."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

# As the value of a `path` option, it asks for the machine's own toolchain.
SYSTEM = "system"


class Tool(Enum):
    JDK = "jdk"
    RUST = "rust"
    GRAALVM = "graalvm"
    CC = "cc"
    PYTHON = "python"
    ZIG = "zig"
    # Of the standard library of the Rust that the rules provide.
    RUST_SOURCE = "rust-src"
    PHP = "php"

    @property
    def program(self) -> str:
        """A file that every such toolchain has, relative to its home."""
        return _PROGRAMS[self]


_PROGRAMS = {
    Tool.JDK: "bin/javac",
    Tool.RUST: "bin/rustc",
    Tool.GRAALVM: "bin/native-image",
    Tool.CC: "bin/cc",
    Tool.PYTHON: "bin/python3",
    Tool.ZIG: "bin/zig",
    Tool.RUST_SOURCE: "library/Cargo.lock",
    Tool.PHP: "bin/php",
}


@dataclass(frozen=True)
class Need:
    tool: Tool
    # A regular expression. A worker is not sent the files and directories whose paths match it.
    without: str = ""
    # An installed program to take in place of the repository's choice, such as a cross-compiler.
    program: str | None = None
    # For this machine, wherever other steps run.
    on_client: bool = False


_FOR_JLINK = r"(.*/)?(jmods|legal|include|src\.zip)"
# The libraries behind `java.desktop`, in conda-forge's layout.
_FOR_DESKTOPS = r"lib/(jvm/lib/fonts|lib(?!z\.|stdc\+\+\.|gcc_s\.|c\+\+)[^/]*)"

JAVA = Need(Tool.JDK, _FOR_JLINK)
JAVAC = Need(Tool.JDK, f"{_FOR_JLINK}|{_FOR_DESKTOPS}|.*nocoops\\.jsa")
LINKER = Need(Tool.CC, r".*/cc1|(.*/)?include(-fixed)?")
