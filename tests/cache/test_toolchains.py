"""Toolchains that are pinned by version or by hash, and known by their content."""

import os
import shutil
import subprocess
import tarfile
from hashlib import file_digest
from pathlib import Path

import pytest

from mochi.toolchains.installed import find_cc
from mochi.toolchains.machine import Machine as ThisMachine
from tests.cache.machines import CRATE, NATIVE_IMAGE, PROGRAM, Machine


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    with Machine(tmp_path_factory.mktemp("toolchains"), own_named_caches=False) as machine:
        machine.write({**PROGRAM, **CRATE, **NATIVE_IMAGE})
        yield machine


@pytest.mark.parametrize(
    ("scope", "title", "target", "installed"),
    [
        ("jdk", "the JDK", "app", "21."),
        ("rust", "Rust", "tool", "1.9"),
        ("graalvm", "GraalVM", "native", "25.0.2"),
    ],
)
def test_another_version_stops_the_build_and_both_are_shown(
    machine, scope, title, target, installed
):
    error = machine.fails(f"--mochi-{scope}-version=2", "package", target)
    assert f"pins {title} to 2 (`[mochi-{scope}].version`)" in error
    assert f" is {installed}" in error


@pytest.mark.parametrize("damaged", [b"", b"\0\xff\n\0"])
def test_a_damaged_memory_of_a_toolchain_is_taken_again(tmp_path, damaged):
    found = find_cc(ThisMachine(tmp_path, os.environ), None)
    remembered = list(tmp_path.glob("answers/*"))
    assert remembered
    for path in remembered:
        path.write_bytes(damaged)
    assert find_cc(ThisMachine(tmp_path, os.environ), None) == found


def test_the_user_may_opt_out(machine):
    machine.pants(
        "--mochi-jdk-version=2", "--no-mochi-enforce-toolchain-versions", "package", "app"
    )
    assert sorted(machine.dist()) == ["app/app.jar", "app/app.jar.cdx.json"]


def test_a_jdk_from_an_archive_gives_the_same_jar(machine, tmp_path):
    machine.pants("package", "app")
    installed = machine.dist()
    shutil.rmtree(machine.root / "dist")
    archive = tmp_path / "jdk.tar"
    with tarfile.open(archive, "w", dereference=True) as tar:
        home = Path(os.environ["JAVA_HOME"])
        for part in ("release", "bin", "conf", "lib"):
            tar.add(
                home / part, f"jdk-21/{part}", filter=lambda m: None if "src.zip" in m.name else m
            )
    with archive.open("rb") as file:
        sha256 = file_digest(file, "sha256").hexdigest()

    def pinned(sha256):
        pin = {"url": archive.as_uri(), "sha256": sha256, "size": archive.stat().st_size}
        return f"--mochi-jdk-archives={dict.fromkeys(['linux_x86_64', 'linux_arm64'], pin)}"

    error = machine.fails(pinned("0" * 64), "package", "app")
    assert sha256 in error and "0" * 64 in error
    run = machine.pants(pinned(sha256), "--keep-sandboxes=always", "package", "app")
    assert run.ran("Compile") == ["app/main", "geo"]
    scripts = [path.read_text() for path in machine.directory.glob("sandboxes/*/__run.sh")]
    assert sum(f"JAVA_HOME=__tools/jdk-{sha256[:32]}/jdk-21" in script for script in scripts) == 3
    assert machine.dist() == installed
    jar = machine.root / "dist/app/app.jar"
    assert subprocess.run(["java", "-jar", jar], capture_output=True, check=True).stdout == b"42\n"


def test_a_program_is_known_by_its_code_and_not_by_the_prefix_that_was_written_into_it(tmp_path):
    def identity(code, prefix):
        program = tmp_path / "tool"
        program.write_bytes(code + b"\0" + f"{prefix}/lib".encode().ljust(256, b"\0") + b"\1")
        return ThisMachine(tmp_path / prefix[1:], {}).fingerprint([program], tmp_path)

    assert identity(b"\x90", "/opt/one") == identity(b"\x90", "/home/other/place")
    assert identity(b"\x90", "/opt/two") != identity(b"\x91", "/opt/three")
