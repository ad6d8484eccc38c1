"""Builds what `rustup target add` installs for musl: Rust's standard library, and musl from Zig."""

from __future__ import annotations

import os
import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.offline import OfflineCargo
from transpiler.rust.cargo.runtime_crate import Locked
from transpiler.rust.cargo.toolchain import Rust, run_tool

# The standard library uses unstable features, and Rust's own build allows them in this way.
_UNSTABLE = {"RUSTC_BOOTSTRAP": "1"}
# rustc links these start files of GCC's and glibc's. musl needs nothing that is in them.
_UNNEEDED = ("crti.o", "crtn.o", "crtbegin.o", "crtend.o", "crtbeginS.o", "crtendS.o")
_EMPTY_ARCHIVE = "!<arch>\n"


def _packages(library: str) -> list[Locked]:
    lock = tomllib.loads(Path(library, "Cargo.lock").read_text(encoding="utf-8"))
    return [each for each in lock["package"] if "checksum" in each]


def fetch(rust: Rust, library: str, output: str, environment: Mapping[str, str]) -> None:
    """The crates that the sources in `library` pin."""

    def download() -> None:
        aim = "download the crates of Rust's standard library"
        third_party.run_online(
            rust, ["fetch", "--locked"], library, {**environment, **_UNSTABLE}, aim
        )

    third_party.copy_downloads(_packages(library), download, output, environment)


def build_sysroot(rust: Rust, library: str, crates: str, output: str) -> None:
    home = os.path.join(output, "lib/rustlib", rust.triple, "lib")
    with TemporaryDirectory() as directory:
        scratch = os.path.realpath(directory)
        _build_c_library(rust, scratch, f"{home}/self-contained")
        _build_standard_library(rust, os.path.realpath(library), crates, scratch, home)


def _build_standard_library(rust: Rust, library: str, crates: str, scratch: str, home: str) -> None:
    remaps = [f"--remap-path-prefix={scratch}=.", f"--remap-path-prefix={library}=library"]
    libraries = OfflineCargo(rust, _packages(library), crates, scratch).build(
        "Rust's standard library",
        library,
        ["--locked", "--manifest-path=std/Cargo.toml", "--features=panic-unwind"],
        ["-Zforce-unstable-if-unmarked", *remaps],
        _UNSTABLE,
    )
    for path in libraries:
        shutil.copyfile(path, Path(home, path.name))


def _build_c_library(rust: Rust, scratch: str, home: str) -> None:
    """Zig builds its libraries when it first links a program, and its command names them."""
    zig = shutil.which("zig")
    assert zig, "the rules give this step one"
    write_tree(scratch, {"empty.c": "int main(void) { return 0; }\n"})
    command = [os.path.abspath(zig), "cc", "-target", rust.triple.replace("-unknown", "")]
    # As rustc links for each processor.
    command += ["-fPIE", "-pie"] if rust.triple.startswith("x86_64") else []
    command += ["-O2", "-s", "-static", "empty.c", "-lunwind", "-o", "empty"]
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), "cache")
    done = run_tool(command, scratch, {**rust.environment(), **caches, "ZIG_VERBOSE_LINK": "1"})
    linked = [Path(scratch, word) for word in done.stderr.strip().rpartition("\n")[2].split()]
    parts = {path.name: path for path in linked if path.name.endswith((".a", "crt1.o"))}
    if done.returncode or "libc.a" not in parts:
        raise BuildError(f"Zig could not build musl for {rust.triple}:\n{done.stderr[-2000:]}")
    parts["libmusl.a"] = parts.pop("libc.a")
    # Zig has some of musl's functions in libraries of its own. The linker takes a script for one.
    group = [f"-l:{name}" for name in parts if name.endswith(".a") and name != "libunwind.a"]
    files = {**dict.fromkeys(_UNNEEDED, _EMPTY_ARCHIVE), "libc.a": f"GROUP({' '.join(group)})\n"}
    write_tree(home, {**files, **{name: path.read_bytes() for name, path in parts.items()}})
