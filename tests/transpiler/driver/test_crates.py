"""Crates and executables, with the real cargo and rustc."""

import os
import shutil
import subprocess
import tarfile
import tomllib
from itertools import combinations

import pytest

from tests.c_wrappers import ccache_on_path, musl_gcc, script
from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.rust.cargo import third_party
from transpiler.rust.cargo.compile import link_program, rustc_command
from transpiler.rust.cargo.crate import (
    Metadata,
    Sources,
    check_metadata,
    crate_files,
    crate_name_for,
)
from transpiler.rust.cargo.runtime_crate import RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust
from transpiler.rust.formats import cached_runtime

FEATURES = RuntimeCrate(()).program_features
WITH_C = {
    "app/main.mochi": 'import "./twice"\nprint(twice.twice(21))',
    "app/twice.mochi": """\
        extern fun product(a: int, b: int): int
        export fun twice(n: int): int { return product(n, 2) }
        """,
    "app/twice.c": '#include "word.h"\nword product(word a, word b) { return a * b; }\n',
    "app/word.h": "typedef long long word;\n",
}


def cargo(directory, *arguments):
    """With an empty home and no network."""
    done = subprocess.run(
        ["cargo", *arguments],
        cwd=directory,
        env={**os.environ, "CARGO_HOME": f"{directory}.home", "CARGO_NET_OFFLINE": "true"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


def empty_crate(features=(), **metadata):
    sources = Sources({"src/main.rs": "fn main() {}\n"}, features, {})
    return crate_files(sources, Metadata("app", **metadata))


def test_a_crate_with_c_builds_by_itself_and_packages(mochic):
    mochic.write(WITH_C)
    mochic("build", "--target", "rust-crate", "--crate-name", "app", "-o", "out", "app/main.mochi")
    crate = shutil.move(mochic.directory / "out", mochic.directory / "else where")
    done = cargo(crate, "run", "--locked")
    assert done.stdout == "42\n" and "warning" not in done.stderr
    cargo(crate, "package", "--locked")
    with tarfile.open(crate / "target/package/app-0.1.0.crate") as package:
        assert "app-0.1.0/cffi/twice.c" in package.getnames()
    assert (crate / "target/package/app-runtime-0.1.0.crate").exists()


def test_c_is_linked_in_and_its_faults_are_named(mochic):
    mochic.write(WITH_C)
    command = ("run", "--target", "rust", "app/main.mochi")
    assert mochic(*command).stdout == "42\n"
    mochic.write({"app/twice.c": "long prodct(long a, long b) { return a * b; }\n"})
    said = mochic(*command, status=1).stderr
    assert "twice.mochi:1: no C function is called `product`. Define it in twice.c." in said
    mochic.write({"app/twice.c": "\nlong product(\n"})
    assert "twice.c:2:" in mochic(*command, status=1).stderr


WITH_LIBC = {
    "main.mochi": "extern fun spread(x: float): float\nprint(spread(0.5) > 0.52)",
    "main.c": """\
        #include <math.h>
        #include <stdio.h>
        #include <stdlib.h>
        static void leave(void) { puts("left"); }
        double spread(double x) { atexit(leave); return erf(x); }
        """,
}


@pytest.mark.parametrize("compiler", ["GNU ld", "ccache first on PATH", "ccache gcc", "musl-gcc"])
def test_c_finds_the_c_library_with_any_compiler(mochic, tmp_path, monkeypatch, compiler):
    mochic.write(WITH_LIBC)
    mochic("build", "--target=rust-source", "-o", "crate", "main.mochi")
    runtime = cached_runtime(Rust(), RuntimeCrate(()), Cache())
    tools = tmp_path / "tools"
    if compiler.startswith("ccache"):
        monkeypatch.setenv("PATH", ccache_on_path(tools))
    chosen = {
        "GNU ld": script(tools / "bfd", 'exec gcc "$@" -fuse-ld=bfd'),
        "ccache gcc": "ccache gcc",
        "musl-gcc": musl_gcc(tools),
    }
    monkeypatch.setenv("CC", str(chosen.get(compiler, "")))
    link_program(Rust(), str(tmp_path / "crate"), runtime, {}, str(tmp_path / "program"), Cache())
    assert subprocess.check_output([tmp_path / "program"], text=True) == "true\nleft\n"


def test_musl_gcc_as_cc_compiles_for_musl(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", str(musl_gcc(tmp_path)))
    assert Rust(Rust().host.replace("-gnu", "-musl")).cc == str(tmp_path / "musl-gcc")


def test_the_key_of_a_program_sees_the_compiler_behind_a_wrapper(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", str(script(tmp_path / "wrapper", f'exec {tmp_path}/real "$@"')))
    identities = []
    for version in (13, 14):
        script(tmp_path / "real", f"echo gcc version {version} >&2")
        identities.append(Rust().identity())
    assert identities[0] != identities[1]


def test_the_lockfile_is_exact_for_features_alone_in_pairs_and_together(tmp_path):
    crates = str(tmp_path / "crates")
    third_party.fetch(Rust(), RuntimeCrate(FEATURES), crates, os.environ)
    third_party.vendor(RuntimeCrate(FEATURES).third_party(), crates, str(tmp_path / "vendor"))
    config = '[source]\ncrates-io.replace-with = "v"\nv.directory = "vendor"\n'
    write_tree(str(tmp_path), {".cargo/config.toml": config})
    for size in (0, 1, 2, len(FEATURES)):
        for features in combinations(FEATURES, size):
            crate = tmp_path / "-".join(["with", *features])
            write_tree(str(crate), empty_crate(features))
            cargo(crate, "metadata", "--locked", "--format-version=1")


def test_an_altered_crate_stops_the_build(tmp_path):
    runtime = RuntimeCrate(["bigint"])
    third_party.fetch(Rust(), runtime, str(tmp_path), os.environ)
    package = runtime.third_party()[-1]
    with (tmp_path / f"{package['name']}-{package['version']}.crate").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(
        BuildError, match=f"locked: {package['checksum']}\n  found:  [0-9a-f]{{64}}"
    ):
        third_party.vendor(runtime.third_party(), str(tmp_path), str(tmp_path / "vendor"))


def test_a_description_stays_text():
    text = 'a "b"\n[c]\\ \x7f\0 é 🍡'
    manifest = tomllib.loads(empty_crate(description=text)["Cargo.toml"])
    assert manifest["package"]["description"] == text


@pytest.mark.parametrize("word", ["main", "2048", "año 1", "std", "test", "log", "_", "x" * 99])
def test_any_file_name_gives_a_crate_name(word, tmp_path):
    name = crate_name_for(word)
    sources = Sources({"src/main.rs": "fn main() {}\n"}, (), {})
    write_tree(str(tmp_path / "crate"), crate_files(sources, Metadata(name)))
    cargo(tmp_path / "crate", "metadata", "--locked", "--format-version=1")


@pytest.mark.parametrize(
    ("metadata", "problem"),
    [
        (Metadata("9lives"), "cannot name a crate"),
        (Metadata("mochi-runtime"), "already uses the name"),
        (Metadata("app", "1.0"), "cannot be a crate's version"),
        (Metadata("app", "1.0.0-01"), "cannot be a crate's version"),
    ],
)
def test_bad_metadata_is_refused(metadata, problem):
    with pytest.raises(BuildError, match=problem):
        check_metadata(metadata)


@pytest.mark.parametrize(
    ("target", "triple"),
    [
        ("rust-linux-x64", "x86_64-unknown-linux-musl"),
        ("rust-linux-arm64", "aarch64-unknown-linux-musl"),
        ("rust-wasm32-wasip1", "wasm32-wasip1"),
    ],
)
def test_platforms_whose_standard_library_the_launcher_cannot_get(mochic, target, triple):
    command = " ".join(rustc_command(Rust(triple), "runtime", "out"))
    assert f"--target {triple} -C linker=rust-lld" in command
    assert ("-zstack-size=" in command) == triple.startswith("wasm")

    mochic.write(WITH_C)
    variable = f"CC_{triple.replace('-', '_')}"
    arguments = ("build", "--target", target, "-o", "out", "app/main.mochi")
    said = mochic(*arguments, env={variable: "absent-cc"}, status=1).stderr
    assert f"run `rustup target add {triple}`" in said
    assert f"a C compiler for {triple}: name it in {variable}" in said
    assert not (mochic.directory / "out").exists()


def test_missing_tools_are_named(mochic):
    mochic.write({"a.mochi": "print(1)", "bin/.keep": ""})
    path = {"PATH": mochic.directory / "bin", "CC": None}
    command = ("run", "--target", "rust", "a.mochi")
    assert "found no Rust" in mochic(*command, env=path, status=1).stderr
    mochic("build", "--target", "rust-source", "-o", "out", "a.mochi", env=path)
    assert (mochic.directory / "out/src/main.rs").exists()
    (mochic.directory / "bin/rustc").symlink_to(shutil.which("rustc"))
    assert "a C compiler to link with" in mochic(*command, env=path, status=1).stderr
