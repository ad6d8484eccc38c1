"""`package` and `run`, from Mochi sources to a jar that runs."""

import os
import shutil
import subprocess
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest

from tests.plugin.harness import CHECKOUT, Repo

LIBRARIES = ("ledger", "logs", "money", "stats", "text")
PROGRAMS = ("apps/balance", "apps/traffic")
BALANCES = """\
Account            Balance
assets            1,612.15
assets:bank       1,516.65
assets:cash          95.50
expenses          1,237.85
expenses:food        68.85
expenses:rent     1,120.00
expenses:travel      49.00
income           -2,850.00
income:salary    -2,850.00
"""
TRAFFIC = """\
Route           Requests  5xx  p50 ms  p90 ms
GET /search            3    0      52     140
POST /checkout         2    1     212    2004
GET /                  1    0       3       3
"""


def java_jar(jar, *arguments):
    command = ["java", "-jar", jar, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def copy_fixtures(repo):
    repo.copy_fixtures(*LIBRARIES, *PROGRAMS)
    # The fixtures also have images and crates, which have tests of their own.
    for path in PROGRAMS:
        binary = f'mochi_jvm_binary(name="{Path(path).name}", main="main.mochi")'
        repo.write({f"{path}/BUILD": binary})


@pytest.fixture
def fixtures(repo):
    copy_fixtures(repo)
    repo.pants("package", "::")
    return repo


def test_the_fixtures_become_jars_that_run(fixtures):
    root = fixtures.root
    balance = java_jar(root / "dist/apps.balance/balance.jar", root / "apps/balance/march.journal")
    assert (balance.stdout, balance.stderr) == (BALANCES, "")
    traffic = java_jar(root / "dist/apps.traffic/traffic.jar", root / "apps/traffic/access.log")
    assert (traffic.stdout, traffic.stderr) == (TRAFFIC, "")


def test_pantsd_forks_for_no_library(fixtures):
    assert {f"Compile {name}" for name in LIBRARIES} <= fixtures.relayed()


def test_a_body_edit_rebuilds_one_library(fixtures):
    # It also moves every later line.
    fixtures.edit(
        "money/money.mochi",
        '  let sign = if cents < 0 { "-" }',
        '\n  let sign = if cents < 0 { "−" }',
    )
    run = fixtures.pants("run", "apps/balance", "--", "apps/balance/march.journal")
    assert "−2,850.00" in run.stdout
    assert (run.ran("Compile"), run.ran("Run javac")) == (["money"], [])
    assert not run.ran("Resolve")


def test_a_signature_edit_rebuilds_the_callers_and_no_others(fixtures):
    fixtures.edit("stats/stats.mochi", "rank: int): int", "rank: float): int")
    fixtures.edit("stats/stats.mochi", "* rank +", "* (rank as int) +")
    run = fixtures.pants("package", "::")
    assert run.ran("Compile") == ["logs", "stats"]


def test_no_library_waits_for_the_javac_of_a_large_one(repo):
    functions = "".join(f"export fun f{n}(x: int): int {{ return x + {n} }}\n" for n in range(600))
    repo.write(
        {
            "wide/BUILD": "mochi_library()",
            "wide/wide.mochi": f"package wide\n{functions}",
            "user/BUILD": 'mochi_jvm_binary(main="main.mochi")',
            "user/main.mochi": 'import "wide"\nprint(wide.f599(1))',
        }
    )
    run = repo.pants("run", "user")
    assert (run.stdout, run.ran("Run javac on")) == ("600\n", ["wide"])


def test_a_type_reaches_a_library_that_does_not_import_its_owner(repo):
    repo.write(
        {
            "BUILD": "mochi_library(name='lib')\nmochi_jvm_binary(name='app', main='main.mochi')",
            "point.mochi": """
                export type Point { x: int }
                export fun twice(n: int): int { return 2 * n }
                """,
            "shapes.mochi": """
                import "./point"
                export fun origin(): point.Point { return point.Point { x: 4 } }
                """,
            "sizes.mochi": """
                import "./point"
                export fun double<T>(xs: list<T>): int { return point.twice(len(xs)) }
                """,
            "a.mochi": 'import "./shapes"\nprint(shapes.origin().x)',
            "b.mochi": 'import "./sizes"\nprint(sizes.double(["a", "b", "c"]))',
            "main.mochi": 'import "./a"\nimport "./b"',
        }
    )
    assert repo.pants("run", "//:app").stdout == "4\n6\n"


def test_run_passes_arguments_input_options_and_the_status(repo):
    repo.write(
        {
            "echo/BUILD": """
                mochi_jvm_binary(main="main.mochi", gc="serial", jvm_options=["-Xlog:gc"])
                """,
            "echo/main.mochi": "print(args(), input())\nexit(3)",
        }
    )
    run = repo.try_pants("run", "echo", "--", "a b", "é", stdin="typed\n")
    assert run.status == 3
    assert "Using Serial" in run.stdout
    assert '["a b", "é"] typed\n' in run.stdout


def test_fields_reach_every_library_of_a_program(repo):
    repo.write(
        {
            "big/BUILD": "mochi_library()",
            "big/big.mochi": "export fun next(n: int): int {\n  return n + 1\n}",
            "app/BUILD": """
                resources(name="data", sources=["*.txt"])
                mochi_jvm_binary(name="wraps", main="main.mochi")
                mochi_jvm_binary(
                    name="strict", main="main.mochi", strict_int=True, base_package="com.acme",
                    output_path="out/strict.jar", dependencies=[":data"],
                )
                """,
            "app/notice.txt": "Hello",
            "app/main.mochi": 'import "big"\nprint(big.next(9223372036854775807))',
        }
    )
    repo.pants("package", "::")
    assert java_jar(repo.root / "dist/app/wraps.jar").stdout == "-9223372036854775808\n"
    strict = repo.root / "dist/out/strict.jar"
    assert java_jar(strict).stderr.startswith("big/big.mochi:2: panic: ")
    with zipfile.ZipFile(strict) as jar:
        assert jar.read("app/notice.txt") == b"Hello"
        assert b"Main-Class: com.acme.app.main." in jar.read("META-INF/MANIFEST.MF")


def test_libraries_of_one_name_under_two_roots_and_odd_names_can_share_a_program(repo):
    repo.write(
        {
            "a/src/BUILD": "mochi_library()",
            "a/src/util.mochi": 'export let name = "a"',
            "b/src/BUILD": "mochi_library()",
            "b/src/util.mochi": 'export let name = "b"',
            "b/src/mon café.mochi": '\ufeffexport let name = "c"\r\n',
            "a/src/app/BUILD": "mochi_jvm_binary(main='main.mochi')",
            "a/src/app/main.mochi": """
                import "util"
                import "../../../b/src/util" as other
                import "mon café" as cafe
                print(util.name, other.name, cafe.name)
                """,
        }
    )
    assert repo.pants("run", "a/src/app").stdout == "a b c\n"


def test_errors_of_several_libraries_come_in_one_run_as_mochic_words_them(fixtures):
    fixtures.edit("money/money.mochi", "return sign +", "return sing +")
    fixtures.edit("text/table.mochi", "len(row[column])", "len(row[colum])")
    said = fixtures.fails("package", "apps/balance")
    direct = subprocess.run(
        ["python", "-m", "transpiler", "check", "apps/balance/main.mochi"],
        cwd=fixtures.root,
        env={**os.environ, "PYTHONPATH": str(CHECKOUT)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "money/money.mochi:" in direct.stderr
    assert "did you mean `column`?" in direct.stderr
    assert set(direct.stderr.splitlines()) <= set(said.splitlines())


def test_a_jdk_that_is_too_old_or_missing(repo, tmp_path):
    repo.write({"app/BUILD": "mochi_jvm_binary(main='main.mochi')", "app/main.mochi": "print(1)"})
    assert "[mochi-jdk].path" in repo.fails(f"--mochi-jdk-path={tmp_path}", "package", "app")
    (tmp_path / "bin").mkdir()
    for program in ("java", "javac"):
        (tmp_path / "bin" / program).touch(0o755)
    (tmp_path / "release").write_text('JAVA_VERSION="17.0.9"\n')
    said = repo.fails(f"--mochi-jdk-path={tmp_path}", "package", "app")
    assert f"Mochi needs JDK 21 or later, but {tmp_path} is JDK 17.0.9. Install a newer" in said


def stored_outputs(repo, *arguments, **options):
    """What each step wrote, by its description."""
    outputs = repo.root.parent / "outputs"
    run = repo.pants(
        "--keep-sandboxes=always", f"--local-execution-root-dir={outputs}", *arguments, **options
    )
    found = {}
    for line in run.stderr.splitlines():
        _, kept, rest = line.partition("Preserving local process execution dir ")
        if kept:
            sandbox, _, description = rest.partition(" for ")
            files = (p for p in Path(sandbox).iterdir() if p.is_file() and p.name != "__run.sh")
            found[description] = {path.name: path.read_bytes() for path in files}
    return found


def test_cold_builds_in_two_places_agree_in_every_step(tmp_path):
    plain, odd = tmp_path / "one/repo", tmp_path / "two/mon dépôt"
    first = Repo(plain, config="pantsd = false")
    copy_fixtures(first)
    second = Repo(odd, config="pantsd = false")
    for source in sorted(plain.rglob("*"), reverse=True):
        if source.is_file() and source.name != "pants.toml":
            copy = odd / source.relative_to(plain)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            os.utime(copy, (86400, 86400))
    elsewhere = {"TZ": "Asia/Kathmandu", "USER": "other", "PYTHONHASHSEED": "7"}
    one = stored_outputs(first, "package", "::", umask=0o002)
    two = stored_outputs(second, "package", "::", umask=0o077, env=elsewhere)
    assert {"Compile money", "Build the Mochi runtime"} <= one.keys()
    for description, files in one.items():
        digests = [
            {n: sha256(d).hexdigest() for n, d in f.items()} for f in (files, two[description])
        ]
        assert digests[0] == digests[1], description
        for place in (tmp_path, CHECKOUT, os.environ["MOCHI_TOOLCHAINS"]):
            assert not [name for name, data in files.items() if os.fsencode(place) in data]
    for jar in ("dist/apps.balance/balance.jar", "dist/apps.traffic/traffic.jar"):
        assert (plain / jar).read_bytes() == (odd / jar).read_bytes()


def test_a_jar_carries_its_version_and_access_options(repo):
    repo.write(
        {
            "app/BUILD": """\
                mochi_jvm_binary(
                    name="app", main="main.mochi", version="2.1", manifest={"Built-By": "é"},
                    jvm_options=["-Xmx1g", "--add-opens=java.base/java.nio=ALL-UNNAMED"],
                    duplicate_resources={"*.txt": "first"},
                )
                """,
            "app/main.mochi": """\
                import "java/nio/Buffer"

                print(Buffer.class.getDeclaredField("address").trySetAccessible())
                """,
        }
    )
    repo.pants("package", "app")
    assert java_jar(repo.root / "dist/app/app.jar").stdout == "true\n"
    manifest = zipfile.Path(repo.root / "dist/app/app.jar", "META-INF/MANIFEST.MF").read_text()
    assert {"Implementation-Version: 2.1", "Built-By: é"} < set(manifest.splitlines())
