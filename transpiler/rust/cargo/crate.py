"""Lays out a program's crate: a workspace of the generated Rust and a copy of the runtime."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_bytes
from transpiler.rust.cargo import runtime_crate
from transpiler.rust.cargo.runtime_crate import Imported, RuntimeCrate
from transpiler.rust.cargo.toml_text import toml_text

C_DIRECTORY = "cffi"
RELEASE_PROFILE = {"opt-level": 3, "codegen-units": 1, "strip": "symbols"}
WASI = "wasm32-wasip1"
# WebAssembly's stack cannot grow, and the linker's default of 1 MB ends recursion early.
WASI_FLAGS = ["-C", f"link-arg=-zstack-size={64 << 20}"]
# An extension for the stable ABI links with no Python, and needs none to be built.
PYO3_SETTINGS = {"PYO3_BUILD_EXTENSION_MODULE": "1", "PYO3_NO_PYTHON": "1"}

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,55}")
_NUMBER = r"(0|[1-9][0-9]{0,17})"
_WORD = rf"({_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_WORD}(\.{_WORD})*)?")
# Cargo's own directories, the standard crates, and the keywords that cannot be written `r#name`.
_RESERVED = frozenset(
    {"build", "deps", "examples", "incremental", "alloc", "core", "proc_macro", "std", "test"}
    | {"crate", "self", "super", "mochi", runtime_crate.LIBRARY}
)


class Metadata(NamedTuple):
    name: str
    version: str = "0.1.0"
    description: str | None = None
    license: str | None = None


class Sources(NamedTuple):
    """What is particular to one program."""

    # Everything under `src` and `cffi`.
    files: Mapping[str, str | bytes]
    features: Sequence[str]
    # Where each C function is declared, as `file:line`.
    externs: Mapping[str, str]
    imported: Imported = Imported()


def _is_taken(name: str) -> bool:
    taken = {each.replace("-", "_") for each in RuntimeCrate(()).locked_names()} | _RESERVED
    return name.lower().replace("-", "_") in taken


def crate_name_for(word: str) -> str:
    """A name that Cargo accepts, as near to `word` as it can be."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", word)[:48]
    return name if _NAME.fullmatch(name) and not _is_taken(name) else f"mochi_{name}_crate"


def check_metadata(metadata: Metadata) -> None:
    if not _NAME.fullmatch(metadata.name):
        raise BuildError(
            f"{metadata.name!r} cannot name a crate. Use up to 56 ASCII letters, digits, "
            "`-` and `_`, starting with a letter."
        )
    if _is_taken(metadata.name):
        raise BuildError(
            f"Rust, Cargo or the runtime already uses the name `{metadata.name}`. "
            "Choose another with `crate_name` (mochic: --crate-name)."
        )
    if not _VERSION.fullmatch(metadata.version):
        raise BuildError(
            f"{metadata.version!r} cannot be a crate's version. "
            "Write three numbers, as in `1.0.0` or `1.0.0-beta.1`."
        )


def c_files(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if path.startswith(f"{C_DIRECTORY}/") and path.endswith(".c")]


def crate_files(sources: Sources, metadata: Metadata, wasi: bool = False) -> dict[str, str | bytes]:
    check_metadata(metadata)
    runtime = RuntimeCrate(sources.features, sources.imported)
    if any(each["name"] == metadata.name for each in runtime.third_party()):
        raise BuildError(
            f"the program uses a crate called `{metadata.name}`. "
            "Choose another name for its own, with `crate_name` (mochic: --crate-name)."
        )
    # Named after the crate, so that its owner can publish it, and two such crates can meet.
    runtime_name = f"{metadata.name}-runtime"
    directory = runtime_crate.NAME
    package = {
        **{key: value for key, value in metadata._asdict().items() if value is not None},
        **{key: runtime.package[key] for key in ("edition", "rust-version")},
        "include": ["/src", f"/{C_DIRECTORY}", "/build.rs"],
    }
    dependency = {"package": runtime_name, "path": directory, "version": f"={metadata.version}"}
    manifest = {
        "package": package,
        "dependencies": {runtime_crate.NAME: dependency},
        "profile.release": RELEASE_PROFILE,
        # With both as default members, `cargo package` and `cargo publish` take the pair.
        "workspace": {"members": [directory], "default-members": [".", directory]},
    }
    locked = {"name": metadata.name, "version": metadata.version, "dependencies": [runtime_name]}
    runtime_files = runtime.files(runtime_name, metadata.version)
    files = {
        "Cargo.toml": toml_text(manifest),
        "Cargo.lock": runtime.lockfile(runtime_name, metadata.version, [locked]),
        **sources.files,
        **{f"{directory}/{path}": content for path, content in runtime_files.items()},
    }
    if c_files(list(sources.files)):
        files["build.rs"] = read_bytes(os.path.join(os.path.dirname(__file__), "build.rs"))
    if "python" in sources.features:
        files["Cargo.toml"] = toml_text({**manifest, "lib": {"crate-type": ["cdylib"]}})
        files[".cargo/config.toml"] = toml_text({"env": PYO3_SETTINGS})
    if wasi:
        files[".cargo/config.toml"] = toml_text({f"target.{WASI}": {"rustflags": WASI_FLAGS}})
    return files
