"""The javac tool, cold and warm."""

import os
import subprocess
from pathlib import Path

import pytest

from transpiler.driver.cache import Cache
from transpiler.driver.files import read_tree, write_tree
from transpiler.jvm.emit.names import package_of
from transpiler.jvm.toolchain.javac.job import JavacError, Job
from transpiler.jvm.toolchain.javac.session import TOOL_SOURCES, Javac
from transpiler.jvm.toolchain.javac.warm import WarmJavac
from transpiler.jvm.toolchain.jdk import Jdk, find_jdk

THROWER = """package a;
public class A {
    static final long WIDE = 1L << 40; static final double ALSO_WIDE = 0.1;
    public static void main(String[] arguments) {
        Runnable inner = () -> {
            throw new IllegalStateException();
        };
        inner.run();
    }
}
"""
MAPPED = Job({"a/A.java": THROWER}, line_maps={"a/A.java": "1 1 1 1 20 21 22 30 31 1\nsrc/é.mochi"})


@pytest.fixture(scope="module")
def javac():
    with Javac(find_jdk(), Cache()) as session:
        yield session


@pytest.fixture
def warm_cache(tmp_path, javac):
    """A cache with the tool already in it, and a path too long for a socket."""
    root = tmp_path / ("long " * 30)
    root.mkdir()
    (root / "javac").symlink_to(javac.cache.directory("javac"))
    yield Cache(str(root))
    for socket in root.glob("javac-servers/*/socket"):
        socket.unlink()


def test_the_tool_compiles_without_warnings(javac):
    sources = {name: data.decode() for name, data in read_tree(TOOL_SOURCES).items()}
    assert "dev/mochi/javac/Main.class" in javac.compile(Job(sources, strict=True))


def test_stack_traces_show_mochi_lines(javac, tmp_path):
    write_tree(str(tmp_path), javac.compile(MAPPED))
    done = subprocess.run(["java", "-cp", tmp_path, "a.A"], capture_output=True, check=False)
    frames = [line.partition("(")[2] for line in done.stderr.decode().splitlines()[1:]]
    assert frames == ["src/é.mochi:21)", "src/é.mochi:30)"]


def test_stubs_are_compiled_against_and_give_no_class(javac):
    stubs = {
        "b/B.java": "package b; public class B { public static native long f(); }",
        "a/A.java": "a source of the same path wins",
    }
    job = Job({"a/A.java": "package a; class A { long x = b.B.f(); }"}, stubs=stubs)
    assert list(javac.compile(job)) == ["a/A.class"]


@pytest.mark.parametrize("inner", ["ShopImpl", "ShopImpl.x", "ShopImplé"])
def test_a_class_imports_from_a_library_whose_directory_starts_with_its_name(javac, inner):
    package = package_of(f"shop/{inner}", "p")
    stubs = {f"{package.replace('.', '/')}/B.java": f"package {package}; public class B {{}}"}
    sources = {
        f"p/shop/{name}.java": f"package p.shop; import {package}.B; class {name} {{ B b; }}"
        for name in ("A", "ShopImpl")
    }
    assert len(javac.compile(Job(sources, stubs=stubs))) == 2


def test_a_refused_job_does_not_end_the_session(javac):
    with pytest.raises(JavacError, match=r"A\.java:1: error"):
        javac.compile(Job({"A.java": "class A { int x = y; }"}))
    assert javac.compile(MAPPED)


def test_a_newer_jdk_compiles_for_release_21():
    with Javac(Jdk(os.environ["MOCHI_TEST_JDK25"]), Cache()) as newer:
        assert int.from_bytes(newer.compile(MAPPED)["a/A.class"][6:8]) == 65
        with pytest.raises(JavacError, match="cannot find symbol"):
            newer.compile(Job({"A.java": "class A { java.util.stream.Gatherers g; }"}))


def test_a_warm_javac_is_shared_and_writes_the_same_bytes(javac, warm_cache):
    sockets = set()
    for _ in range(3):
        with WarmJavac(javac.jdk, warm_cache) as warm:
            assert warm.compile(MAPPED) == javac.compile(MAPPED)
        [socket] = Path(warm_cache.root).glob("javac-servers/*/socket")
        sockets.add(socket.stat().st_ctime_ns)
    assert len(sockets) == 1


def test_a_warm_javac_forgets_each_class_path(javac, warm_cache, tmp_path):
    user = {"A.java": "class A { int x = B.N; }"}
    results = []
    for number in (1000, 2000):
        library = Job({"B.java": f"class B {{ static final int N = {number}; }}"})
        write_tree(str(tmp_path / "classes"), javac.compile(library))
        with WarmJavac(javac.jdk, warm_cache) as warm:
            results.append(warm.compile(Job(user, class_path=[str(tmp_path / "classes")])))
    assert results[0] != results[1]


def test_a_server_that_is_gone_is_replaced(javac, warm_cache):
    with WarmJavac(javac.jdk, warm_cache) as warm:
        expected = warm.compile(MAPPED)
        [socket] = Path(warm_cache.root).glob("javac-servers/*/socket")
        socket.unlink()
        socket.touch()
        assert warm.compile(MAPPED) == expected
        assert socket.is_socket()
