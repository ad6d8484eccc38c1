"""Programs of many libraries, each of which Pants compiles by itself."""

import os
import posixpath
import subprocess

from tests.fuzz.split.campaign import ENTRY, repository, single_output
from tests.fuzz.split.dealing import SplitProgram
from tests.plugin.harness import Repo
from transpiler.driver.stack import on_deep_stack

PROGRAMS = f"""
mochi_jvm_binary(name="app", main="{ENTRY}")
mochi_rust_crate(name="rs", main="{ENTRY}")
"""


def write(repo, programs):
    """Leaves alone the files that are the same, as an editor would."""
    files = {path: text.encode() for path, text in repository(programs).items()}
    directories = {posixpath.dirname(path) for path in files} - {""}
    files |= {f"{each}/BUILD": b"mochi_library(name='lib')" for each in directories}
    files["BUILD"] = PROGRAMS.encode()
    present = {os.path.relpath(p, repo.root): p for p in repo.root.glob("p*/**/*") if p.is_file()}
    for name in present.keys() - files.keys():
        present[name].unlink()
    repo.write({n: d for n, d in files.items() if n not in present or present[n].read_bytes() != d})


def output(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_generated_programs_print_what_one_file_does_and_an_edit_leaves_nothing_stale(
    repo, tmp_path
):
    programs = [SplitProgram(seed) for seed in range(5000, 5004)]
    write(repo, programs)
    first = repo.pants("package", "//:app")
    for each in programs:
        each.edit()
    write(repo, programs)
    second = repo.pants("package", "//:app", "//:rs")
    assert 0 < len(second.ran("Compile")) < len(first.ran("Compile"))

    expected = on_deep_stack(lambda: single_output(programs))
    assert output("java", "-jar", repo.root / "dist/app.jar") == expected
    assert output(repo.root / "dist/rs/bin/rs") == expected
    with Repo(tmp_path / "clean") as clean:
        write(clean, programs)
        assert clean.pants("package", "//:app").ran("Compile")
        assert (clean.root / "dist/app.jar").read_bytes() == (
            repo.root / "dist/app.jar"
        ).read_bytes()


def test_a_generic_function_keeps_the_strict_int_of_its_own_library(repo):
    plus = "export fun plus<A>(a: A, b: A): A { return a + b }"
    repo.write(
        {
            "strict/BUILD": "mochi_library(strict_int=True)",
            "strict/plus.mochi": plus,
            "strict/caller.mochi": """
                import "wraps/plus" as wraps
                export fun call(n: int): int { return wraps.plus(n, 1) }
                """,
            "wraps/BUILD": "mochi_library()",
            "wraps/plus.mochi": plus,
            "BUILD": PROGRAMS,
            ENTRY: """
                import "strict/plus" as strict
                import "strict/caller"
                let big = 9223372036854775807 - len(args())
                try { print(strict.plus(big, 1)) } catch code { print("panic", code) }
                print(caller.call(big))
                """,
        }
    )
    for target in ("//:app", "//:rs"):
        assert repo.pants("run", target).stdout == "panic 6\n-9223372036854775808\n"
