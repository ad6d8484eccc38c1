"""Cargo compiles the runtime, once for each platform and set of features. rustc does the rest."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from transpiler.driver import stamp
from transpiler.driver.errors import BuildError
from transpiler.driver.files import list_tree
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.crate import C_DIRECTORY, PYO3_SETTINGS, c_files
from transpiler.rust.cargo.increments import profile_options
from transpiler.rust.cargo.runtime_crate import LIBRARY, RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust, run_tool
from transpiler.rust.emit.crates import CALL_NOTE

_C_OPTIONS = ("-O2", "-fPIC")
# As lld, GNU ld and Apple's linker put it.
_UNDEFINED = re.compile(r"undefined (?:symbol: |reference to [`'])(\w+)|\"_(\w+)\", referenced")
_ERROR = re.compile(r"(?m)^error.*?: (.*)\n +--> (src/.*\.rs):(\d+):\d+((?:\n.+)*)")


def compile_runtime(rust: Rust, runtime: RuntimeCrate, crates: str, output: str) -> None:
    """Leaves its library in `output`, with those of the third-party `.crate` files in `crates`."""
    with TemporaryDirectory() as directory:
        scratch = os.path.realpath(directory)
        third_party.write_runtime_alone(runtime, f"{scratch}/runtime")
        third_party.vendor(runtime.third_party(), crates, f"{scratch}/vendor")
        settings = [
            'source.crates-io.replace-with="pinned"',
            'source.pinned.directory="../vendor"',
            "profile.release.codegen-units=1",
        ]
        command = [rust.cargo, "build", "--release", "--offline", "--target", rust.triple]
        command += third_party.exactly(runtime)
        command += (f"--config={setting}" for setting in settings)
        remaps = [f"{scratch}/runtime=mochi-runtime", f"{scratch}/vendor=vendor"]
        # Not `allow`: cargo learns from rustc's warnings which kinds of crate a platform lacks.
        flags = [*rust.flags(), "--cap-lints=warn", *(f"--remap-path-prefix={r}" for r in remaps)]
        variables = {
            **rust.environment(),
            **PYO3_SETTINGS,
            "CARGO_HOME": f"{scratch}/home",
            "CARGO_TARGET_DIR": f"{scratch}/vendor/target",
            "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags),
            "CC_SHELL_ESCAPED_FLAGS": "1",
            "CFLAGS": f'"-ffile-prefix-map={scratch}/vendor=vendor"',
        }
        done = run_tool(command, f"{scratch}/runtime", variables)
        if done.returncode:
            subject = ", ".join(["the runtime", *runtime.imported])
            raise BuildError(f"cargo could not compile {subject}:\n{done.stderr}".rstrip())
        os.makedirs(output, exist_ok=True)
        # rustc loads the macros that a crate was compiled with, whenever it loads that crate.
        for library in Path(variables["CARGO_TARGET_DIR"]).glob("release/deps/*"):
            if library.suffix in (".so", ".dylib") and runtime.imported:
                shutil.copy(library, output)
        for library in Path(variables["CARGO_TARGET_DIR"], rust.triple).glob("release/deps/*.rlib"):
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
    version: str | None = None,
) -> None:
    """Compiles `src` and `cffi` of the directory `crate`, against `compile_runtime`'s output."""
    with TemporaryDirectory() as scratch:
        # macOS signs the file's name into it, and rustc reuses no work that had another output.
        program = os.path.join(crate, "program")
        is_extension = os.path.exists(os.path.join(crate, "src/lib.rs"))
        command = rustc_command(rust, runtime, program, "lib" if is_extension else "main")
        command += ["--cap-lints=allow", *(_as_extension(rust) if is_extension else ())]
        command += profile_options(crate)
        for path in _compile_c(rust, crate, scratch):
            command += _link_object(rust, path)
        stamped = {stamp.VARIABLE: stamp.checked_version(version)}
        done = run_tool(command, crate, rust.environment() | stamped)
        if done.returncode:
            raise BuildError(_misfits(done.stderr, crate) or _explain(done.stderr, externs))
        os.makedirs(os.path.dirname(os.path.abspath(output)), exist_ok=True)
        shutil.move(program, output)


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
    undefined = {"".join(match) for match in _UNDEFINED.findall(complaint)}
    unbound = [
        f"{place}: no C function is called `{symbol}`. "
        f"Define it in {os.path.splitext(place.rpartition(':')[0])[0]}.c."
        for symbol, place in externs.items()
        if symbol in undefined
    ]
    return "\n".join(unbound) or f"rustc failed:\n{complaint}".rstrip()
