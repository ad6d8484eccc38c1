"""PHP on workers that have none, from the wheel. test_remote.py only packages it there."""

import pytest

from tests.e2e.workers import on_workers, team
from tests.transpiler.php.harness import make_key, php

pytestmark = pytest.mark.thorough


def test_workers_build_and_test_and_the_client_signs(wheel, tmp_path):
    key = make_key(tmp_path / "key.pem")
    with team(tmp_path, wheel) as repo:
        repo.env["PANTS_MOCHI_PHP_SIGNING_KEY"] = key
        repo.copy_fixtures("money", "bill")
        repo.edit("bill/BUILD", '["jvm", "rust"]', '["php"]')
        repo.edit("bill/BUILD", 'name="split-php"', 'name="split-php", signed=True')
        targets = "bill:split-php", "bill:composer"
        here = repo.pants("test", "package", "bill:tests", *targets)
        expected = {"Transpile money to PHP", "Test bill/bill_test.mochi"}
        assert expected | {"Assemble the PHP of bill:composer"} <= set(on_workers(repo))
        assert (here.ran("Sign"), here.ran("Transpile")) == (["bill:split-php"], [])
        assert php(repo.root / "dist/bill/split-php.phar", "1", "zoë") == "zoë pays 1.00\n"

        # With nothing on this machine, all but the signature comes from the server's cache.
        again = repo.pants("--no-pantsd", "--no-local-cache", "package", *targets)
        assert (on_workers(repo), again.ran("Sign")) == ([], ["bill:split-php"])
        verdicts = repo.pants("mochi-reproduce", *targets).stdout.splitlines()
        assert verdicts == ["✓ bill:composer is identical.", "✓ bill:split-php is identical."]
        secret = key.read_bytes().split(b"\n")[12]
        stored = (path for path in repo.cluster.files.rglob("*") if path.is_file())
        assert not any(secret in path.read_bytes() for path in stored)
