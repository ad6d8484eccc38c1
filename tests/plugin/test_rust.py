"""`mochi_rust_crate` through Pants. tests/transpiler/driver has more cases for the crates."""

import os
import re
import shutil
import subprocess
import tarfile
import tomllib
from pathlib import Path

import pytest

from tests.c_wrappers import ccache_on_path, musl_gcc, script
from tests.plugin.harness import CHECKOUT
from tests.wasi import run_wasi, wasi_rust

ARM = "aarch64-unknown-linux-gnu"
WITH_C = {
    "c/main.mochi": "extern fun triple(n: int): int\nprint(triple(14))\n",
    "c/main.c": '#include "word.h"\nword triple(word n) { return 3 * n; }\n',
    "c/word.h": "typedef long long word;\n",
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0 and "warning:" not in done.stderr, done.stderr
    return done.stdout


def cargo(crate, home, *arguments):
    env = {**os.environ, "CARGO_HOME": str(home), "CARGO_NET_OFFLINE": "true"}
    return output_of("cargo", *arguments, cwd=crate, env=env)


@pytest.fixture
def bill(repo):
    repo.copy_fixtures("money", "bill")
    return repo


def test_a_program_is_packaged_as_a_crate_and_an_executable_and_runs(bill):
    bill.pants("package", "bill:split")
    crate = bill.root / "dist/bill/split"
    assert {"Cargo.toml", "Cargo.lock", "src", "bin"} <= {path.name for path in crate.iterdir()}
    assert output_of(crate / "bin/split", "0.05", "a", "b") == "a pays 0.03\nb pays 0.02\n"
    run = bill.pants("run", "bill:split", "--", "1", "zoë")
    assert (run.stdout, run.processes) == ("zoë pays 1.00\n", [])
    assert bill.try_pants("run", "bill:split").status == 2


def test_a_hand_written_program_calls_a_library_crate_that_cargo_would_publish(bill, tmp_path):
    assert bill.pants("package", "bill:crate").ran("Build the executable") == []
    crate = shutil.copytree(bill.root / "dist/bill/crate", tmp_path / "dist/fixtures.bill/crate")
    till = shutil.copytree(CHECKOUT / "fixtures/bill/till", tmp_path / "fixtures/bill/till")
    assert cargo(till, tmp_path / "home", "run", "--locked").splitlines() == [
        *("Ada pays 333.34", "Ben pays 333.33", "Cy pays 333.33", "100000 cents in all")
    ]
    cargo(crate, tmp_path / "home", "package", "--locked", "--no-verify", "--quiet")
    with tarfile.open(crate / "target/package/bill-1.0.0.crate") as package:
        manifest = tomllib.load(package.extractfile("bill-1.0.0/Cargo.toml"))
    assert manifest["package"]["description"] == "Splits a bill to the cent."
    assert manifest["package"]["license"] == "Apache-2.0"
    assert manifest["dependencies"] == {
        "mochi-runtime": {"package": "bill-runtime", "version": "=1.0.0"}
    }


def test_programs_share_one_runtime_and_source_only_needs_no_rust(repo):
    targets = [f'mochi_rust_crate(name="{name}", main="{name}.mochi")' for name in ("a", "b")]
    source_only = 'mochi_rust_crate(name="c", main="a.mochi", source_only=True)'
    repo.write({"p/a.mochi": "print(1)", "p/b.mochi": "print(2)"})
    repo.write({"p/BUILD": "\n".join([*targets, source_only])})
    repo.pants("--mochi-rust-path=/absent", "package", "p:c")
    assert not (repo.root / "dist/p/c/bin").exists()
    error = repo.fails("--mochi-rust-path=/absent", "package", "p:a")
    assert "Found no Rust: /absent/bin/rustc does not run" in error
    assert "Found no C compiler" in repo.fails("--mochi-cc-path=/absent", "package", "p:a")
    repo.pants("package", "p:a")
    assert repo.pants("package", "p:b").ran("Build the") == ["executable of p:b for host"]


def test_c_is_built_for_the_host_and_for_arm64(repo):
    build = f'mochi_rust_crate(main="main.mochi", crate_name="x", platforms=["host", "{ARM}"])'
    repo.write({**WITH_C, "c/BUILD": build})
    assert "`[mochi-rust].cross_compilers`" in repo.fails("package", "c:")
    repo.pants(
        f"--mochi-rust-cross-compilers={ ({ARM: 'aarch64-linux-gnu-gcc'}) }", "package", "c:"
    )
    assert output_of(repo.root / "dist/c/c/bin/x") == "42\n"
    assert output_of("qemu-aarch64", repo.root / f"dist/c/c/bin/{ARM}/x") == "42\n"


@pytest.mark.thorough
def test_a_static_executable_on_musl(repo):
    main = """
        fun depth(n: int): int {
          return if n == 0 { 0 } else { 1 + depth(n - 1) }
        }

        try {
          print([1][depth(1000000)])
        } catch code {
          print(code, pow(2.0, depth(1) as float / 2.0))
        }
        """
    build = 'mochi_rust_crate(main="main.mochi", platforms=["linux-x64"])'
    repo.write({"m/BUILD": build, "m/main.mochi": main})
    repo.pants("package", "m:", timeout=3600)
    program = repo.root / "dist/m/m/bin/linux-x64/m"
    assert output_of(program) == f"4 {2**0.5}\n"
    assert not re.search("INTERP|NEEDED", output_of("objdump", "-p", program))
    assert not re.search(rb"GLIBC|/tmp/|mochi_tools", program.read_bytes())


def test_wasi(repo):
    build = 'mochi_rust_crate(main="main.mochi", platforms=["wasm32-wasip1"])'
    repo.write({"w/BUILD": build, "w/main.mochi": 'print("hello,", input())'})
    assert "run `rustup target add wasm32-wasip1`" in repo.fails("package", "w:")
    repo.pants(f"--mochi-rust-path={wasi_rust()}", "package", "w:")
    module = repo.root / "dist/w/w/bin/wasm32-wasip1/w.wasm"
    assert run_wasi(module, stdin="wasi\n") == (0, "hello, wasi\n", "")
    repo.write({"w/main.mochi": "print(1)\ntry { print(2) } catch e { print(3) }"})
    assert "w/main.mochi:2:" in repo.fails(f"--mochi-rust-path={wasi_rust()}", "package", "w:")


def test_an_unknown_platform_and_an_empty_library_are_refused(repo):
    repo.write({"p/BUILD": 'mochi_rust_crate(platforms=["windows"])'})
    assert "has 'windows', which is not a platform" in repo.fails("package", "p:")
    repo.write({"p/BUILD": "mochi_rust_crate()"})
    assert "p:p has nothing to compile" in repo.fails("package", "p:")


def test_third_party_crates_and_c_give_the_same_bytes_from_any_place(repo, tmp_path):
    """The gate's second build has no cache, other paths and another `HOME`."""
    main = "print((2 as bigint) * 9223372036854775807)\nprint([1][triple(len(args()) + 1)])\n"
    repo.write({**WITH_C, "c/BUILD": 'mochi_rust_crate(main="main.mochi")'})
    repo.edit("c/main.mochi", "print(triple(14))\n", main)
    repo.pants("package", "c:")
    home = tmp_path / "another cargo home"
    home.mkdir()
    for config in Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")).glob("config*"):
        shutil.copy(config, home)
    run = repo.pants("mochi-reproduce", "c:", env={"CARGO_HOME": home})
    assert run.stdout == "✓ c:c is identical.\n"
    assert list(home.glob("registry/cache/*/num-bigint-*.crate"))

    executable = repo.root / "dist/c/c/bin/c"
    done = subprocess.run([executable], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, "18446744073709551614\n")
    assert done.stderr.startswith("c/main.mochi:3: panic:")
    places = (
        repo.root,
        "pants-sandbox",
        Path.home() / ".c",
        os.environ["MOCHI_TOOLCHAINS"],
        "/tmp/",
    )
    for path in filter(Path.is_file, (repo.root / "dist").rglob("*")):
        assert [place for place in places if os.fsencode(place) in path.read_bytes()] == [], path


@pytest.mark.parametrize("wrapper", ["ccache", "script", "musl-gcc"])
def test_a_wrapper_may_stand_for_the_c_compiler(repo, tmp_path, wrapper):
    repo.write({**WITH_C, "c/BUILD": 'mochi_rust_crate(name="c", main="main.mochi")'})
    # A program of its own, or one that links with the same compiler would be in the cache.
    repo.write({"c/word.h": f"typedef long long word; // {wrapper}\n"})
    env = {
        "ccache": {"PANTS_MOCHI_CC_PATH": "system", "PATH": ccache_on_path(tmp_path / "ccache")},
        "script": {"PANTS_MOCHI_CC_PATH": script(tmp_path / "mine", 'exec gcc "$@"')},
        "musl-gcc": {"PANTS_MOCHI_CC_PATH": musl_gcc(tmp_path)},
    }[wrapper]
    assert repo.pants("run", "c:c", env=env).stdout == "42\n"
