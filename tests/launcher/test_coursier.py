"""`cs.sh` answers as Coursier's native launcher does."""

import subprocess

import pytest

from launcher import maven
from tests.coursier import install_coursier


@pytest.fixture(scope="module")
def cs(tmp_path_factory):
    return install_coursier(tmp_path_factory.mktemp("coursier"))


@pytest.mark.parametrize(
    "options",
    [
        "--system-jvm",
        "--jvm=system",
        "--quiet --quiet --system-jvm",
        "--quiet --quiet --jvm-index=unused --system-jvm",
    ],
)
def test_it_finds_the_jdk_as_each_release_of_pants_asks(cs, options):
    # With no PATH, Coursier's own search for the system's JDK would find none.
    printed = subprocess.check_output([cs, "java-home", *options.split()], env={}, text=True)
    assert printed == f"{maven.jdk().resolve()}\n"
