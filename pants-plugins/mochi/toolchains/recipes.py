"""Which files of conda-forge's packages make up each toolchain that the rules provide.

They are taken as they were published, with no place written into them, and run from anywhere.
"""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import NamedTuple

from mochi.toolchains import pins
from mochi.toolchains.tool import Tool

# Raise it when `assemble.py` comes to make something else of the same recipe.
_FORMAT = 1


class Recipe(NamedTuple):
    tool: Tool
    pin_file: str
    # The start of the name of the package that gives the toolchain its version.
    package: str
    # Regular expressions. A file is taken if its path matches the first and not the second.
    keep: str
    drop: str
    # The directory that holds `bin`.
    home: str = "."

    def pins(self, platform: str) -> Path:
        return pins.DIRECTORY / pins.PLATFORMS[platform] / f"{self.pin_file}.txt"

    def version(self, platform: str) -> str | None:
        """None where it is not pinned."""
        found = (each.parts for each in pins.read(self.pins(platform)))
        return next((version for name, version, _ in found if name.startswith(self.package)), None)

    def identity(self, platform: str) -> str:
        made_from = (
            _FORMAT,
            self.keep,
            self.drop,
            sorted(map(tuple, pins.read(self.pins(platform)))),
        )
        return hashlib.sha256(repr(made_from).encode()).hexdigest()


def _libraries(names: str) -> str:
    return rf"lib/lib({names})\.(so[.\d]*|[.\d]*dylib)"


_TRIPLE = r"\w+-conda-linux-gnu"
_JDK = Recipe(
    Tool.JDK,
    "jdk21",
    "openjdk",
    keep=f"lib/jvm/.*|{_libraries('[^/]*')}",
    drop=r"lib/jvm/(man/.*|lib/src\.zip)",
    home="lib/jvm",
)

# A tool's first is its default.
RECIPES = (
    Recipe(
        Tool.PYTHON,
        "python311",
        "python",
        keep=r"bin/python3(\.11)?|ssl/cacert\.pem|lib/python3\.11/(.*\.cpython-311\.pyc|.*\.so)|"
        + _libraries("z|crypto|ssl|ffi|bz2|lzma|expat|uuid|sqlite3"),
        drop=r".*/(_?test|idlelib|_?tkinter|turtle|lib2to3|ensurepip|pydoc_data|_?curses|xx|"
        r"readline|_crypt|nis).*",
    ),
    _JDK,
    _JDK._replace(pin_file="jdk25"),
    Recipe(
        Tool.RUST,
        "rust",
        "rust",
        keep=r"bin/(rustc|cargo)|lib/lib(rustc_driver|LLVM)[^/]*|"
        r"lib/rustlib/[^/]+/(lib/.*|bin/(rust-lld|rust-objcopy|gcc-ld/.*))|"
        + _libraries("z|gcc_s"),
        drop=r"lib/rustlib/.*/(libLLVM|librustc-stable_rt).*",
    ),
    Recipe(
        Tool.CC,
        "cc",
        "gcc_impl",
        keep=rf"(bin/{_TRIPLE}-|{_TRIPLE}/bin/)(gcc|ar|as|ld|nm|objcopy|objdump|ranlib|strip)|"
        r"libexec/gcc/.*/(cc1|collect2|lto-wrapper|liblto_plugin\.so)|"
        r"lib/gcc/.*/(include/.*|crt\w+\.o|lib(gcc\w*\.(a|so[.\d]*)|atomic\.a))|"
        rf"{_TRIPLE}/sysroot/(usr/include/.*|(usr/)?lib(64)?(/[^/]+)?)|"
        r"include/z(lib|conf)\.h|lib/libz\.a|" + _libraries("zstd"),
        # Some of netfilter's headers differ only in case, which a client on macOS cannot hold.
        drop=r".*/linux/netfilter.*",
    ),
    Recipe(
        Tool.ZIG,
        "zig",
        "zig_impl",
        keep=rf"bin/{_TRIPLE}-zig|lib/zig/.*|"
        + _libraries(r"clang-cpp|LLVM|z|zstd|stdc\+\+|gcc_s|xml2|iconv|icuuc|icudata"),
        # The C libraries of platforms that no target can name.
        drop=r".*/linux/netfilter.*|lib/zig/libc/(include/)?[^/]*(bsd|glibc|-linux-gnu)[^/]*/.*",
    ),
    Recipe(
        Tool.RUST_SOURCE,
        "rust-src",
        "rust-src",
        keep="lib/rustlib/src/rust/library/.*",
        drop="",
        home="lib/rustlib/src/rust",
    ),
    Recipe(
        Tool.PHP,
        "php",
        "php",
        keep=f"bin/php|{_libraries('[^/]*')}",
        drop=_libraries(r"gomp|itm|atomic|quadmath|icutest|icutu"),
    ),
)


def matches(version: str, pin: str | None) -> bool:
    return pin is None or f"{version}.".startswith(f"{pin}.")


def recipe_for(tool: Tool, platform: str, version: str | None) -> Recipe | None:
    """The one of that version, or else the default. None if the platform has no pins."""
    pinned = [each for each in RECIPES if each.tool is tool and each.version(platform)]
    fitting = [each for each in pinned if matches(each.version(platform) or "", version)]
    return next(iter(fitting or pinned), None)
