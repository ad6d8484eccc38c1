"""One machine fills the documented cache. Another uses it, and then changes one thing at a time."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cache.machines import CRATE, NATIVE_IMAGE, PROGRAM, Machine, append, counters, moved
from tests.cache.servers import free_port, serving
from tests.maven_repository import Repository
from tests.plugin.harness import CHECKOUT

PROJECT = {
    **PROGRAM,
    **CRATE,
    **NATIVE_IMAGE,
    "app/main.mochi": '@maven("t:data:1")\n' + PROGRAM["app/main.mochi"],
    "image/BUILD": 'mochi_jvm_binary(name="image", main="main.mochi", format="jlink")',
    "image/main.mochi": 'print("linked")\n',
}
LOCKFILE = "3rdparty/jvm/default.lock"
JAR, RUST, NATIVE = "app", "tool", "native"
LINK_NATIVE = "Link the native image native:native (this takes minutes)"
LINK_RUST = "Build the executable of tool:tool for host"
RUST_RUNTIME = "Build the Rust runtime for host"
BILL = "List the contents of"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """The variables that point Pants at it."""
    port, log = free_port(), tmp_path_factory.mktemp("server") / "log"
    with serving([CHECKOUT / "3rdparty/cache-server/run", str(port)], port, log):
        yield {
            "PANTS_CONFIG_FILES": CHECKOUT / "pants.cache.toml",
            "PANTS_REMOTE_STORE_ADDRESS": f"grpc://127.0.0.1:{port}",
            "PANTS_STATS_LOG": True,
            # Under load, a step must not start while its answer is on the way.
            "PANTS_MOCHI_REMOTE_CACHE_SPECULATION_DELAY": 120_000,
        }


@pytest.fixture(scope="module")
def filled(cache, tmp_path_factory):
    """What is left of the first machine: its place, its lockfile and its outputs' hashes."""
    directory = tmp_path_factory.mktemp("first")
    maven = Repository(directory / "maven")
    maven.publish("t:data:1")
    with Machine(directory, env={**cache, "PANTS_COURSIER_REPOS": repr([maven.url])}) as first:
        first.write(PROJECT)
        first.pants("generate-lockfiles", umask=0o002)
        first.pants("package", "test", "::")
        left = directory, first.read(LOCKFILE), first.dist()
    shutil.rmtree(directory, ignore_errors=True)
    return left


@pytest.fixture(scope="module")
def second(cache, filled, tmp_path_factory):
    """It has built everything once. That run is its `first_run`."""
    directory = tmp_path_factory.mktemp("second")
    rust = moved(Path(shutil.which("rustc")).parents[1], directory / "rust")
    maven = Repository(directory / "mirror")
    env = {
        **cache,
        "PATH": "/bin:/usr/bin:/nowhere",
        "USER": "colleague",
        "PANTS_COURSIER_REPOS": repr([maven.url]),
    }
    with Machine(directory, name="mon dépôt", own_toolchains=True, env=env) as machine:
        machine.write({**dict(reversed(PROJECT.items())), LOCKFILE: filled[1]})
        machine.maven, machine.rust = maven, rust
        machine.first_run = machine.pants("package", "test", "::", umask=0o077)
        machine.first_dist = machine.dist()
        yield machine


def rerun(machine, *targets, **env):
    """The processes that packaging runs. The targets must have been built just before."""
    processes = machine.pants("package", *targets, env=env).processes
    # What a bill of materials lists has a test of its own.
    built = (each for each in processes if not each.startswith(BILL))
    return {"Scan" if each.startswith("Scan") else each for each in built}


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_an_empty_machine_builds_nothing_and_gets_the_same_bytes(filled, second):
    counted = counters(second.first_run)
    downloaded = [each.split()[0] for each in second.first_run.ran("Download")]
    assert downloaded == ["cc", "jdk", "python", "rust"]
    assert len(second.first_run.processes) == len(downloaded)
    assert counted["remote_cache_requests_cached"] == counted["remote_cache_requests"] > 20
    assert second.first_dist == filled[2]
    dist = second.root / "dist"
    assert output_of("java", "-jar", dist / "app/app.jar") == "42\n"
    assert output_of(dist / "tool/tool/bin/tool") == "42\n"
    assert output_of(dist / "image/image/bin/image") == "linked\n"


def test_nothing_that_is_cached_names_a_place_on_the_first_machine(filled, second):
    stored = [path.read_bytes() for path in second.store.rglob("*") if path.is_file()]
    assert any(b"GeoImpl" in data for data in stored)
    assert not any(os.fsencode(filled[0]) in data for data in stored)
    toolchains = os.fsencode(os.environ["MOCHI_TOOLCHAINS"])
    built = filter(Path.is_file, (second.root / "dist").rglob("*"))
    assert [path for path in built if toolchains in path.read_bytes()] == []


def test_another_c_compiler_or_libc_links_again(second):
    rerun(second, JAR, RUST, NATIVE)
    own = {"PANTS_MOCHI_CC_PATH": second.rust / "bin/cc"}
    assert rerun(second, JAR, RUST, NATIVE, **own) == {LINK_RUST, LINK_NATIVE}
    [libc] = second.rust.glob("*/sysroot/lib64/libc.so.6")
    append(libc.resolve(), b"patched")
    assert rerun(second, JAR, RUST, NATIVE, **own) == {LINK_RUST, LINK_NATIVE}


def test_another_graalvm_links_the_image_again(second):
    rerun(second, JAR, RUST, NATIVE)
    append(second.env["GRAALVM_HOME"] / "bin/native-image", b"# patched\n")
    assert rerun(second, JAR, RUST, NATIVE) == {LINK_NATIVE}


def test_a_body_edit_reruns_one_library_and_a_signature_edit_its_callers(second):
    rerun(second, JAR)
    own = {"Scan", "Compile geo", "Assemble the jar of app/main"}
    second.edit("geo/geo.mochi", "width * height", "height * width")
    assert rerun(second, JAR) == own
    second.edit("geo/geo.mochi", "height: int): int {", "height: int): float {")
    second.edit("geo/geo.mochi", "height * width", "(height * width) as float")
    assert rerun(second, JAR) == own | {"Compile app/main"}


def test_a_body_edit_gives_the_bill_a_new_digest_without_listing_again(second):
    rerun(second, JAR)
    second.edit("geo/geo.mochi", " * ", " * 1 * ")
    run = second.pants("package", JAR)
    assert run.ran("Assemble") and not run.ran(BILL)
    jar = (second.root / "dist/app/app.jar").read_bytes()
    assert hashlib.sha256(jar).hexdigest() in second.read("dist/app/app.jar.cdx.json")


def test_a_c_edit_reruns_its_crate_alone(second):
    rerun(second, JAR, RUST)
    second.edit("tool/main.c", "return 6", "return 5")
    assert rerun(second, JAR, RUST) == {"Generate the crate of tool:tool", LINK_RUST}


def test_an_option_reruns_the_steps_that_read_it(second):
    rerun(second, JAR, RUST)
    second.edit("tool/BUILD", "main=", 'version="2.0.0", main=')
    assert rerun(second, JAR, RUST) == {"Generate the crate of tool:tool"}
    assert rerun(second, JAR, RUST, PANTS_MOCHI_BASE_PACKAGE="org.example") == {
        *("Compile geo", "Compile app/main", "Assemble the jar of app/main"),
    }


def test_a_new_pin_in_the_lockfile_reruns_the_fetch_and_the_merge(second):
    rerun(second, JAR, RUST)
    second.maven.publish("t:data:1", jar={"data.txt": "republished"})
    (second.root / LOCKFILE).unlink()
    second.pants("generate-lockfiles")
    assert rerun(second, JAR, RUST) - {"Download 1 locked jar"} == {
        *(f"Read {LOCKFILE}", "Fetch t:data:1", "Assemble the jar of app/main")
    }


def test_another_jdk_compiles_again_and_leaves_rust_alone(second):
    rerun(second, JAR, RUST)
    ran = rerun(second, JAR, RUST, PANTS_MOCHI_JDK_VERSION="25")
    assert {each for each in ran if not each.startswith("Download jdk 25")} == {
        *("Build the Mochi runtime", "Compile geo", "Compile app/main"),
        "Assemble the jar of app/main",
    }


def test_an_edit_to_the_jvm_runtime_leaves_rust_alone(second):
    rerun(second, JAR, RUST)
    second.edit_checkout("runtime/jvm/src/dev/mochi/runtime/Console.java", "= 141;", "= 142;")
    assert rerun(second, JAR, RUST) == {
        *("Build the Mochi compiler", "Build the Mochi runtime"),
        *("Compile geo", "Compile app/main", "Assemble the jar of app/main"),
    }


def test_another_rust_or_rust_runtime_leaves_the_jvm_alone(second):
    rerun(second, JAR, RUST)
    assert rerun(second, JAR, RUST, PANTS_MOCHI_RUST_PATH=second.rust) == {RUST_RUNTIME, LINK_RUST}
    append(second.checkout / "runtime/rust/src/lib.rs", b"// patched\n")
    assert rerun(second, JAR, RUST) == {
        *("Build the Mochi compiler", "Generate the crate of tool:tool", RUST_RUNTIME, LINK_RUST)
    }


def test_an_edit_to_the_transpiler_reruns_every_step_that_it_runs(second):
    rerun(second, JAR)
    append(second.checkout / "transpiler/compiler.py", b"# patched\n")
    assert rerun(second, JAR) == {
        *("Build the Mochi compiler", "Scan", "Resolve Mochi imports"),
        *(f"Read {LOCKFILE}", "Fetch t:data:1", "Build the Mochi runtime"),
        *("Compile geo", "Compile app/main"),
        *("Build the standard library for jvm", "Assemble the jar of app/main"),
    }
