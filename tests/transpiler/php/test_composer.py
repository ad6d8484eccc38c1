"""A plain PHP project installs libraries with the real Composer, and calls them."""

import json
import shutil
from pathlib import Path

import pytest

from tests.transpiler.php.harness import NEWEST_PHP, composer, php

HERE = Path(__file__).parent
BUILD = ("build", "--target", "php-composer", "shop.mochi")


def test_php_calls_two_packages_with_its_own_values(mochic, tmp_path):
    shutil.copy(HERE / "shop.mochi", tmp_path)
    mochic(*BUILD, "--package", "acme/shop", "--version", "1.2.3", "-o", "acme")
    mochic(*BUILD, "--package", "b/shop", "--namespace", "Other", "-o", "other")
    for package in ("acme-shop", "mochi-runtime"):
        composer(tmp_path / "acme" / package, "validate", "--no-check-publish")
    places = [
        {"type": "path", "url": f"../{name}/*", "options": {"symlink": False}}
        for name in ("acme", "other")
    ]
    project = {
        "repositories": [*places, {"packagist.org": False}],
        "require": {"acme/shop": "^1.2", "b/shop": "*"},
    }
    mochic.write({"site/composer.json": json.dumps(project)})
    site = tmp_path / "site"
    composer(site, "install")
    composer(site, "dump-autoload", "--optimize", "--strict-psr")
    caller = shutil.copy(HERE / "shop_caller.php", site)
    for program in ("php", NEWEST_PHP):
        assert php("-dmemory_limit=1G", caller, program=program) == "all is well\n"
    assert "The sum, less the discount." in (site / "vendor/acme/shop/src/Shop.php").read_text()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), "needs a name"),
        (("--package", "Acme"), "cannot name a Composer package"),
        (("--package", "a/b", "--version", "one"), "no version `one`"),
        (("--package", "a/b", "--namespace", "A;B"), "cannot be the package's namespace"),
    ],
)
def test_a_bad_name_is_refused(mochic, tmp_path, options, said):
    mochic.write({"shop.mochi": "export fun f() {}"})
    assert said in mochic(*BUILD, *options, "-o", "out", status=1).stderr
    assert not (tmp_path / "out").exists()
