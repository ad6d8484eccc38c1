"""The remote cache and the gate, for the artifacts that test_sharing.py leaves out."""

import shutil

import pytest

from tests.cache.machines import PROGRAM, Machine, counters
from tests.cache.test_sharing import cache, output_of  # noqa: F401

BUILD = """
    mochi_c_binary(name="c", main="main.mochi")
    mochi_python_extension(name="py", module="acme", dependencies=["geo"])
    """
PROJECT = {**PROGRAM, "app/BUILD": BUILD}
PACKAGE = ("package", "app:")


@pytest.mark.thorough
def test_a_c_binary_and_a_wheel_come_from_the_cache_and_pass_the_gate(cache, tmp_path):  # noqa: F811
    with Machine(tmp_path / "first", env=cache) as first:
        first.write(PROJECT)
        first.pants(*PACKAGE, umask=0o002)
        built = first.dist()
    shutil.rmtree(first.directory, ignore_errors=True)

    with Machine(tmp_path / "second", name="mon dépôt", env=cache) as second:
        second.write(PROJECT)
        run = second.pants(*PACKAGE, umask=0o077)
        counted = counters(run)
        assert run.processes == []
        assert counted["remote_cache_requests_cached"] == counted["remote_cache_requests"] > 20
        assert second.dist() == built
        assert output_of(second.root / "dist/app/c/bin/c") == "42\n"
        verdicts = second.pants("mochi-reproduce", "app:").stdout.splitlines()
        assert verdicts == ["✓ app:c is identical.", "✓ app:py is identical."]
