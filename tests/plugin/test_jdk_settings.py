"""What Pants' JVM support needs on each JDK. tests/e2e follows the advice with the real Pants."""

import os
import runpy
import subprocess

import pytest

from tests.plugin.harness import CHECKOUT

# By path, since the package itself needs Pants.
rules = runpy.run_path(CHECKOUT / "pants-plugins/mochi/jvm/mixed/jdk_settings.py")


@pytest.mark.parametrize(
    ("name", "release"),
    [
        ("temurin:1.11", 11),
        ("temurin:1.21.0.4", 21),
        ("zulu:8.0.312", 8),
        ("liberica-jre:25", 25),
        ("17", 17),
        ("1.8", 8),
        ("system", None),
        ("temurin", None),
        ("graalvm-java17:22.3.0", None),
    ],
)
def test_a_release_is_read_from_a_name_that_has_one(name, release):
    assert rules["release_in_name"](name) == release


@pytest.mark.parametrize("options", [(), ("-Djava.security.manager=allow",)])
@pytest.mark.parametrize(("release", "home"), [(21, "JAVA_HOME"), (25, "MOCHI_TEST_JDK25")])
def test_a_hang_is_foreseen_where_the_jdk_refuses_a_security_manager(
    tmp_path, release, home, options
):
    (tmp_path / "Nail.java").write_text(
        "class Nail { public static void main(String[] a) {"
        " System.setSecurityManager(new SecurityManager()); } }"
    )
    command = [f"{os.environ[home]}/bin/java", *options, tmp_path / "Nail.java"]
    refused = subprocess.run(command, capture_output=True, check=False).returncode != 0
    assert rules["hangs"](release, options) == refused


def test_beside_jvms_only_a_large_build_gets_the_pool(monkeypatch):
    pool, seconds = runpy.run_path(CHECKOUT / "pants-plugins/mochi/pool.py")["Pool"](), 0
    monkeypatch.setattr("time.monotonic", lambda: seconds)
    assert pool.admits_a_step()
    pool.has_jvms = True
    for seconds in range(5, 100, 5):  # noqa: B007
        assert not any(pool.admits_a_step() for _ in ("scan", "library", "jar"))
    assert sum(pool.admits_a_step() for _ in range(100)) >= 85
    seconds += 60
    assert not pool.admits_a_step()
