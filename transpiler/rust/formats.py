"""What `mochic` builds through Rust."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial

from transpiler import VERSION
from transpiler.driver.cache import KEPT_PROGRAMS, Cache, digest
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_tree, remove_tree, write_tree
from transpiler.driver.project.frontend import compile_project
from transpiler.driver.request import BuildRequest
from transpiler.inputs import Options
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.compile import compile_runtime, link_program
from transpiler.rust.cargo.crate import (
    WASI,
    Metadata,
    Sources,
    c_files,
    crate_files,
    crate_name_for,
)
from transpiler.rust.cargo.runtime_crate import NAME, RuntimeCrate
from transpiler.rust.cargo.sources import rust_sources
from transpiler.rust.cargo.toolchain import HOST, Rust
from transpiler.rust.python.extension import PYTHON_DIRECTORY, extension_sources
from transpiler.rust.python.names import identifier
from transpiler.rust.python.wheel import NATIVE, write_wheel
from transpiler.rust.target import RUST, RUST_IN_PYTHON, RUST_ON_WASI
from transpiler.target import Target


def source(request: BuildRequest, _: str) -> Mapping[str, str | bytes]:
    return _sources(request).files


def crate(request: BuildRequest, _: str) -> Mapping[str, str | bytes]:
    metadata = Metadata(request.crate_name or crate_name_for(request.name))
    if request.packaging.version:
        metadata = metadata._replace(version=request.packaging.version)
    return crate_files(_sources(request), metadata)


def executable(request: BuildRequest, output: str, platform: str = HOST) -> None:
    if request.library:
        raise BuildError("a library has no executable. Use `--target rust-crate`.")
    sources = _sources(request, RUST_ON_WASI if platform == WASI else RUST)
    rust = Rust(platform)
    _link(
        rust, sources, _runtime_for(rust, sources, Cache()), output, request.packaging.build_version
    )


linux_x64 = partial(executable, platform="x86_64-unknown-linux-musl")
linux_arm64 = partial(executable, platform="aarch64-unknown-linux-musl")
wasi = partial(executable, platform=WASI)


def python_wheel(request: BuildRequest, output: str) -> None:
    options = Options(RUST_IN_PYTHON, request.strict_int, False, request.optimise)
    libraries = compile_project(request.project, options)
    module = request.packaging.module or identifier(request.name)
    sources = extension_sources(libraries, request.project.base, [libraries[-1].name], module)
    rust, site = Rust(), f"{output}.files/{PYTHON_DIRECTORY}"
    write_tree(f"{output}.files", sources.files)
    native = f"{site}/{module.replace('.', '/')}/{NATIVE}"
    _link(
        rust, sources, _runtime_for(rust, sources, Cache()), native, request.packaging.build_version
    )
    write_wheel(output, read_tree(site), module, request.packaging.version or "0.1.0", None)


def command(request: BuildRequest, tests: bool) -> list[str] | None:
    """What runs the program, or its tests if it has any. The executable stays in the cache."""
    options = Options(RUST, request.strict_int, tests, request.optimise)
    libraries = compile_project(request.project, options)
    if tests and not libraries[-1].tests:
        return None
    sources = rust_sources(libraries, "test" if tests else "main", request.project.base)
    rust, cache = Rust(), Cache()
    runtime = _runtime_for(rust, sources, cache)
    home = cache.entry(
        "rust-programs",
        digest(runtime, sources),
        lambda home: _link(rust, sources, runtime, f"{home}/program", tests=tests),
        KEPT_PROGRAMS,
    )
    return [f"{home}/program"]


def cached_runtime(rust: Rust, runtime: RuntimeCrate, cache: Cache) -> str:
    """The directory that `compile_runtime` fills."""

    def make(home: str) -> None:
        crates = f"{home}/crates"
        third_party.fetch(rust, runtime, crates, os.environ)
        compile_runtime(rust, runtime, crates, home)
        remove_tree(crates)

    key = digest(rust.identity(), runtime.files(NAME, "0.0.0"), runtime.third_party(), VERSION)
    return cache.entry("rust-runtime", key, make, keep=50)


def _sources(request: BuildRequest, target: Target = RUST) -> Sources:
    options = Options(target, request.strict_int, False, request.optimise)
    libraries = compile_project(request.project, options)
    return rust_sources(libraries, "library" if request.library else "main", request.project.base)


def _runtime_for(rust: Rust, sources: Sources, cache: Cache) -> str:
    rust.require(
        [*sources.features, *sources.imported.crates], has_c=bool(c_files(list(sources.files)))
    )
    return cached_runtime(rust, RuntimeCrate(sources.features, sources.imported), cache)


def _link(
    rust: Rust,
    sources: Sources,
    runtime: str,
    output: str,
    version: str | None = None,
    tests: bool = False,
) -> None:
    directory = f"{output}.crate"
    write_tree(directory, sources.files)
    link_program(rust, directory, runtime, sources.externs, output, Cache(), version, tests)
    remove_tree(directory)
