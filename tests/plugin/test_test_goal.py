"""The `test` goal, and waiting for a debugger."""

import re
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

SIGNS = {
    "signs/BUILD": "mochi_library()\nmochi_tests(name='tests')",
    "signs/signs.mochi": """
        package signs

        export fun sign(n: int): string {
          if n < 0 {
            return "negative"
          }
          if n == 0 {
            return "zero"
          }
          return "positive"
        }
        """,
    "signs/signs_test.mochi": """
        package signs

        test "one is positive" {
          expect sign(1) == "positive"
        }

        test "<zero> is positive" {
          expect sign(0) == "positive"
        }
        """,
}


def test_each_block_is_reported_on_each_back_end(repo):
    repo.write(SIGNS)
    repo.edit("signs/BUILD", "name='tests'", "name='tests', backends=['jvm', 'rust']")
    said = repo.fails("test", "--report", "signs:tests")
    assert said.count("PASS one is positive") == said.count("FAIL <zero> is positive") == 2
    report = ElementTree.parse(repo.root / "dist/test/reports/signs.signs_test.mochi.tests.xml")
    suites = report.findall("testsuite")
    assert [each.get("name") for each in suites] == [
        f"signs/signs_test.mochi ({backend})" for backend in ("jvm", "rust")
    ]
    for suite in suites:
        assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
        failure = suite.find("testcase[@name='<zero> is positive']/failure").text
        assert failure.startswith("signs/signs_test.mochi:8:")
        assert '"zero"' in failure and '"positive"' in failure


def test_filters_caching_and_skipping(repo):
    repo.write(SIGNS)
    only_one = ("signs:tests", "--", "--filter", "one is")
    assert "1 passed, 0 failed" in repo.pants("test", "--output=all", *only_one).stderr
    assert not repo.pants("test", *only_one).ran("Test")
    assert repo.pants("test", "--force", *only_one).ran("Test")
    repo.pants("test", "--mochi-test-runner-skip", "::")
    assert "[mochi-test-runner].backends" in repo.fails(
        "test", "--mochi-test-runner-backends=['cobol']", "::"
    )
    repo.edit("signs/BUILD", "name='tests'", "name='tests', skip_tests=True")
    repo.pants("test", "::")


def test_a_filter_must_select_a_test_in_some_file(repo):
    repo.write({**SIGNS, "signs/more_test.mochi": 'test "more" { expect false }'})
    assert repo.pants("test", "--force", "::", "--", "--filter=one is").ran("Test") == [
        "signs/signs_test.mochi"
    ]
    said = repo.fails("test", "::", "--", "--filter", "one is", "--filter", "One is")
    assert "`--filter One is` selects none of these targets' 3 Mochi tests" in said
    for shard in ("0/2", "1/2"):
        repo.pants("test", f"--shard={shard}", "::", "--", "--filter", "one is")
    assert "take only `--filter TEXT`" in repo.fails("test", "::", "--", "--list")


def test_the_tests_of_libraries_and_programs_run_each_with_its_own_file(repo):
    repo.write(
        {
            "n/BUILD": "mochi_library(backends=['jvm', 'rust'])\nmochi_tests(name='tests')",
            "n/one.mochi": 'package n\nfun one(): int { return 1 }\ntest "a" { expect one() == 2 }',
            "n/two.mochi": 'package n\ntest "b" { expect one() == 1 }',
            "n/none.mochi": "package n",
            "n/n_test.mochi": 'package n\ntest "c" { expect one() == 1 }',
            "n/empty_test.mochi": "package n",
            "app/BUILD": "mochi_jvm_binary(main='main.mochi')",
            "app/main.mochi": 'let n = 1\ntest "d" { expect n == 2 }',
        }
    )
    said = repo.fails("test", "--output=all", "::")
    outcomes = sorted(re.findall(r"(?m)^(?:PASS|FAIL) .", said))
    assert outcomes == ["FAIL a", "FAIL a", "FAIL d", "PASS b", "PASS b", "PASS c"]
    assert "n/empty_test.mochi: this file has no `test` block" in said
    assert "✕ n/empty_test.mochi:tests failed" in said and "none.mochi" not in said
    repo.edit("n/BUILD", "backends=['jvm', 'rust']", "skip_tests=True")
    assert "None of these Mochi targets has a test" in repo.pants("test", "n:n").stderr
    repo.edit("app/main.mochi", "n == 2 }", "n == 2")
    assert "app/main.mochi:2:" in repo.fails("test", "app")


def test_a_failed_file_is_tried_again_where_pants_has_that_option(repo, tmp_path):
    mark = tmp_path / "mark"
    mark.write_text("")
    flaky = f"""
        test "third time lucky" {{
          writeFile("{mark}", readFile("{mark}") + "x")
          expect readFile("{mark}") == "xxx"
        }}
        """
    repo.write({"BUILD": "mochi_tests(name='t')", "flaky_test.mochi": flaky})
    repo.fails("test", "--attempts-default=2", "::")
    assert mark.read_text() == "xx"
    mark.write_text("")
    repo.pants("test", "--attempts-default=5", "::")
    assert mark.read_text() == "xxx"


def test_a_test_gets_its_data_and_variables_and_no_others(repo):
    repo.write(
        {
            "io/BUILD": """
                files(name="data", sources=["*.txt"])
                archive(name="pack", format="tar", files=[":data"])
                mochi_tests(dependencies=[":data"], extra_env_vars=["SET=1", "PASSED"],
                            runtime_package_dependencies=[":pack"])
                """,
            "io/words.txt": "hello",
            "io/io_test.mochi": """
                test "reads" { expect readFile("io/words.txt") == "hello" }
                test "packages" { expect "hello" in readFile("io/pack.tar") }
                test "variables" {
                  expect [env("SET"), env("PASSED"), env("SHARED")] == ["1", "2", "3"]
                  expect (env("HIDDEN") ?? "") == ""
                }
                """,
        }
    )
    variables = {"PASSED": "2", "SHARED": "3", "HIDDEN": "4"}
    said = repo.pants("test", "--output=all", "--extra-env-vars=SHARED", "::", env=variables).stderr
    assert "3 passed, 0 failed" in said


def test_a_test_that_never_ends_or_ends_the_run_fails(repo):
    repo.write(
        {
            "BUILD": "mochi_tests(name='t', overrides={'spin_test.mochi': {'timeout': 1}})",
            "spin_test.mochi": 'test "spins" { while now() > 0 {} }',
            "exit_test.mochi": 'test "leaves" { exit(0) }\ntest "never runs" { expect false }',
            "halt_test.mochi": """
                import "java/lang/Runtime" as Runtime
                test "halts" { Runtime.getRuntime()?.halt(0) }
                test "never runs" { expect false }
                """,
        }
    )
    said = repo.fails("test", "::")
    assert "halt_test.mochi: the run stopped early, with exit status 0, after 0 of 2" in said
    assert "Exceeded timeout of 1.0 seconds" in said
    assert "exit(0) was called during the tests" in said
    assert "✕ //exit_test.mochi:t failed" in said


def test_debug_runs_in_the_foreground(repo):
    repo.write({"BUILD": "mochi_tests(name='t')", "a_test.mochi": 'test "asks" { print(input()) }'})
    assert "typed\n" in repo.pants("test", "--debug", "::", stdin="typed\n").stdout


def test_coverage_is_of_mochi_lines_and_merges_tests(repo):
    repo.write(SIGNS)
    repo.edit("signs/signs_test.mochi", 'sign(0) == "positive"', 'sign(2) == "positive"')
    repo.write(
        {"signs/zero_test.mochi": 'import "signs"\ntest "0" { expect signs.sign(0) == "zero" }'}
    )
    options = ("--use-coverage", "--mochi-coverage-report=['console', 'xml', 'lcov']")
    said = repo.pants("test", *options, "::").stderr
    assert "signs/signs.mochi      5      1    80%  5\n" in said
    lines = "DA:4,1\nDA:5,0\nDA:7,1\nDA:8,1\nDA:10,1\n"
    lcov = repo.read("dist/coverage/mochi/coverage.lcov")
    assert lcov == f"SF:signs/signs.mochi\n{lines}LF:5\nLH:4\nend_of_record\n"
    xml = ElementTree.parse(repo.root / "dist/coverage/mochi/coverage.xml")
    assert xml.find(".//class[@filename='signs/signs.mochi']").get("line-rate") == "0.8000"
    assert repo.try_pants("test", *options, "--mochi-coverage-fail-under=81", "::").status == 2


def test_a_library_that_no_test_runs_counts_as_uncovered(repo):
    twice = "export fun twice(n: int): int {\n  return 2 * n\n}\n"
    repo.write(
        {
            "lib/BUILD": "mochi_library(overrides={'skipped.mochi': {'skip_tests': True}})",
            "lib/idle.mochi": twice,
            "lib/skipped.mochi": twice + 'test "t" {\n  expect twice(1) == 2\n}\n',
            "lib/tested.mochi": twice + 'test "t" {\n  expect twice(1) == 2\n}\n',
            "lib/native.mochi": "extern fun side(): int",
        }
    )
    floor = ("test", "--use-coverage", "--mochi-coverage-fail-under=34")
    said = repo.fails(*floor, "--mochi-coverage-report=[]", "::")
    assert re.findall(r"(?m)^(\S+) +(\d+) +\d+ +(\d+)%", said) == [
        ("lib/idle.mochi", "1", "0"),
        ("lib/skipped.mochi", "1", "0"),
        ("lib/tested.mochi", "1", "100"),
        ("TOTAL", "3", "33"),
    ]
    assert "Coverage leaves out lib/native.mochi, which compiles for Rust only" in said
    assert "No Mochi code was measured" in repo.fails(*floor, "lib/native.mochi")
    repo.pants(*floor, "lib/tested.mochi")


def attach_and_resume(debugger):
    """Speaks JDWP to a suspended JVM, and stays until it has ended."""
    debugger.settimeout(120)
    with debugger.makefile("rb") as received:
        debugger.sendall(b"JDWP-Handshake")
        assert received.read(14) == b"JDWP-Handshake"
        # The JVM suspends itself as it reports its start. If the debugger has left by then, or
        # has resumed it too early, it waits for ever.
        header = struct.Struct(">IIBBB")
        length, _, _, *command = header.unpack(received.read(header.size))
        assert command == [64, 100]  # Event.Composite
        assert received.read(length - header.size)[0] == 2  # SuspendPolicy.ALL
        debugger.sendall(header.pack(header.size, 1, 0, 1, 9))  # VirtualMachine.Resume
        received.read()


@pytest.mark.parametrize("goal", ["run", "test"])
def test_the_jvm_waits_for_a_debugger(repo, goal):
    repo.write(
        {
            "BUILD": "mochi_tests(name='test')\nmochi_jvm_binary(name='run', main='main.mochi')",
            "main.mochi": 'print("started")',
            "a_test.mochi": 'test "a" { print("started") }',
        }
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ThreadPoolExecutor() as threads:
        arguments = (goal, "--debug-adapter", f"--debug-adapter-port={port}", f"//:{goal}")
        run = threads.submit(repo.pants, *arguments)
        while not run.done():
            with socket.socket() as debugger:
                if debugger.connect_ex(("127.0.0.1", port)) == 0:
                    attach_and_resume(debugger)
                    break
            time.sleep(0.1)
        else:
            pytest.fail(f"it did not wait: {run.result()}")
        assert "started\n" in run.result().stdout
