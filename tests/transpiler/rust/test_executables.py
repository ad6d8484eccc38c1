"""What only a whole executable shows: signals, and a runtime without any third-party crate."""

import signal
import subprocess
import sys
import time

import pytest

from tests.conftest import Mochic

SPINS = """\
print("started")
writeFile(args()[0], "")
var x = 0
while x >= 0 {
  x = (x + 1) % 1000
  if len(args()) > 1 {
    print(x)
  }
}
"""
WITH_SIGNALS = """\
import os, signal, sys
for each in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
    signal.signal(each, signal.SIG_IGN if each.name == sys.argv[1] else signal.SIG_DFL)
os.execv(sys.argv[2], sys.argv[2:])
"""


@pytest.fixture(scope="module")
def spinner(tmp_path_factory):
    mochic = Mochic(tmp_path_factory.mktemp("spinner"))
    mochic.write({"spin.mochi": SPINS})
    mochic("build", "--target=rust", "-o", "spin", "spin.mochi")
    return mochic.directory / "spin"


@pytest.fixture
def start(spinner, tmp_path):
    """Gives the process as soon as it has printed."""
    started = []

    def start(*arguments, ignoring=""):
        command = [sys.executable, "-c", WITH_SIGNALS, ignoring, spinner, tmp_path / "mark"]
        started.append(subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE))
        while not (tmp_path / "mark").exists():
            assert started[0].poll() is None
            time.sleep(0.001)
        return started[0]

    yield start
    with started[0] as process:
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_program_after_its_output(start, number):
    process = start()
    # `timeout` sends it twice.
    process.send_signal(number)
    process.send_signal(number)
    assert (process.communicate(timeout=60)[0], process.returncode) == (b"started\n", -number)


def test_output_appears_while_the_program_is_busy(start):
    assert start().stdout.readline() == b"started\n"


def test_an_ignored_signal_stays_ignored(start):
    process = start(ignoring="SIGHUP")
    process.send_signal(signal.SIGHUP)
    assert process.stdout.readline() == b"started\n"
    process.terminate()
    assert process.wait(timeout=60) == -signal.SIGTERM


def test_a_reader_that_takes_nothing_does_not_keep_the_program(start):
    process = start("and print")
    process.stdout.read(200_000)
    time.sleep(0.2)
    process.terminate()
    assert process.wait(timeout=60) == -signal.SIGTERM


def test_the_tests_go_on_after_one_overflows_the_stack(mochic):
    source = """\
        var calls = 0
        fun depth(n: int): int {
          return if n == 0 { 0 } else { depth(n - 1) * 3 % 7 + 1 }
        }
        test "endless" {
          calls = 1
          try { depth(-1) } catch { calls = 2 }
        }
        test "deep" {
          expect calls == 1 && depth(1000000) > 0
        }
        """
    mochic.write({"a_test.mochi": source})
    report = mochic("test", "--target=rust", "a_test.mochi", status=1).stderr
    assert "a_test.mochi:3: stack overflow" in report and "PASS deep" in report
