"""`mochic`, as a user runs it."""

import os
import re
import shlex
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.conftest import CHECKOUT
from transpiler.driver.files import list_tree

GREETER = {
    "words/words.mochi": """\
        package words

        export fun greet(name: string): string {
          return "¡hola, " + name + "!"
        }

        export fun third(xs: list<int>): int {
          return xs[2]
        }

        test "belongs to the library" {
          expect false
        }
        """,
    "app/main.mochi": """\
        import "words"

        print(words.greet("mundo"))
        """,
}
GREETING = "¡hola, mundo!\n"


def java(*arguments, home=None):
    command = [Path(home or os.environ["JAVA_HOME"], "bin/java"), *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "required: COMMAND"),
        (["build", "--target", "jar", "-o", "x", "a.mochi"], 2, "jvm-uberjar"),
        (["check", "absent.mochi"], 1, "absent.mochi: No such file or directory"),
        (["run", "."], 1, ". is a directory"),
        (["build", "--target", "jvm-uberjar", "-o", "a.mochi", "a.mochi"], 1, "is a source"),
        (["build", "--target=jvm-source", "--base-package=a.b-c", "-ox", "a.mochi"], 2, "package"),
        (["build", "--target=rust-crate", "--crate-name=a b", "-ox", "a.mochi"], 1, "cannot name"),
    ],
)
def test_a_mistaken_command_says_what_is_wrong(mochic, arguments, status, message):
    mochic.write({"a.mochi": "print(1)"})
    assert message in mochic(*arguments, status=status).stderr
    assert os.listdir(mochic.directory) == ["a.mochi"]


def test_check_reports_every_file_by_the_path_that_was_typed(mochic):
    mochic.write({**GREETER, "é/a.mochi": "print(x)\nprint(y)", "b.mochi": "let = 1"})
    assert mochic("check", "app/main.mochi", env={"JAVA_HOME": None, "PATH": ""}).stderr == ""
    said = mochic("check", "a.mochi", "../b.mochi", cwd="é", status=1).stderr
    places = re.findall(r"(?m)^(\S+): error", said)
    assert places == ["../b.mochi:1:5", "a.mochi:1:7", "a.mochi:2:7"]


def test_run_gives_the_program_its_streams_arguments_and_status(mochic, back_end):
    source = 'print(input(), args())\r\neprint("to stderr")\r\nexit(7)\r\n'
    mochic.write({"my programs/año 1.mochi": b"\xef\xbb\xbf" + source.encode()})
    command = ("run", "--target", back_end, "my programs/año 1.mochi", "--help", "a b")
    done = mochic(*command, stdin="é\n", status=7)
    assert (done.stdout, done.stderr) == ('é ["--help", "a b"]\n', "to stderr\n")


def test_a_panic_names_the_mochi_file_and_line(mochic, back_end):
    mochic.write({**GREETER, "app/main.mochi": 'import "words"\nprint(1)\nwords.third([1])'})
    done = mochic("run", "--target", back_end, mochic.directory / "app/main.mochi", status=1)
    assert done.stdout == "1\n"
    assert done.stderr.startswith("words/words.mochi:8: panic")


def test_ending_mochic_ends_the_program(mochic):
    mochic.write({"wait.mochi": 'print("ready")\ninput()'})
    command = [sys.executable, "-m", "transpiler", "run", mochic.directory / "wait.mochi"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=CHECKOUT, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        process.kill()
        assert process.stdout.read() == b""
        assert process.wait() == -signal.SIGKILL


def test_test_runs_each_files_own_tests(mochic, back_end):
    tests = """\
        import "words"
        test "greets" { expect words.greet("a") == "¡hola, a!" }
        test "counts" { expect 1 + 1 == 3 }
        """
    mochic.write({**GREETER, "app/a_test.mochi": tests})
    command = ("test", "--target", back_end)
    said = mochic(*command, "app/a_test.mochi", "app/main.mochi", status=1).stderr
    assert "PASS greets" in said and "FAIL counts" in said and "belongs to" not in said
    assert "app/main.mochi has no tests" in said and said.endswith("failed: app/a_test.mochi\n")
    assert "1 passed, 0 failed" in mochic(*command, "--filter=gree", "app/a_test.mochi").stderr


def test_a_test_ends_once_its_messages_are_handled(mochic, back_end):
    tests = """\
        var seen = 0
        agent Counter { intent add(by: int) { seen = seen + 10 / by } }
        let counter = spawn Counter()
        test "sends" { counter.add(5) }
        test "was handled" { expect seen == 2 }
        test "sends a bad one" { counter.add(0) }
        """
    mochic.write({"a_test.mochi": tests})
    said = mochic("test", "--target", back_end, "a_test.mochi", status=1).stderr
    assert "PASS was handled" in said and "PASS sends a bad one" not in said
    assert "a_test.mochi:2: panic: division by zero" in said


def test_a_run_that_skips_what_it_was_asked_for_fails(mochic):
    mochic.write({"a.mochi": 'test "one" {}', "b.mochi": 'test "two" {}', "c_test.mochi": ""})
    mochic.write({"none.mochi": ""})
    said = mochic("test", "--filter=one", "a.mochi", "b.mochi", "none.mochi").stderr
    assert said.count("passed") == 1
    said = mochic("test", "--filter=one", "--filter=Two", "a.mochi", "b.mochi", status=1).stderr
    assert "`--filter Two` is in the title of none of the 2 tests" in said
    assert "there is no test to run" in mochic("test", "none.mochi", status=1).stderr
    assert "failed: c_test.mochi" in mochic("test", "a.mochi", "c_test.mochi", status=1).stderr


def test_the_uberjar_is_the_same_anywhere_and_runs_on_newer_jdks(mochic):
    mochic.write({f"{top}/{n}": text for top in ("a", "b é") for n, text in GREETER.items()})
    mochic("build", "--target", "jvm-uberjar", "-o", "out/a.jar", "a/app/main.mochi")
    mochic("build", "--target", "jvm-uberjar", "-o", "../../out/b", "main.mochi", cwd="b é/app")
    out = mochic.directory / "out"
    assert list_tree(str(out)) == ["a.jar", "b"]
    assert (out / "a.jar").read_bytes() == (out / "b").read_bytes()
    assert java("-jar", out / "b", home=os.environ["MOCHI_TEST_JDK25"]) == GREETING


def test_classes_and_sources_are_complete(mochic):
    mochic.write(GREETER)
    for target in ("jvm-classes", "jvm-source"):
        mochic("build", "--target", target, "--base-package=x.y", "-o", target, "app/main.mochi")
    classes, compiled = mochic.directory / "jvm-classes", mochic.directory / "compiled"
    main_class = re.search(r"Main-Class: (\S+)", (classes / "META-INF/MANIFEST.MF").read_text())[1]
    assert main_class.startswith("x.y.")
    assert java("-cp", classes, main_class) == GREETING
    sources = (mochic.directory / "jvm-source").rglob("*.java")
    javac = ["javac", "--release", "21", "-Xlint:all", "-Werror", "-d", compiled]
    subprocess.run([*javac, *sources], check=True)
    assert java("-cp", compiled, main_class) == GREETING


def test_jdb_stops_on_a_mochi_line(mochic):
    mochic.write(GREETER)
    mochic("build", "--target", "jvm-classes", "-o", "out", "app/main.mochi")
    command = ["jdb", "-classpath", "out", "dev.mochi.user.app.main.MainImpl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=mochic.directory, encoding="utf-8", **pipes) as jdb:
        jdb.stdin.write("stop at dev.mochi.user.words.WordsImpl:4\nrun\n")
        jdb.stdin.flush()
        lines = iter(jdb.stdout)
        stop = next(line for line in lines if "line=" in line or "exited" in line)
        assert "greet(), line=4" in stop
        assert "(words.mochi:4)" in jdb.communicate("where\nquit\n")[0]


def test_one_file_replaces_no_input_and_no_text(mochic):
    files = {"a.mochi": "print(1)", "lib.jar": "a library", "Cargo.toml": "mine", "b.mochi": "mine"}
    mochic.write(files)
    for output in list(files)[1:]:
        command = ("build", "--target=jvm-uberjar", "--class-path=lib.jar", "-o", output, "a.mochi")
        assert "`-o` another name" in mochic(*command, status=1).stderr
        assert (mochic.directory / output).read_text() == files[output]


@pytest.mark.parametrize("place", ["classes", "rates.jar"])
def test_run_sees_a_change_to_its_class_path(mochic, place):
    mochic.write({"a.mochi": 'import "java/com/acme/Rates"\nprint(Rates.VAT)'})
    compiled = mochic.directory / "classes/com/acme/Rates.class"
    source = "package com.acme; public class Rates { public static final int VAT = 0x12345678; }"
    mochic.write({"Rates.java": source})
    subprocess.run(["javac", "-d", "classes", "Rates.java"], cwd=mochic.directory, check=True)
    original = compiled.read_bytes()
    for rate in (19, 21):
        compiled.write_bytes(original.replace(bytes.fromhex("12345678"), rate.to_bytes(4)))
        with zipfile.ZipFile(mochic.directory / "rates.jar", "w") as jar:
            jar.writestr("com/acme/Rates.class", compiled.read_bytes())
        for path in (compiled, jar.filename):
            os.utime(path, (10**9, 10**9))
        assert mochic("run", "--class-path", place, "a.mochi").stdout == f"{rate}\n"


def test_run_passes_on_jvm_options(mochic):
    mochic.write({"a.mochi": 'import "java/lang/System"\nprint(System.getProperty("a"))'})
    assert mochic("run", "--jvm-option=-Da=b c", "a.mochi").stdout == "b c\n"


def test_a_failed_build_writes_nothing(mochic):
    mochic.write({"a.mochi": "print(x)", "a.jar": "earlier"})
    mochic("build", "--target", "jvm-uberjar", "-o", "a.jar", "a.mochi", status=1)
    assert sorted(os.listdir(mochic.directory)) == ["a.jar", "a.mochi"]
    assert (mochic.directory / "a.jar").read_text() == "earlier"


@pytest.mark.parametrize(
    ("home", "problem"),
    [(None, "found no JDK"), ("jre", "it has no bin/javac"), ("old", "is JDK 1.8.0_402")],
)
def test_a_missing_or_old_jdk_says_what_to_do(mochic, home, problem):
    old = {"old/bin/javac": "", "old/release": 'JAVA_VERSION="1.8.0_402"'}
    mochic.write({"a.mochi": "print(1)", "jre/bin/java": "", **old})
    said = mochic("run", "a.mochi", env={"JAVA_HOME": home, "PATH": ""}, status=1).stderr
    assert problem in said and "Install JDK 21 or later, and set JAVA_HOME" in said


def test_the_jdk_is_found_on_path(mochic):
    mochic.write(GREETER)
    assert mochic("run", "app/main.mochi", env={"JAVA_HOME": None}).stdout == GREETING


def test_fmt_check_changes_nothing(mochic):
    mochic.write({"a.mochi": "let  x=1"})
    assert "a.mochi is not formatted" in mochic("fmt", "--check", "a.mochi", status=1).stderr
    mochic("fmt", "a.mochi")
    assert (mochic.directory / "a.mochi").read_text() == "let x = 1\n"
    mochic("fmt", "--check", "a.mochi")


def test_the_options_that_a_jars_errors_advise_give_a_jar(mochic):
    mochic.write({"main.mochi": "print(1)", "a/p/A.class": "a", "b/p/A.class": "b"})
    mochic.write({"b/it's here.txt": "b", "c/it's here.txt": "c"})
    command = ["build", "--target=jvm-uberjar", "-o", "app.jar", "main.mochi"]
    command += [f"--class-path={name}" for name in "abc"]
    for _ in range(2):
        error = mochic(*command, status=1).stderr
        command += shlex.split(re.search(r"\(mochic: (.*)\)", error)[1])
    mochic(*command, "--version=3", "--manifest", "Key=a=b")
    assert java("-jar", mochic.directory / "app.jar") == "1\n"
    manifest = zipfile.Path(mochic.directory / "app.jar", "META-INF/MANIFEST.MF").read_text()
    assert {"Implementation-Version: 3", "Key: a=b"} < set(manifest.splitlines())
