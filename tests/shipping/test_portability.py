"""Our classes on a platform that is not HotSpot's JDK."""

import re
from zipfile import ZipFile

import pytest

from tests.conftest import write_files
from tests.shipping.android import dexed, lacking
from tests.shipping.tools import run
from tests.transpiler.jvm.conftest import JAVA_SOURCES
from tests.transpiler.jvm.test_java_api import SHARED, SHOP
from transpiler.cli.main import run as mochic
from transpiler.driver.cache import Cache
from transpiler.jvm.library.android import MIN_SDK, android_runtime
from transpiler.jvm.library.archives import unzipped, zipped
from transpiler.jvm.packaging.runtime import cached_runtime_jar, with_parsers
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk

# What no archive has: the build refuses the network, and nothing names the rest.
NOT_IN_ARCHIVES = re.compile(
    r"dev/mochi/runtime/(net/|telemetry/(Events|GcWatch)|TestRun|concurrent/Outside)"
)
TOO_NEW = """
    class TooNew {
      Object f(java.util.ArrayList<String> list) { list.removeLast(); return Thread.ofVirtual(); }
    }
    """


@pytest.fixture(scope="module")
def runtime():
    """The jars of the runtime and of its parsers, and the bytes of Android's."""
    with Javac(find_jdk(), Cache()) as javac:
        jars = with_parsers(javac, cached_runtime_jar(javac), ["json", "yaml"])
        return jars, android_runtime(javac, jars[0])


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Unpacked."""
    directory = tmp_path_factory.mktemp("archive")
    write_files(directory, {"src/shop.mochi": SHOP, "src/shared.mochi": SHARED})
    assert (
        mochic(["build", "--target", "jvm-aar", "-o", f"{directory}/a.aar", f"{directory}/src"])
        == 0
    )
    with ZipFile(directory / "a.aar") as aar:
        aar.extractall(directory)
    return directory


def test_our_classes_use_no_internal_api(runtime, archive):
    jars, _ = runtime
    report = run(find_jdk().tool("jdeps"), "-verbose:package", *jars, archive / "classes.jar")
    assert not re.search(r"JDK (removed )?internal API", report)
    modules = set(re.findall(r"(?m)^\s.* -> .*\s((?:java|jdk)\.[\w.]+)$", report))
    assert {each for each in modules if each.startswith("jdk.")} == {"jdk.httpserver", "jdk.jfr"}
    # jdeps does not see a class that is loaded by its name.
    for jar in jars:
        for name, data in unzipped(jar).items():
            assert not re.search(rb"sun\.misc|jdk\.internal|setAccessible", data), name


def test_an_archive_and_the_runtime_use_nothing_that_android_lacks(runtime, archive, tmp_path):
    (_, *parsers), for_android = runtime
    (tmp_path / "runtime.jar").write_bytes(for_android)
    whole = unzipped(tmp_path / "runtime.jar")
    classes = {name: data for name, data in whole.items() if not NOT_IN_ARCHIVES.match(name)}
    (tmp_path / "all.jar").write_bytes(zipped(classes | unzipped(archive / "classes.jar")))
    write_files(tmp_path, {"TooNew.java": TOO_NEW})
    run(find_jdk().tool("javac"), "TooNew.java", cwd=tmp_path)
    dex = dexed(tmp_path, MIN_SDK, tmp_path / "all.jar", *parsers, tmp_path / "TooNew.class")
    assert [each for each in lacking(dex, MIN_SDK) if not NOT_IN_ARCHIVES.search(each)] == [
        "Ljava/lang/Thread$Builder$OfVirtual;",
        "Ljava/lang/Thread; ofVirtual",
        "Ljava/util/ArrayList; removeLast",
    ]


def test_an_archive_runs_without_flight_recorder_or_virtual_threads(archive):
    assert 'package="dev.mochi.user.shop"' in (archive / "AndroidManifest.xml").read_text()
    assert not any(map(NOT_IN_ARCHIVES.match, unzipped(archive / "classes.jar")))
    java = [find_jdk().tool("java"), "--limit-modules", "java.base,jdk.compiler", "-ea"]
    caller = JAVA_SOURCES / "ShopCaller.java"
    assert run(*java, "-cp", archive / "classes.jar", caller) == "opened\ndone\n"


def test_a_library_that_needs_what_android_lacks_is_refused(mochic):
    mochic.write({"feed.mochi": "export fun read(url: string): any { return fetch url }"})
    said = mochic("build", "--target", "jvm-aar", "-o", "feed.aar", "feed.mochi", status=1).stderr
    assert "dev.mochi.user.feed uses java.net.http, as `fetch`" in said
    assert not (mochic.directory / "feed.aar").exists()
