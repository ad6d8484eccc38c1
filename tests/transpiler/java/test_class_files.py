"""The class-file reader, on good files and on damaged ones."""

import os
import random
from textwrap import dedent
from zipfile import ZipFile

import pytest

from tests.transpiler.java.every_member import Calls
from tests.transpiler.java.test_own_classes import PROGRAM
from transpiler.compiler import LibrarySource, Options, compile_library
from transpiler.diagnostics import CompileError
from transpiler.driver.cache import Cache
from transpiler.java_api.class_file import read_class
from transpiler.java_api.class_path import ClassPath
from transpiler.java_api.errors import ClassFileError
from transpiler.jvm.emit import JavaOptions, generate
from transpiler.jvm.target import JVM
from transpiler.jvm.toolchain.class_files import open_class_path
from transpiler.jvm.toolchain.java_classes import JavaClasses
from transpiler.jvm.toolchain.javac.session import Javac
from transpiler.jvm.toolchain.jdk import find_jdk
from transpiler.jvm.toolchain.jdk_classes import jdk_classes
from transpiler.source import SourceFile

ROUNDS = int(os.environ.get("MOCHI_FUZZ_ROUNDS", "300"))


class InMemory:
    origin = "memory"

    def __init__(self, classes):
        self.classes = classes

    def read(self, name):
        return self.classes.get(name)

    def exports(self, package):
        return True

    def classes_in(self, package):
        return []


@pytest.fixture(scope="module")
def classes(acme):
    files = sorted(acme.rglob("*.class"))
    return {path.relative_to(acme).with_suffix("").as_posix(): path.read_bytes() for path in files}


def compiled(text, java_classes):
    source = LibrarySource("main", [SourceFile("main.mochi", dedent(text))], {})
    library = compile_library(source, {}, Options(JVM, java_classes=java_classes)).library
    return generate(library, JavaOptions())


def damaged(data, chance):
    """Half the changes swap one mark of a signature for another, which keeps the file readable."""
    data, marks = bytearray(data), b"LTIJV[<>;:()*+-./$"
    for _ in range(chance.choice((1, 1, 2, 6))):
        if chance.random() < 0.5:
            position = chance.choice([at for at, byte in enumerate(data) if byte in marks])
            data[position] = chance.choice(marks)
        else:
            position = chance.randrange(len(data))
            data[position] = chance.choice((0, 255, data[position] ^ 1 << chance.randrange(8)))
    return bytes(data)


def test_a_damaged_class_gives_a_program_or_a_located_error(classes):
    jdk, outcomes = jdk_classes(find_jdk(), Cache()), set()
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        name = chance.choice(sorted(classes))
        path = ClassPath([jdk, InMemory(classes | {name: damaged(classes[name], chance)})], 21)
        try:
            compiled(PROGRAM, lambda path=path: path)
            outcomes.add("compiled")
        except CompileError as error:
            outcomes.add("refused" if str(error).startswith("main.mochi:") else (seed, str(error)))
    assert outcomes == {"compiled", "refused"}


def test_the_jdk_gives_the_same_classes_with_a_cache_and_without(tmp_path):
    (tmp_path / "file").touch()
    for root in ("cache", "cache", "file/cache"):
        jdk = jdk_classes(find_jdk(), Cache(str(tmp_path / root)))
        assert "max" in read_class(jdk.read("java/lang/Math")).methods
        assert "Map$Entry" in jdk.classes_in("java/util")
        assert jdk.read("java/lang/Absent") is jdk.read("com/acme/Shapes") is None
        packages = ("java/sql", "jdk/internal/misc", "jdk/incubator/vector")
        assert [jdk.exports(each) for each in packages] == [True, False, False]


def test_every_truncation_is_refused(classes):
    data = classes["com/acme/Shapes$Part"]
    for length in range(len(data)):
        with pytest.raises(ClassFileError):
            read_class(data[:length])


def test_names_beyond_ascii_are_read(classes):
    assert "größe$" in read_class(classes["com/acme/Shapes"]).methods


def test_a_class_that_extends_itself_is_an_error(classes):
    looped = classes["com/acme/Shapes"].replace(b"com/acme/Hidden", b"com/acme/Shapes")
    path = ClassPath([jdk_classes(find_jdk(), Cache()), InMemory({"com/acme/Shapes": looped})], 21)
    with pytest.raises(CompileError, match="the supertypes of `com/acme/Shapes` never end"):
        compiled('import "java/com/acme/Shapes"\nShapes.pick(1)', lambda: path)


@pytest.mark.parametrize(("manifest", "release"), [("Multi-Release: true\r\n", 17), ("", 8)])
def test_a_multi_release_jar_gives_the_latest_class_up_to_21(tmp_path, classes, manifest, release):
    data = classes["com/acme/Shapes"]
    with ZipFile(tmp_path / "a.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", manifest)
        for each in (8, 11, 17, 22):
            folder = f"META-INF/versions/{each}/" if each > 8 else ""
            jar.writestr(f"{folder}com/acme/Shapes.class", data[:7] + bytes([44 + each]) + data[8:])
    assert open_class_path([str(tmp_path / "a.jar")]).get("com/acme/Shapes").release == release


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:7] + b"\x63" + data[8:], "it is for Java 55, and the JDK is 21"),
        (lambda data: b"<html>", "it is not a class file"),
        (lambda data: data.replace(b"Shapes", b"Shapez"), "it holds another class"),
    ],
)
def test_an_unusable_class_is_named_with_its_jar(tmp_path, classes, change, message):
    with ZipFile(tmp_path / "a.jar", "w") as jar:
        jar.writestr("com/acme/Shapes.class", change(classes["com/acme/Shapes"]))
    with pytest.raises(CompileError, match=rf"1:1: error: cannot read .* in .*a\.jar: {message}"):
        compiled('import "java/com/acme/Shapes"', JavaClasses([str(tmp_path / "a.jar")]))


def test_a_damaged_jar_gives_a_class_or_a_located_error(tmp_path, classes):
    with ZipFile(tmp_path / "good.jar", "w", compression=8) as jar:
        jar.writestr("com/acme/Shapes.class", classes["com/acme/Shapes"])
    data, refused = (tmp_path / "good.jar").read_bytes(), 0
    for position in [*range(60), *range(len(data) - 100, len(data))]:
        for byte in (12, 14, 255):
            (tmp_path / "a.jar").write_bytes(data[:position] + bytes([byte]) + data[position + 1 :])
            try:
                compiled('import "java/com/acme/Shapes"', JavaClasses([str(tmp_path / "a.jar")]))
            except CompileError:
                refused += 1
    assert refused > 100


def test_javac_accepts_a_call_to_every_member_of_some_awkward_classes():
    calls = Calls([])
    for name in (
        *("lang/StringBuilder", "lang/Enum", "util/Collections", "util/Arrays", "util/EnumMap"),
        *("util/Properties", "util/stream/Collectors", "util/concurrent/CompletableFuture"),
        *("util/concurrent/ConcurrentHashMap$KeySetView", "nio/file/Files", "time/LocalDate"),
    ):
        calls.add_class(f"java/{name}")
    with Javac(find_jdk(), Cache()) as javac:
        assert calls.compile(javac) == {}
    assert len(calls.lines) > 700
