"""Mago's analyser, on the runtime and on a package. Building Mago takes five minutes."""

import pytest

from tests.conftest import CHECKOUT
from tests.transpiler.php.harness import run

pytestmark = pytest.mark.thorough

SETTINGS = (CHECKOUT / "runtime/php/mago.toml").read_text()
# The standard library is compiled from Mochi that works on `any`, which is `mixed` to Mago.
SOURCES = """
[source]
paths = ["acme-bill/src", "mochi-runtime/src"]
includes = ["rules"]
"""


def test_mago_finds_nothing_until_a_type_is_wrong(mochic, tmp_path):
    mago = run(CHECKOUT / "3rdparty/provide", "test-mago", timeout=None).stdout.strip()
    library = CHECKOUT / "fixtures/bill/bill.mochi"
    out = tmp_path / "out"
    mochic("build", "--target", "php-composer", "--package", "acme/bill", library, "-o", out)
    (out / "mochi-runtime/src/Std").rename(out / "rules")
    (out / "mago.toml").write_text(SETTINGS + SOURCES)
    analyse = f"{mago}/bin/mago", "analyze", "--minimum-fail-level=warning"
    run(*analyse, cwd=out)
    (out / "acme-bill/src/wrong.php").write_text("<?php\nAcme\\Bill::shares('1', [2]);\n")
    assert "wrong.php" in run(*analyse, cwd=out, status=1).stdout
