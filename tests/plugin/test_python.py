"""`mochi_python_extension`: from the repository's Python code, and as a wheel outside it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.test_examples import BLOCK
from tests.plugin.harness import CHECKOUT, Repo
from transpiler.driver.errors import BuildError
from transpiler.rust.python.names import check_package
from transpiler.rust.python.wheel import write_wheel

SHOP = Path(__file__).with_name("python")
MANUAL = list(BLOCK.finditer((CHECKOUT / "docs/python.md").read_text("utf-8")))
CONFIG = """
    [python]
    interpreter_constraints = ["==3.11.*"]
    [python-infer]
    use_rust_parser = true
    unowned_dependency_behavior = "error"
    [subprocess-environment]
    env_vars.add = ["XDG_CONFIG_DIRS=/nonexistent"]
    """


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    """With the manual's example, and the library that has every kind of value."""
    root = tmp_path_factory.mktemp("python") / "repo"
    with Repo(root, backends=["pants.backend.python"], config=CONFIG, roots=["/", "src"]) as repo:
        for block in MANUAL:
            repo.write(dict.fromkeys(re.findall(r"file=(\S+)", block[3]), block[4]))
        shutil.copytree(SHOP, root / "src/shop", ignore=shutil.ignore_patterns("*.py"))
        build = 'mochi_python_extension(name="py", module="store", version="2.0rc1")'
        repo.write({"src/shop/BUILD": f"mochi_library()\n{build}"})
        yield repo


def test_the_dependency_is_inferred_without_a_build(repo):
    found = repo.pants("dependencies", "app/test_geo.py")
    assert found.stdout == "geo:py\n"
    assert found.ran("Generate the crate") == []


@pytest.mark.thorough
def test_python_code_only_imports_it(repo):
    repo.pants("package", "app:report")
    [printed] = (block[4] for block in MANUAL if block[2] == "text")
    assert output_of(sys.executable, repo.root / "dist/app/report.pex") == printed
    repo.pants("test", "app/test_geo.py")
    repo.write({"app/wrong.py": "from acme import geo\n\ngeo.distance(1, geo.Point(0, 0))\n"})
    checked = repo.try_pants(
        "--backend-packages=pants.backend.python.typecheck.mypy", "check", "app:"
    )
    (repo.root / "app/wrong.py").unlink()
    [error] = re.findall(r".*: error: .*", checked.stderr)
    assert error.startswith('app/wrong.py:3: error: Argument 1 to "distance" has incompatible')


def test_the_wheel_serves_any_python_outside_the_repository(repo, tmp_path):
    repo.pants("--mochi-sbom", "package", "src/shop:py")
    [wheel] = repo.root.glob("dist/src.shop/py/*.whl")
    assert re.fullmatch(r"store-2.0rc1-cp310-abi3-manylinux_2_28_\w+.whl", wheel.name)
    assert os.fsencode(os.environ["MOCHI_TOOLCHAINS"]) not in wheel.read_bytes()
    listed = json.loads(Path(f"{wheel}.cdx.json").read_bytes())["components"]
    assert {"pyo3", "rust"} <= {each["name"] for each in listed}

    site, newest = tmp_path / "site", os.environ["MOCHI_TEST_PYTHON314"]
    pip = (os.environ["MOCHI_PANTS_PYTHON"], "-m", "pip", "--python", sys.executable, "--isolated")
    output_of(*pip, "install", "--no-index", f"--target={site}", wheel)
    caller = shutil.copy(SHOP / "caller.py", tmp_path)
    env = {**os.environ, "PYTHONPATH": str(site)}
    for python in (sys.executable, newest):
        output_of(python, "-X", "dev", caller, SHOP / "shop.mochi", env=env, timeout=300)

    (tmp_path / "wrong.py").write_text('from store import shop\nshop.plus(1, "2")\n')
    mypy = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", caller, "wrong.py"]
    checked = subprocess.run(
        mypy,
        cwd=tmp_path,
        env={**os.environ, "MYPYPATH": str(site)},
        capture_output=True,
        text=True,
        check=False,
    )
    [error] = checked.stdout.splitlines()
    assert error.startswith('wrong.py:2: error: Argument 2 to "plus" has incompatible type "str"')


@pytest.mark.thorough
def test_a_new_version_repeats_only_the_packing(repo):
    repo.pants("package", "geo:py")
    repo.edit("geo/BUILD", 'version="1.2.0"', 'version="1.3.0"')
    packing, listing = repo.pants("package", "geo:py").processes
    assert packing == "Pack the wheel of geo:py" and listing.startswith("List the contents of")


def test_a_bad_name_or_version_is_refused(tmp_path):
    with pytest.raises(BuildError, match="'a-b' cannot be the `module` of a Python extension"):
        check_package("a-b")
    with pytest.raises(BuildError, match="'v1' cannot be a wheel's version"):
        write_wheel(str(tmp_path), {}, "acme", "v1", None)
