"""Resources and stamped versions, through Pants and through the sources that it writes."""

import json
import os
import random
import subprocess

import pytest

MAIN = """
    import resource "../texts/[a] b.txt" as text
    import "std/build"

    print(build.version() ?? "none")
    json(text)
    """
BUILD = """
    mochi_jvm_binary(name="jar", main="main.mochi")
    mochi_rust_crate(name="rs", main="main.mochi")
    mochi_c_binary(name="c", main="main.mochi")
    mochi_jvm_binary(name="plain", main="plain.mochi")
    """
COMMANDS = (["java", "-jar", "dist/app/jar.jar"], ["dist/app/rs/bin/rs"], ["dist/app/c/bin/c"])
# More than one constant of Java's holds, with all that some language would have escaped.
PIECES = [
    "\0",
    "\r\n",
    "\r",
    "\\u0041",
    "\\",
    '"',
    "'",
    "??/",
    "*/",
    "{$x}",
    "\u202e",
    "é",
    "🙂",
    "7",
]
TEXT = "\ufeff" + "".join(random.Random(1).choices(PIECES, k=40_000))


def said_by(repo, *command, **variables):
    env = {**os.environ, **variables}
    return subprocess.run(command, cwd=repo.root, env=env, capture_output=True, check=True).stdout


def assert_prints(repo, command, version):
    first, rest = said_by(repo, *command).split(b"\n", 1)
    assert (first.decode(), json.loads(rest) == TEXT) == (version, True), command


@pytest.fixture
def app(repo):
    repo.write({"app/BUILD": BUILD, "app/main.mochi": MAIN, "app/plain.mochi": "print(1)"})
    repo.write({"texts/BUILD": 'files(sources=["*.txt"])', "texts/[a] b.txt": TEXT.encode()})
    return repo


def test_a_new_stamp_repeats_only_the_last_step(app):
    app.pants("--no-mochi-sbom", "package", "app:")
    for command in COMMANDS:
        assert_prints(app, command, "none")

    run = app.pants("--no-mochi-sbom", "--mochi-build-version=1.2+g3", "package", "app:")
    assert sorted(run.processes) == [
        "Assemble the jar of app/main",
        "Build the executable of app:rs for host",
        "Link app:c for host",
    ]
    for command in COMMANDS:
        assert_prints(app, command, "1.2+g3")
    assert "cannot be stamped" in app.fails('--mochi-build-version=1"', "package", "app:c")


def test_a_resource_is_a_dependency_and_an_input(repo):
    main = 'import resource "a.txt" as a\nprint(a)\n'
    build = 'mochi_jvm_binary(name="jar", main="main.mochi")\nresource(name="a", source="a.txt")'
    repo.write({"app/BUILD": build, "app/main.mochi": main, "app/a.txt": "one"})
    assert repo.pants("dependencies", "app:jar").stdout == "app:a\n"
    repo.write({"app/a.txt": b"\xff"})
    assert "app/main.mochi:1:17: error: this resource is not UTF-8" in repo.fails("check", "app:")
    repo.write({"app/a.txt": "two"})
    assert repo.pants("lint", "run", "app:jar").stdout == "two\n"
    repo.edit("app/main.mochi", "a.txt", "../../a.txt")
    assert "there is no file at `../../a.txt`" in repo.fails("check", "app:")


@pytest.mark.thorough
def test_the_sources_take_a_stamp_wherever_they_are_built(app):
    app.pants("package", "app:rs", "app:c")
    for version in ("4", "5"):
        said_by(app, "make", "-C", "dist/app/c", "CFLAGS=-O0", MOCHI_BUILD_VERSION=version)
        assert_prints(app, COMMANDS[2], version)
        cargo = ("cargo", "build", "--locked", "--manifest-path=dist/app/rs/Cargo.toml")
        said_by(app, *cargo, MOCHI_BUILD_VERSION=version)
        assert_prints(app, ["dist/app/rs/target/debug/rs"], version)
