"""What a team ships, and what needs more than Mochi, on real workers."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from launcher.remote_execution import packaging_system
from tests.cache.machines import PROGRAM
from tests.e2e.stock import documented, output
from tests.e2e.workers import graalvm_settings, on_workers, real_graalvm, team

pytestmark = pytest.mark.thorough

FILES = {
    **PROGRAM,
    "ship/BUILD": """
        mochi_library()
        java_sources(name="java")
        mochi_jvm_binary(name="app", main="main.mochi")
        mochi_jvm_binary(name="deb", main="main.mochi", format="jpackage")
        mochi_jvm_library(name="geo", coordinates="t:geo:1", dependencies=["geo"])
        mochi_jvm_library(
            name="lib",
            coordinates="t:ship:1",
            dependencies=["./ship.mochi"],
            repositories={"folder": "FOLDER"},
        )
        mochi_android_library(name="aar", dependencies=["./ship.mochi"])
        """,
    "ship/Side.java": """
        package ship;
        public class Side {
          public static long of(long n) { return n + 1; }
        }
        """,
    "ship/ship.mochi": """
        package ship
        import "java/ship/Side" as Side
        import "geo"
        export fun area(text: string): int { return geo.area(Side.of(json_parse(text) as int), 7) }
        """,
    "ship/main.mochi": 'import "./ship"\nprint(ship.area("5"))',
    "Use.java": """
        class Use {
          public static void main(String[] args) {
            System.out.println(dev.mochi.user.ship.Ship.area("5"));
          }
        }
        """,
}


@pytest.fixture(scope="module")
def repo(wheel, tmp_path_factory):
    directory = tmp_path_factory.mktemp("remote")
    with team(directory, wheel, packaging_system()) as repo:
        repo.configure(documented("mixed.md", "java"))
        repo.write(FILES)
        repo.edit("ship/BUILD", "FOLDER", (directory / "published").as_uri())
        repo.pants("generate-lockfiles")
        yield repo


def test_coverage(repo):
    repo.pants("test", "--use-coverage", "geo:")
    assert {"Test geo/geo_test.mochi", "Merge the coverage of Mochi tests"} <= set(on_workers(repo))
    files = ElementTree.parse(repo.root / "dist/coverage/mochi/coverage.xml").iter("class")
    assert {each.get("filename"): float(each.get("line-rate")) for each in files} == {
        "geo/geo.mochi": 1
    }


def test_mochi_calls_the_repositorys_java(repo):
    repo.pants("check", "package", "ship:app")
    assert "Compile ship" in on_workers(repo)
    assert output("java", "-jar", repo.root / "dist/ship/app.jar") == "42\n"


def test_an_installer(repo, tmp_path):
    repo.pants("package", "ship:deb")
    assert "Make the installer of ship:deb" in on_workers(repo)
    output("dpkg-deb", "--extract", repo.root / "dist/ship/deb.deb", tmp_path)
    assert output(tmp_path / "opt/deb/bin/deb") == "42\n"
    # These workers have dpkg's programs, and not its list of installed packages.
    assert "libc6" not in output("dpkg-deb", "--field", repo.root / "dist/ship/deb.deb", "Depends")


def test_a_real_native_image(repo, tmp_path):
    repo.write({"real/BUILD": 'mochi_native_image(binary="app:app", optimization="b")'})
    repo.pants("package", "real", env=graalvm_settings(real_graalvm(tmp_path / "graalvm")))
    assert any(each.startswith("Link the native image") for each in on_workers(repo))
    assert output(repo.root / "dist/real/real") == "42\n"


def test_third_party_crates_and_a_cross_compiler(repo):
    repo.write(
        {
            "big/BUILD": """
                mochi_rust_crate(name="rs", main="main.mochi")
                mochi_c_binary(name="c", main="main.mochi", platforms=["linux-arm64"])
                """,
            "big/main.mochi": "print((2 as bigint) * 9223372036854775807)",
        }
    )
    ran_here = repo.pants("package", "big:").processes
    assert not [each for each in ran_here if each.startswith(("Build", "Compile", "Link"))]
    [for_arm] = (repo.root / "dist/big/c/bin").rglob("c")
    for command in ([repo.root / "dist/big/rs/bin/rs"], ["qemu-aarch64", for_arm]):
        assert output(*command) == f"{2**64 - 2}\n"


def test_libraries_are_built_there_and_published_from_here(repo, tmp_path):
    assert repo.pants("package", "ship:lib", "ship:aar").processes == []
    expected = {"Write the Maven artifact t:ship:1", "Assemble the Android archive of ship:aar"}
    assert expected <= set(on_workers(repo))
    repo.pants("publish", "ship:lib")
    jars = (repo.root.parent / "published").rglob("*.jar")
    published = ":".join(str(j) for j in jars if not re.search("sources|javadoc", j.name))
    with ZipFile(repo.root / "dist/ship/aar.aar") as archive:
        for path in (published, archive.extract("classes.jar", tmp_path)):
            assert output("java", "-cp", path, repo.root / "Use.java") == "42\n"


def test_the_gate_gets_the_same_libraries_on_this_machine(repo):
    report = repo.pants("mochi-reproduce", "ship:lib", "ship:aar").stdout
    assert report == "✓ ship:aar is identical.\n✓ ship:lib is identical.\n"


def test_the_server_has_cached_every_step_of_a_library(repo):
    repo.pants("package", "ship:lib", "ship:aar")
    ran = repo.pants("--no-local-cache", "package", "ship:lib", "ship:aar").processes
    assert not [each for each in (*ran, *on_workers(repo)) if re.search("Maven|Android", each)]
