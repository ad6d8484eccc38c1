"""Cargo compiles the runtime, once for each platform and set of features. rustc does the rest."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from transpiler.driver import stamp
from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree
from transpiler.linkage.externs import explain_unbound
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.crate import C_DIRECTORY, PYO3_SETTINGS, c_files
from transpiler.rust.cargo.increments import beside_earlier_work
from transpiler.rust.cargo.offline import OfflineCargo
from transpiler.rust.cargo.runtime_crate import LIBRARY, RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust, run_tool
from transpiler.rust.emit.crates import CALL_NOTE

# rustc's status for errors in what it was given. With any other it has crashed, or been killed.
_REFUSED = 1
_C_OPTIONS = ("-O2", "-fPIC")
_ERROR = re.compile(r"(?m)^error.*?: (.*)\n +--> (src/.*\.rs):(\d+):\d+((?:\n.+)*)")


def compile_runtime(rust: Rust, runtime: RuntimeCrate, crates: str, output: str) -> None:
    """Leaves its library in `output`, with those of the third-party `.crate` files in `crates`."""
    with TemporaryDirectory() as directory:
        scratch = os.path.realpath(directory)
        third_party.write_runtime_alone(runtime, f"{scratch}/runtime")
        cargo = OfflineCargo(rust, runtime.third_party(), crates, scratch)
        remaps = [f"{scratch}/runtime=mochi-runtime", f"{cargo.vendor}=vendor"]
        in_c = {"CC_SHELL_ESCAPED_FLAGS": "1", "CFLAGS": f'"-ffile-prefix-map={remaps[1]}"'}
        libraries = cargo.build(
            ", ".join(["the runtime", *runtime.imported]),
            f"{scratch}/runtime",
            [*third_party.exactly(runtime), "--config=profile.release.codegen-units=1"],
            [*rust.flags(), *(f"--remap-path-prefix={each}" for each in remaps)],
            PYO3_SETTINGS | in_c,
        )
        os.makedirs(output, exist_ok=True)
        # rustc loads the macros that a crate was compiled with, whenever it loads that crate.
        for library in cargo.built.glob("release/deps/*"):
            if library.suffix in (".so", ".dylib") and runtime.imported:
                shutil.copy(library, output)
        for library in libraries:
            is_ours = library.name.startswith(f"lib{LIBRARY}-")
            shutil.copyfile(
                library, Path(output, f"lib{LIBRARY}.rlib" if is_ours else library.name)
            )


def rustc_command(rust: Rust, runtime: str, output: str, root: str = "main") -> list[str]:
    """To be run in a crate's directory, so that rustc sees only relative paths of sources."""
    runtime = os.path.abspath(runtime)
    return [
        *(rust.rustc, f"src/{root}.rs", "--edition", RuntimeCrate(()).package["edition"]),
        *("--target", rust.triple, *rust.flags(), "-o", os.path.abspath(output)),
        *("--extern", f"{LIBRARY}={runtime}/lib{LIBRARY}.rlib", "-L", f"dependency={runtime}"),
    ]


def link_program(
    rust: Rust,
    crate: str,
    runtime: str,
    externs: Mapping[str, str],
    output: str,
    cache: Cache,
    version: str | None = None,
    tests: bool = False,
) -> None:
    """Compiles `src` and `cffi` of the directory `crate`, against `compile_runtime`'s output."""
    variables = rust.environment() | {stamp.VARIABLE: stamp.checked_version(version)}
    is_extension = os.path.exists(os.path.join(crate, "src/lib.rs"))
    options = ["--cap-lints=allow", *(_as_extension(rust) if is_extension else ())]
    with TemporaryDirectory() as scratch:
        for path in _compile_c(rust, crate, scratch):
            options += _link_object(rust, path)
        # An exception in here drops the earlier work.
        with beside_earlier_work(crate, rust.triple, cache, tests) as (place, profile):
            # macOS signs the file's name into it, and rustc reuses no work that had another output.
            program = os.path.join(place, "program")
            command = rustc_command(rust, runtime, program, "lib" if is_extension else "main")
            done = run_tool([*command, *profile, *options], place, variables)
            if done.returncode == 0:
                os.makedirs(os.path.dirname(os.path.abspath(output)), exist_ok=True)
                shutil.move(program, output)
            elif done.returncode != _REFUSED:
                raise BuildError(f"rustc stopped before it finished:\n{done.stderr}".rstrip())
    if done.returncode:
        raise BuildError(_misfits(done.stderr, crate) or _explain(done.stderr, externs))


def _as_extension(rust: Rust) -> list[str]:
    """Python provides its own functions when it loads the library."""
    on_macos = ["-Clink-arg=-Wl,-undefined,dynamic_lookup,-install_name,_native.abi3.so"]
    return ["--crate-type=cdylib", *(on_macos if "-apple-" in rust.triple else ())]


def _link_object(rust: Rust, path: str) -> list[str]:
    if "-linux-" not in rust.triple:
        return [f"-Clink-arg={path}"]
    # GNU ld searches a library only for what comes before it. rustc puts the arguments for the
    # linker last, and a crate's own libraries before the C library.
    directory, name = os.path.split(path)
    return ["-L", f"native={directory}", "-l", f"dylib:+verbatim={name}"]


def _compile_c(rust: Rust, crate: str, scratch: str) -> Sequence[str]:
    objects: list[str] = []
    for path in c_files(list_tree(crate)):
        assert rust.cc is not None
        objects.append(os.path.join(scratch, f"{len(objects)}.o"))
        source = os.path.join(".", os.path.relpath(path, C_DIRECTORY))
        command = [rust.cc, *_C_OPTIONS, "-c", source, "-o", objects[-1]]
        done = run_tool(command, os.path.join(crate, C_DIRECTORY), rust.environment())
        if done.returncode:
            raise BuildError(f"{source[2:]} does not compile:\n{done.stderr}".rstrip())
    return objects


def _misfits(complaint: str, crate: str) -> str:
    found: dict[str, str] = {}
    for cause, path, line, label in _ERROR.findall(complaint):
        text = Path(crate, path).read_text(encoding="utf-8").split("\n")[int(line) - 1]
        if place := text.partition(CALL_NOTE)[2]:
            detail = re.search(r"expected `.*`, found `.*`", label)
            cause = re.sub(r".*`(.*): TryFrom<i64>`.*", r"it takes `\1`, and not an `int`", cause)
            found.setdefault(place, detail[0] if detail else re.sub(r"\bcrate_", "", cause))
    return "\n".join(
        f"{place}: this `extern rust fun` does not fit its crate: {cause}. "
        "Compare it with the crate's documentation."
        for place, cause in found.items()
    )


def _explain(complaint: str, externs: Mapping[str, str]) -> str:
    return explain_unbound(complaint, externs) or f"rustc failed:\n{complaint}".rstrip()
