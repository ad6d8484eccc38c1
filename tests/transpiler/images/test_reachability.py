"""The metadata that is generated for a program, and how it joins that of its jars."""

import json
import random
import subprocess
import zipfile

import pytest

from tests.maven_repository import jar_bytes
from transpiler.driver.errors import BuildError
from transpiler.driver.files import read_tree, write_tree
from transpiler.jvm.jar.class_texts import read_texts
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.packaging.images.reachability import extra_metadata, generated_metadata

SOURCES = {
    "Main.java": """package app; class Main {
      Object[] uses = {"main.mochi", 1L << 40, 0.5, new lib.Bean(), "lib.Driver", "/data/é.csv",
                       (Runnable) () -> {}, new dev.mochi.runtime.Str()}; }""",
    "Str.java": "package dev.mochi.runtime; public class Str {}",
    "Bean.java": """package lib; public class Bean {
      Object[] uses = {"defaults.xml", "lib.Messages"}; }
      class Driver { Object open(java.net.URL url) throws Exception { return url.openStream(); } }
      class Internal {}""",
}
RESOURCES = [
    "data/é.csv",
    "data/deep/b.csv",
    "lib/defaults.xml",
    "lib/Messages.properties",
    "x.txt",
]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    directory = tmp_path_factory.mktemp("classes")
    write_tree(str(directory), SOURCES)
    subprocess.run(["javac", "-d", "out", *SOURCES], cwd=directory, check=True)
    return read_tree(str(directory / "out"))


@pytest.fixture
def jar(classes, tmp_path):
    (tmp_path / "app.jar").write_bytes(jar_bytes({**classes, **dict.fromkeys(RESOURCES, "")}))
    return str(tmp_path / "app.jar")


def generated(jar, name, *globs):
    return generated_metadata(jar, globs)[f"META-INF/native-image/dev.mochi/generated/{name}"]


def patterns(jar, *globs):
    includes = json.loads(generated(jar, "resource-config.json", *globs))["resources"]["includes"]
    return [each["pattern"] for each in includes]


def test_java_classes_that_mochi_names_are_open_to_reflection(jar):
    entries = json.loads(generated(jar, "reflect-config.json"))
    assert [entry["name"] for entry in entries] == ["lib.Bean", "lib.Driver"]


def test_resources_bundles_and_protocols_that_the_code_names_are_kept(jar):
    assert patterns(jar) == [r"data/é\.csv", r"lib/defaults\.xml"]
    assert json.loads(generated(jar, "resource-config.json"))["bundles"] == [
        {"name": "lib.Messages"}
    ]
    assert "http,https" in generated(jar, "native-image.properties")


def test_globs_add_resources_and_must_match(jar):
    assert patterns(jar, "data/**/*.csv", "/?.txt")[2:] == [r"data/(.*/)?[^/]*\.csv", r"[^/]\.txt"]
    with pytest.raises(BuildError, match=r"'\*\.csv', which matches nothing"):
        patterns(jar, "*.csv")


def test_url_protocols_are_enabled_as_each_release_wants(jar):
    before, after = ("".join(generated_metadata(jar, (), (25, n)).values()) for n in (0, 1))
    assert "--enable-url-protocols=http,https" in before and "https.Handler" not in before
    assert "--enable-url-protocols" not in after and "sun.net.www.protocol.https.Handler" in after


def test_damaged_classes_never_stop_the_scan(classes, tmp_path):
    rng, whole = random.Random(6), classes["app/Main.class"]
    damaged = {"whole.class": whole}
    for number in range(300):
        cut = rng.randrange(len(whole))
        damaged[f"{number}.class"] = whole[:cut] + rng.randbytes(rng.randrange(9))
    (tmp_path / "a.jar").write_bytes(jar_bytes(damaged))
    texts = read_texts(str(tmp_path / "a.jar"))
    assert len(texts) == 301 and {"lib/Bean", "/data/é.csv", "SourceFile"} <= texts["whole"]


def test_extra_files_may_share_a_name_and_have_a_byte_order_mark(tmp_path):
    write_tree(str(tmp_path), {"a/jni-config.json": "\ufeff[]", "b/jni-config.json": "[{}]"})
    files = extra_metadata([str(tmp_path / each / "jni-config.json") for each in "ab"])
    assert list(files.values()) == [b"[]", b"[{}]"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("reflection.json", "[]", "would ignore .*reflect-config.json"),
        ("reflect-config.json", '[\n  {"name" 1}]', r"reflect-config\.json:2:11: this is not JSON"),
    ],
)
def test_extra_files_are_checked(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(BuildError, match=message):
        extra_metadata([str(tmp_path / name)])


def test_jars_that_ship_metadata_at_one_path_all_keep_it(tmp_path):
    for name in "ab":
        shipped = {
            "reflect-config.json": json.dumps([{"name": name}]),
            "resource-config.json": json.dumps({"resources": {"includes": [name]}, name: 1}),
            "native-image.properties": f"# {name}\nArgs = -D{name}=1 \\\n  -D{name}2=2",
        }
        entries = {f"META-INF/native-image/{file}": text for file, text in shipped.items()}
        (tmp_path / f"{name}.jar").write_bytes(jar_bytes(entries))
    write_jar(tmp_path / "fat.jar", [JarInput(tmp_path / f"{name}.jar") for name in "ab"])
    merged = zipfile.Path(tmp_path / "fat.jar", "META-INF/native-image/")
    assert json.loads((merged / "reflect-config.json").read_text()) == [
        {"name": "a"},
        {"name": "b"},
    ]
    assert json.loads((merged / "resource-config.json").read_text()) == {
        "resources": {"includes": ["a", "b"]},
        "a": 1,
        "b": 1,
    }
    properties = (merged / "native-image.properties").read_text()
    assert properties == "Args = -Da=1 -Da2=2 -Db=1 -Db2=2\n"
