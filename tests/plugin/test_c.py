"""`mochi_c_binary` through Pants. tests/transpiler/c has more cases for what it builds."""

import json
import zipfile

import pytest

from tests.transpiler.c.test_c_products import CALLER, LIBRARY, output_of
from tests.wasi import run_wasi

QUICK = "cflags=['-O0']"


def test_a_fixture_is_packaged_runs_and_is_tested_and_an_edit_rebuilds_one_library(repo):
    repo.copy_fixtures("money", "bill")
    repo.pants("package", "bill:split-c")
    package = repo.root / "dist/bill/split-c"
    assert {"Makefile", "libmochi", "src", "bin"} <= {path.name for path in package.iterdir()}
    assert output_of(package / "bin/split-c", "0.05", "a", "b") == "a pays 0.03\nb pays 0.02\n"
    run = repo.pants("run", "bill:split-c", "--", "1", "zoë")
    assert (run.stdout, run.processes) == ("zoë pays 1.00\n", [])

    repo.edit("bill/bill.mochi", " pays ", " owes ")
    run = repo.pants("run", "bill:split-c", "--", "1", "zoë")
    assert run.stdout == "zoë owes 1.00\n"
    assert (run.ran("Transpile"), run.ran("Compile the C of")) == (["bill to C"], ["bill for host"])

    repo.edit("bill/BUILD", '["jvm", "rust"]', '["c"]')
    repo.pants("test", "check", "bill:tests", "bill:split-c")
    repo.write({"bill/wrong_test.mochi": 'test "adds" {\n  expect 1 + 1 == 3\n}\n'})
    assert "bill/wrong_test.mochi:2" in repo.fails("test", "bill:tests")


def test_without_main_it_is_a_library_that_c_calls(repo, tmp_path):
    build = "mochi_library()\nmochi_c_binary(name='c')"
    repo.write({"shapes/BUILD": build, "shapes/shapes.mochi": LIBRARY, "caller.c": CALLER})
    repo.pants("package", "shapes:c")
    package, program = repo.root / "dist/shapes/c", tmp_path / "caller"
    sources = repo.root / "caller.c", package / "lib/libc.a"
    output_of("cc", "-std=c2x", f"-I{package}/include", *sources, "-lm", "-o", program)
    assert output_of(program).startswith("Hello, wörld!\n6\nshapes/shapes.mochi:")


def test_its_own_c_and_another_platform(repo):
    platforms = "platforms=['linux-arm64']"
    repo.write(
        {
            "c/BUILD": f"mochi_c_binary(name='x', main='main.mochi', {QUICK}, {platforms})",
            "c/main.mochi": "extern fun triple(n: int): int\nprint(triple(14))\n",
            "c/main.h": "int triple(int n);\n",
            "c/main.c": '#include "main.h"\nint triple(int n) { return 3 * n; }\n',
        }
    )
    assert "Found no Zig" in repo.fails("--mochi-zig-path=no-such-zig", "package", "c:")
    option = "--mochi-c-cross-compilers={{'linux-arm64': '{}'}}".format
    assert "no-such-cc" in repo.fails(option("no-such-cc"), "package", "c:")
    repo.pants(option("aarch64-linux-gnu-gcc"), "package", "c:")
    assert output_of("qemu-aarch64", repo.root / "dist/c/x/bin/linux-arm64/x") == "42\n"


@pytest.mark.thorough
def test_the_provided_zig_builds_for_wasi(repo):
    build = f"mochi_c_binary(name='x', main='main.mochi', {QUICK}, platforms=['wasm32-wasip1'])"
    repo.write({"z/BUILD": build, "z/main.mochi": 'print([6 * 7], "é")'})
    repo.pants("package", "z:")
    module = repo.root / "dist/z/x/bin/wasm32-wasip1/x.wasm"
    assert run_wasi(module) == (0, "[42] é\n", "")
    [bill] = (repo.root / "dist/z").glob("*.cdx.json")
    assert "zig" in {each["name"] for each in json.loads(bill.read_text())["components"]}


def test_the_bill_of_materials_and_the_audit_have_the_libraries_that_are_used(repo):
    build = "mochi_c_binary(name='x', main='main.mochi', source_only=True)"
    repo.write({"big/BUILD": build, "big/main.mochi": "print(pow(2 as bigint, 100))"})
    assert repo.pants("package", "big:").ran("Compile the C") == []
    [bill] = (repo.root / "dist/big").glob("*.cdx.json")
    listed = [each["purl"] for each in json.loads(bill.read_text())["components"] if "purl" in each]
    assert listed == ["pkg:generic/libtommath@1.3.0"]
    assert (repo.root / "dist/big/x/libmochi/third_party/libtommath/LICENSE").exists()

    # As OSV writes a CVE: with no package, a range of commits, and the tags in that range.
    commits = [{"introduced": "0"}, {"fixed": "abc123"}]
    ranges = [{"type": "GIT", "repo": "https://github.com/libtom/libtommath", "events": commits}]
    with zipfile.ZipFile(repo.root / "git.zip", "w") as database:
        for name, tag in (("CVE-1", "v1.3.0"), ("CVE-2", "v1.2.0")):
            flaw = {"id": name, "affected": [{"ranges": ranges, "versions": [tag]}]}
            database.writestr(f"{name}.json", json.dumps(flaw))
    report = repo.try_pants("mochi-audit", "--database=git.zip", "big:")
    assert (report.status, report.stdout.splitlines()[:4]) == (
        1,
        [
            "https://github.com/libtom/libtommath.git v1.3.0",
            "  from big:x",
            "  CVE-1: no summary (fixed in commit abc123)",
            "",
        ],
    ), report.stderr
