"""The PHP targets through Pants. tests/transpiler/php has more cases for what they build."""

import json
import shutil
from hashlib import sha256

from tests.plugin.harness import CHECKOUT
from tests.transpiler.php.harness import composer, make_key, php, run

STAMPED = 'import "std/build"\nprint("signed", build.version())'
SERVICE = """
    import "std/http"

    http.serve(http.listen(0), fun(asked: http.Request): http.Response => http.text(200, "hi"))
"""


def test_a_fixture_ships_runs_and_is_tested_and_an_edit_rebuilds_one_library(repo, tmp_path):
    repo.copy_fixtures("money", "bill")
    repo.edit("bill/BUILD", '["jvm", "rust"]', '["php"]')
    repo.pants("check", "test", "package", "bill:tests", "bill:split-php", "bill:composer")
    phar = repo.root / "dist/bill/split-php.phar"
    assert run(phar, "0.05", "a", "b").stdout == "a pays 0.03\nb pays 0.02\n"
    listed = repo.read("dist/bill/split-php.phar.cdx.json")
    assert json.loads(listed)["bomFormat"] == "CycloneDX"
    assert sha256(phar.read_bytes()).hexdigest() in listed

    shutil.copytree(repo.root / "dist/bill/composer", tmp_path / "dist/fixtures.bill/composer")
    project = tmp_path / "fixtures/bill/checkout"
    shutil.copytree(CHECKOUT / "fixtures/bill/checkout", project)
    composer(project, "install")
    assert php(project / "checkout.php") == "ana: 334\nben: 333\nzoë: 333\n"

    repo.edit("money/money.mochi", '+ "." +', '+ "," +')
    edited = repo.pants("run", "bill:split-php", "--", "1", "zoë")
    assert (edited.stdout, edited.ran("Transpile")) == ("zoë pays 1,00\n", ["money to PHP"])
    repo.write({"bill/wrong_test.mochi": 'test "adds" {\n  expect 1 + 1 == 3\n}\n'})
    assert "bill/wrong_test.mochi:2" in repo.fails("test", "bill:tests")


def test_a_signing_key_is_in_no_cache(repo, tmp_path):
    build = "mochi_php_phar(name='app', main='main.mochi', signed=True)"
    repo.write({"app/BUILD": build, "app/main.mochi": STAMPED})
    assert "`[mochi-php].signing_key`" in repo.fails("package", "app:")
    key, public_keys = tmp_path / "key.pem", set()
    for _ in range(2):
        make_key(key)
        repo.pants(f"--mochi-php-signing-key={key}", "--mochi-build-version=1.2", "package", "app:")
        assert php(repo.root / "dist/app/app.phar") == "signed 1.2\n"
        public_keys.add(repo.read("dist/app/app.phar.pubkey"))
    assert len(public_keys) == 2
    store, secret = repo.root.parent / f"{repo.root.name}.store", key.read_text().split("\n")[12]
    assert run("grep", "-rlF", "printed('signed'", store).stdout
    run("grep", "-rlF", "-e", secret, store, repo.root, status=1)


def test_the_machines_php_calls_c_and_a_server_is_bundled(repo):
    repo.write(
        {
            "c/BUILD": "mochi_php_phar(name='x', main='main.mochi')",
            "c/main.mochi": "extern fun triple(n: int): int\nprint(triple(14))\n",
            "c/main.c": "long triple(long n) { return 3 * n; }\n",
            "web/BUILD": "mochi_php_server(name='x', main='main.mochi', server='roadrunner')",
            "web/main.mochi": SERVICE,
        }
    )
    assert "extension ffi" in repo.fails("run", "c:x")
    assert repo.pants("--mochi-php-path=system", "run", "c:x").stdout == "42\n"
    assert "/bin/true is not one" in repo.fails("--mochi-php-path=/bin/true", "run", "c:x")
    repo.pants("package", "export-codegen", "web:")
    assert "worker.php" in repo.read("dist/web/x/.rr.yaml")
    assert list(repo.root.glob("dist/codegen/**/worker.php"))
