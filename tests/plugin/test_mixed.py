"""Mochi with Pants' own Java and Python backends, starting from fixtures/shipping."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from urllib.request import urlopen

import pytest

from tests.plugin.harness import CHECKOUT, Repo

BACKENDS = ("pants.backend.experimental.java", "pants.backend.python")
SECTIONS = ("coursier", "jvm", "python", "python-infer", "subprocess-environment")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """It has the service, the lockfiles and the Java and Python settings of this checkout."""
    sections = (CHECKOUT / "pants.toml").read_text().split("\n\n")
    config = "\n".join(
        each for each in sections if each.startswith(tuple(map("[{}]".format, SECTIONS)))
    )
    root = tmp_path_factory.mktemp("mixed") / "repo"
    with Repo(root, backends=BACKENDS, config=config, roots=("/", "/fixtures")) as repo:
        for directory in ("fixtures/shipping", "3rdparty/jvm"):
            shutil.copytree(CHECKOUT / directory, root / directory)
        yield repo


def output(*command, stdin=""):
    return subprocess.check_output(command, input=stdin, encoding="utf-8", timeout=120)


def test_the_committed_lockfiles_are_what_locking_writes(mixed):
    mixed.pants("generate-lockfiles")
    for path in (CHECKOUT / "3rdparty/jvm").glob("*.lock"):
        text = mixed.read(f"3rdparty/jvm/{path.name}")
        assert text == path.read_text() and "://" not in text
    entries = tomllib.loads(mixed.read("3rdparty/jvm/shipping.lock"))["entries"]
    assert {each["coord"]["artifact"] for each in entries} == {"json", "junit", "hamcrest-core"}


def test_each_language_packages_what_it_uses_of_the_others(mixed):
    mixed.pants("package", "fixtures::")
    dist = mixed.root / "dist"
    quote = dist / "fixtures.shipping.quote/quote.jar"
    assert '"standard":700' in output("java", "-jar", quote, "FR", "500")
    batch = dist / "fixtures.shipping.batch/batch.pex"
    assert output(sys.executable, batch, stdin="FR,500\nDE,1001\n") == "1300\n"

    command = ["java", "-jar", dist / "fixtures.shipping.server/server.jar"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = server.stdout.readline().split()[-1]
            with urlopen(f"http://127.0.0.1:{port}/JP/2500", timeout=60) as response:
                assert response.readline() == b"standard: 3600 cents, 8 days\n"
        finally:
            server.kill()


@pytest.mark.thorough
def test_the_gate_checks_every_package_that_holds_mochi(mixed):
    """The second build's umask changes Pants' own packages, and reaches no Mochi step."""
    mixed.write(
        {
            "packs/BUILD": """
                archive(name="all", format="tar.gz", packages=["fixtures/shipping/server"])
                archive(name="other", format="zip")
                python_distribution(name="wheel", provides=python_artifact(name="a", version="1"),
                                    dependencies=["fixtures/shipping/quote"])
                """
        }
    )
    run = mixed.pants("mochi-reproduce", "fixtures::", "packs:")
    unchecked, batch, quote, server, archive = run.stdout.splitlines()
    assert unchecked == "? packs:wheel holds Mochi code, and was not checked."
    assert quote == "✓ fixtures/shipping/quote:quote is identical."
    for line, name in ((batch, "batch:batch"), (server, "server:server"), (archive, "packs:all")):
        assert re.fullmatch(rf"\? \S*{name} is not reproducible: .* Its inputs match.", line)
    shutil.rmtree(mixed.root / "packs")


def test_java_gets_the_variant_of_a_library_that_it_names(mixed):
    mixed.write(
        {
            "sums/BUILD": """
                __defaults__(all=dict(resolve="shipping"))
                mochi_library(strict_int=parametrize(a=True, b=False))
                java_sources(name="strict", dependencies=[":sums@strict_int=a"])
                deploy_jar(name="app", main="sums.Use", dependencies=[":strict"])
                """,
            "sums/sums.mochi": """
                package sums
                // Java also gets the parser that this needs.
                export fun inc(n: int): int { return n + json_parse("1") as int }
                """,
            "sums/Use.java": """
                package sums;
                import dev.mochi.user.sums.Sums;
                public class Use {
                  public static void main(String[] args) { Sums.inc(Long.MAX_VALUE); }
                }
                """,
        }
    )
    assert "integer overflow" in mixed.fails("run", "sums:app")
    assert mixed.pants("dependencies", "sums/Use.java").stdout == "sums/sums.mochi@strict_int=a\n"
    shutil.rmtree(mixed.root / "sums")


def test_the_tests_of_all_three_languages_pass(mixed):
    report = mixed.pants("test", "--output=all", "fixtures::").stderr
    for name in ("rates_test.mochi", "ServerTest.java", "batch_test.py"):
        assert f"{name}:tests succeeded" in report
    assert "2 tests successful" in report


def test_mochi_and_java_call_back_and_forth_and_share_an_artifact(mixed):
    mixed.write(
        {
            "chain/BUILD": """
                __defaults__(all=dict(resolve="shipping"))
                java_sources(name="java")
                mochi_library()
                mochi_jvm_binary(name="app", main="main.mochi")
                deploy_jar(name="deployed", main="chain.Middle", dependencies=[":java"])
                jvm_artifact(name="json", group="org.json", artifact="json", version="20240303")
                """,
            "chain/point.mochi": "export type Point { x: int }\n",
            "chain/inner.mochi": """
                @maven("org.json:json:20240303")
                import "java/org/json/JSONArray" as JSONArray
                import "./point"
                export fun origin(): point.Point { return point.Point { x: 7 } }
                export fun count(text: string): int { return JSONArray(text).length() }
                """,
            "chain/Middle.java": """
                package chain;
                import dev.mochi.user.chain.inner.Inner;
                import org.json.JSONArray;
                public class Middle {
                  public static class Sums {
                    public static long total() {
                      return Inner.origin().x() + Inner.count(new JSONArray().put(1).toString());
                    }
                  }
                  public static void main(String[] args) { System.out.println(Sums.total()); }
                }
                """,
            "chain/main.mochi": """
                import "java/chain/Middle/Sums" as Sums
                import "./inner"
                print(Sums.total() + inner.count("[1, 2]"))
                """,
        }
    )
    mixed.pants("generate-lockfiles")
    mixed.pants("package", "chain:")
    assert output("java", "-jar", mixed.root / "dist/chain/app.jar") == "10\n"
    assert output("java", "-jar", mixed.root / "dist/chain/deployed.jar") == "8\n"
    with zipfile.ZipFile(mixed.root / "dist/chain/app.jar") as jar:
        assert not any(name.startswith("org/junit") for name in jar.namelist())

    mixed.edit("chain/Middle.java", "long total", "lung total")
    assert "cannot find symbol" in mixed.fails("package", "chain:app")
    mixed.edit("chain/Middle.java", "lung total", "long total")
    mixed.edit("chain/point.mochi", "x: int", "x: itn")
    assert "chain/point.mochi:1:24" in mixed.fails("package", "chain:deployed")
    mixed.write({"chain/point.mochi": 'import "java/chain/Middle" as Middle\n'})
    for target in ("chain:app", "chain:deployed"):
        assert "depend on each other across languages" in mixed.fails("package", target)
