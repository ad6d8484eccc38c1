"""How `native-image` is found and called. tests/e2e links and runs a real image."""

import os
import shutil
import subprocess
from functools import partial

import pytest

from tests.c_wrappers import musl_gcc
from tests.mock_graalvm import make_home, seen_by
from transpiler.driver.cache import Cache
from transpiler.driver.errors import BuildError
from transpiler.driver.files import write_tree
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.packaging.images.native import NativeOptions, write_executable
from transpiler.jvm.packaging.images.start_class import START_CLASS, start_class_file

UNLOCK, LOCK = "-H:+UnlockExperimentalVMOptions", "-H:-UnlockExperimentalVMOptions"


@pytest.fixture
def build(tmp_path, monkeypatch):
    def build(version="25.0.2", release=None, manifest=None, **options):
        monkeypatch.setenv("GRAALVM_HOME", str(make_home(tmp_path / "graalvm", version, release)))
        jar, output = str(tmp_path / "a:b.jar"), tmp_path / "out"
        write_jar(jar, [], main_class="app.Main", manifest=manifest)
        with (tmp_path / "log").open("w") as log:
            cache = Cache(str(tmp_path / "cache"))
            write_executable(jar, NativeOptions(**options), str(output), cache, log)
        return seen_by(output)

    return build


def compiler_without(directory, refused):
    """The real compiler, on a machine where any command line with `refused` in it fails."""
    script = directory / "cc"
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *{refused}*) echo "cannot find {refused}"; exit 1;; esac\n'
        f'exec {shutil.which("cc")} "$@"\n'
    )
    script.chmod(0o755)
    return str(script)


def test_the_default_is_portable_and_never_a_fallback(build):
    seen = build(memory_gb=3)
    assert seen["arguments"] == [
        *("-J-Xmx3g", f"--native-compiler-path={shutil.which('cc')}"),
        *("--no-fallback", "-O2", "-march=compatibility"),
        *(UNLOCK, "-H:-ParseRuntimeOptions", LOCK),
        *("-cp", "metadata.jar:program.jar", "-o", "program", START_CLASS),
    ]
    assert seen["metadata"] == {}


@pytest.mark.parametrize(
    ("version", "release", "has_fallback"),
    [("21.0.2", "23.1.2", True), ("25.0.4", "25.0.4", True), ("25.0.3", "25.1.3", False)],
)
def test_no_release_gets_a_flag_that_it_deprecates(build, version, release, has_fallback):
    assert ("--no-fallback" in build(version, release)["arguments"]) == has_fallback


def test_the_image_opens_what_the_jar_does(build):
    arguments = build(manifest={"Add-Opens": "java.base/java.nio java.base/java.io"})["arguments"]
    assert {f"--add-opens=java.base/java.{p}=ALL-UNNAMED" for p in ("nio", "io")} < set(arguments)


def test_the_start_class_initialises_graalvm_and_then_runs_the_program(tmp_path):
    sources = {
        "VMRuntime.java": "package org.graalvm.nativeimage; public class VMRuntime {"
        ' public static void initialize() { System.out.print("hooks "); } }',
        "Main.java": "package é\U00020000; public class Main {"
        " public static void main(String[] a) { System.out.print(a[0]); } }",
    }
    write_tree(str(tmp_path), {**sources, **start_class_file("é\U00020000.Main")})
    run = partial(subprocess.check_output, cwd=tmp_path, env={**os.environ, "LC_ALL": "C.UTF-8"})
    run(["javac", "-d", ".", *sources])
    assert run(["java", "-cp", ".", START_CLASS, "-Dx"]) == b"hooks -Dx"


def test_a_dynamic_image_passes_over_musl_gcc(build, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", str(musl_gcc(tmp_path)))
    assert f"--native-compiler-path={shutil.which('cc')}" in build()["arguments"]


def test_the_builder_gets_a_utf8_locale_and_none_of_the_environment(build, monkeypatch):
    monkeypatch.setenv("NATIVE_IMAGE_OPTIONS", "--force-fallback")
    monkeypatch.setenv("LC_ALL", "C")
    environment = build()["env"]
    assert environment.keys() == {"LC_ALL", "PATH"} and environment["LC_ALL"] == "C.UTF-8"


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ("25.0.2", ["--static-nolibc", UNLOCK, "-H:-ParseRuntimeOptions", LOCK]),
        (
            "21.0.2",
            [
                *("--install-exit-handlers", UNLOCK, "-H:-ParseRuntimeOptions"),
                *("-H:+StaticExecutableWithDynamicLibC", LOCK),
            ],
        ),
    ],
)
def test_each_release_gets_its_own_spelling(build, version, expected):
    options = {"linking": "mostly_static", "optimization": "b", "march": "x86-64-v3"}
    seen = build(version, args=["-Dmine=1"], **options)
    assert seen["arguments"][3:-5] == ["-Ob", "-march=x86-64-v3", *expected, "-Dmine=1"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"version": "17.0.9"}, "too old"),
        ({"version": "21.0.2", "optimization": "s"}, "cannot optimise for size"),
        ({"args": ["--force-fallback"]}, "needs a JDK to run"),
        ({"linking": "static"}, "only against musl"),
        ({"args": ["--run-out-of-memory"], "memory_gb": 2}, "heap of 2 GB.*build_memory_gb"),
        ({"args": ["--fail"]}, "made no executable"),
    ],
)
def test_refusals_leave_no_output(build, tmp_path, options, message):
    with pytest.raises(BuildError, match=message):
        build(**options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("refused", "linking", "message"),
    [
        ("-lz", "dynamic", "needs zlib,.*zlib1g-dev"),
        ("libz.a", "mostly_static", "needs zlib as a static library"),
        ("probe.c", "dynamic", "C library's headers"),
    ],
)
def test_a_missing_library_is_named_first(build, tmp_path, monkeypatch, refused, linking, message):
    monkeypatch.setenv("CC", compiler_without(tmp_path, refused))
    with pytest.raises(BuildError, match=message):
        build(linking=linking)
    assert (tmp_path / "log").read_text() == ""


def test_a_missing_compiler_is_named_first(build, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match="no cc or gcc or clang on PATH"):
        build()


def test_mochic_shows_progress_and_passes_arguments_on(mochic, tmp_path):
    mochic.write({"main.mochi": "print(1)"})
    home = make_home(tmp_path / "graalvm")
    env = {"GRAALVM_HOME": None, "PATH": f"{home}/bin:{os.environ['PATH']}"}
    done = mochic("build", "--target=jvm-native", "--tool-arg=-g", "-o=app", "main.mochi", env=env)
    assert "[1/8] Initializing" in done.stderr
    seen = seen_by(tmp_path / "app")
    assert "-g" in seen["arguments"] and seen["metadata"] == {}


def test_mochic_names_a_missing_graalvm(mochic, tmp_path):
    mochic.write({"main.mochi": "print(1)"})
    command = ("build", "--target=jvm-native", "-o=app", "main.mochi")
    absent = mochic(*command, env={"GRAALVM_HOME": None, "PATH": tmp_path}, status=1)
    assert "found no GraalVM" in absent.stderr
    ordinary = mochic(*command, env={"GRAALVM_HOME": os.environ["JAVA_HOME"]}, status=1)
    assert "has no bin/native-image" in ordinary.stderr
    assert os.listdir(tmp_path) == ["main.mochi"]
