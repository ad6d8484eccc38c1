"""A large crate, compiled again after edits, against the same compiled from nothing."""

import os
import subprocess

import pytest

from tests.benchmarks import layers
from tests.conftest import write_files
from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.rust.cargo.compile import link_program
from transpiler.rust.cargo.runtime_crate import RuntimeCrate
from transpiler.rust.cargo.toolchain import Rust
from transpiler.rust.formats import cached_runtime


def test_earlier_work_is_reused_and_changes_no_byte(mochic, tmp_path):
    rust = Rust()
    runtime = cached_runtime(rust, RuntimeCrate(()), Cache())
    files = layers.in_mochi("shop", 30)
    mochic.write({**files, "pants.toml": '[source]\nroot_patterns = ["/"]'})

    def build(name, cache):
        mochic("build", "--target", "rust-source", "-o", name, "shop/app/main.mochi")
        crate, program = str(mochic.directory / name), tmp_path / f"{name}.bin"
        link_program(rust, crate, runtime, {}, str(program), Cache(str(tmp_path / cache)))
        # An object that rustc reuses is a hard link to the last session's.
        latest = max((tmp_path / cache).rglob("dep-graph.bin"), key=os.path.getmtime).parent
        return program, {path.stat().st_mtime_ns for path in latest.glob("*.o")}

    before, old_objects = build("before", "kept")
    with (mochic.directory / "before/src/main.rs").open("a") as main:
        main.write("not Rust")
    kept = Cache(str(tmp_path / "kept"))
    with pytest.raises(BuildError, match="rustc failed"):
        link_program(rust, str(mochic.directory / "before"), runtime, {}, str(before), kept)
    bottom = files["shop/lib0/lib0.mochi"].replace(layers.EDITABLE, "(seed % 7 + 2)")
    mochic.write({"shop/lib0/lib0.mochi": f"// Every line moves.\n{bottom}"})
    after, new_objects = build("after", "kept")
    fresh, _ = build("fresh", "empty")
    assert len(new_objects & old_objects) > 2 * len(new_objects - old_objects) > 0
    assert after.read_bytes() == fresh.read_bytes()
    assert subprocess.check_output([after]) != subprocess.check_output([before])


def test_work_that_was_damaged_or_cut_short_is_dropped(tmp_path):
    cache = Cache(str(tmp_path))
    part = tmp_path / "kind/key/part.o"

    def rework():
        with cache.reworked("kind", "key", keep=1):
            found = part.exists()
            write_files(part.parent, {part.name: b"whole"})
        return found

    assert [rework(), rework()] == [False, True]
    part.write_bytes(b"wh")
    assert not rework()
    with pytest.raises(KeyboardInterrupt), cache.reworked("kind", "key", keep=1):
        raise KeyboardInterrupt
    assert not rework()
