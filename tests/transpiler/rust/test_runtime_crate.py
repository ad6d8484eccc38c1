"""The runtime's own tests, and the toolchains and platforms that it promises to serve."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.runtimes import write_rust_runtime
from transpiler.rust.cargo.toolchain import Rust

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[2]
MANIFEST = CHECKOUT / "runtime/rust/Cargo.toml"
LIBRARY = ("--crate-type=rlib", "--edition=2021", "--deny=warnings")
TASKS_AND_PANICS = """\
fun height(n: int): int { return if n == 0 { 0 } else { 1 + height(n - 1) } }
fun halve(numbers: chan<float>): float { return recv(numbers) / 2.0 + recv(numbers) }

let numbers: chan<float> = make_chan(0)
let result = spawn halve(numbers)
send(numbers, 3.0)
send(numbers, 0.25)
try {
  print([1][height(3)])
} catch code {
  print(await result, code, height(1000000), "naïve"[2])
}
"""


def run(*command, cwd=None, status=0, **variables):
    environment = {**os.environ, "RUST_BACKTRACE": "0", **variables}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def oldest():
    """The variables that make `cargo` and `rustc` the oldest that the manifest allows."""
    directory = run(CHECKOUT / "3rdparty/provide", "oldest-rust").stdout.strip()
    promised = tomllib.loads(MANIFEST.read_text())["package"]["rust-version"]
    assert run(f"{directory}/bin/rustc", "--version").stdout.startswith(f"rustc {promised}.")
    linker = f"CARGO_TARGET_{Rust().host.upper().replace('-', '_')}_LINKER"
    return {"PATH": f"{directory}/bin:{os.environ['PATH']}", linker: "cc", "CC": "cc"}


def test_the_crate_passes_its_tests_on_the_oldest_rust(oldest, tmp_path):
    manifest = write_rust_runtime(tmp_path / "runtime")
    # `resizing` replaces the usual lists, and has its turn under the sanitizer. `python` has one
    # state for all threads, and runs only inside Python.
    features = sorted(
        tomllib.loads(MANIFEST.read_text())["features"].keys() - {"resizing", "python"}
    )
    options = ("--locked", f"--features={','.join(features)}", f"--manifest-path={manifest}")
    done = run(
        "cargo",
        "test",
        *options,
        f"--target-dir={tmp_path}",
        "--config=profile.test.debug=0",
        **oldest,
    )
    assert "warning" not in done.stderr


@pytest.mark.parametrize(
    "chosen", [["--test=costs"], ["--features=resizing"]], ids=["usual", "resizing"]
)
def test_the_crate_passes_its_tests_under_address_sanitizer(tmp_path, chosen):
    """Without `stacks`: the sanitizer would have to clear a gigabyte for each task."""
    run(
        *("cargo", "test", "--locked", "--test=models", "--test=values", *chosen),
        f"--manifest-path={write_rust_runtime(tmp_path / 'runtime')}",
        f"--target-dir={tmp_path}",
        f"--target={Rust().host}",
        "--config=profile.test.debug=0",
        # The pool never gives its memory back, and the sanitizer cannot see its blocks.
        *("--", "--skip=the_pool"),
        RUSTC_BOOTSTRAP="1",
        RUSTFLAGS="-Zsanitizer=address",
    )


def test_rust_calls_a_library_crate_on_the_oldest_rust(oldest, mochic):
    shutil.copy(HERE / "api/shop.mochi", mochic.directory)
    mochic("build", "--target", "rust-crate", "--library", "-o", "shop", "shop.mochi")
    mochic.write({"shop/tests/caller.rs": (HERE / "api/caller.rs").read_bytes()})
    done = run(
        "cargo", "test", "--locked", "--test=caller", cwd=mochic.directory / "shop", **oldest
    )
    assert "warning" not in done.stderr


def test_the_embedded_subset_needs_no_std(tmp_path):
    runtime = (
        "--crate-name=mochi_runtime",
        '--cfg=feature="embedded"',
        write_rust_runtime(tmp_path / "runtime").parent / "src/lib.rs",
    )
    run("rustc", *LIBRARY, "--emit=metadata", *runtime, cwd=tmp_path)
    extern = "--extern=mochi_runtime=libmochi_runtime.rmeta"
    run("rustc", *LIBRARY, "--emit=metadata", extern, HERE / "embedded.rs", cwd=tmp_path)


def test_stacks_are_switched_and_unwound_on_arm64(mochic):
    triple = "aarch64-unknown-linux-gnu"
    mochic.write({"tasks.mochi": TASKS_AND_PANICS})
    mochic("build", "--target", "rust-crate", "-o", "crate", "tasks.mochi")
    done = run(
        *("cargo", "run", "--locked", "--release", f"--target={triple}"),
        f'--config=target.{triple}.linker="aarch64-linux-gnu-gcc"',
        f'--config=target.{triple}.runner="qemu-aarch64"',
        cwd=mochic.directory / "crate",
    )
    assert done.stdout == "1.75 4 1000000 ï\n"
