"""The jar writer, judged by the JDK's own tools."""

import json
import os
import random
import re
import shutil
import struct
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from transpiler.jvm.jar import zip_writer
from transpiler.jvm.jar.entries import JarError
from transpiler.jvm.jar.inputs import JarInput
from transpiler.jvm.jar.manifest import (
    MANIFEST,
    main_attributes,
    program_attributes,
    render_manifest,
)
from transpiler.jvm.jar.merge import write_jar
from transpiler.jvm.steps import jar as jar_step

LONG_CLASS = "Gr" + "ö" * 99
LOG4J_INDEX = "META-INF/org/apache/logging/log4j/core/config/plugins/Log4j2Plugins.dat"
MULTI_RELEASE = "Manifest-Version: 1.0\r\nmulti-release: TRUE\r\n\r\n"


def main_class(name, body):
    return f"class {name} {{ public static void main(String[] a) throws Exception {{ {body} }} }}"


SOURCES = {
    "old/Age.java": 'public class Age { public static String get() { return "old"; } }',
    "old/One.java": "public class One implements Runnable { public void run() {} }",
    "old/Two.java": "public class Two implements Runnable { public void run() {} }",
    "old/Lib.java": "package lib; public class Lib {}",
    "old/Used.java": "package rt; public class Used { public static Field f; class Inner {} }",
    "old/Others.java": "package rt; class Field {} class Named {} class Unused { Used u; }",
    "old/Mains.java": "".join(
        [
            main_class("Hello", 'System.out.print("hello");'),
            main_class(LONG_CLASS, 'System.out.print("long");'),
            main_class("ShowAge", "System.out.print(Age.get());"),
            main_class("Both", "new One(); new Two(); Hello.main(a);"),
            main_class("Small", 'new rt.Used(); Class.forName("rt.Named"); Hello.main(a);'),
            main_class(
                "Version",
                "System.out.print(lib.Lib.class.getPackage().getImplementationVersion());",
            ),
            main_class(
                "Services",
                "for (var r : java.util.ServiceLoader.load(Runnable.class))"
                "  System.out.println(r.getClass().getName());",
            ),
            main_class(
                "Access",
                "Module base = Object.class.getModule(), own = Access.class.getModule();"
                "for (var p : a)"
                '  System.out.print(base.isExported(p, own) + "/" + base.isOpen(p, own) + " ");',
            ),
            main_class(
                "Cat", "ClassLoader.getSystemResourceAsStream(a[0]).transferTo(System.out);"
            ),
        ]
    ),
    "new/Age.java": 'public class Age { public static String get() { return "new"; } }',
}


def jdk(tool, *args, cwd=None):
    command = [Path(os.environ["JAVA_HOME"], "bin", tool), *args]
    env = {**os.environ, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        command, check=False, capture_output=True, text=True, cwd=cwd, env=env, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """Class files by entry name; the later `Age` is under `new/`."""
    root = tmp_path_factory.mktemp("classes")
    write_tree(root, SOURCES)
    jdk("javac", "-J-XX:TieredStopAtLevel=1", "-d", root / "out", *root.glob("old/*.java"))
    jdk("javac", "-J-XX:TieredStopAtLevel=1", "-d", root / "out/new", root / "new/Age.java")
    files = (root / "out").rglob("*.class")
    return {file.relative_to(root / "out").as_posix(): file.read_bytes() for file in files}


def write_tree(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


def pick(classes, *names):
    return {f"{name}.class": classes[f"{name}.class"] for name in names}


@pytest.fixture
def jar(tmp_path):
    def make(name, files, method=zipfile.ZIP_DEFLATED, level=None):
        path = tmp_path / f"{name}.jar"
        with zipfile.ZipFile(path, "w", method, compresslevel=level) as archive:
            for entry, data in files.items():
                archive.writestr(entry, data)
        return JarInput(path, name, pinned=True)

    return make


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dist" / "out.jar"


def contents(path):
    with zipfile.ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def test_service_files_without_final_newline_keep_both_providers(classes, jar, out):
    service = "META-INF/services/java.lang.Runnable"
    one = jar("one", {**pick(classes, "Services", "One"), service: "One"})
    two = jar("two", {**pick(classes, "Two"), service: "# comment\r\nTwo"})
    assert write_jar(out, [one, two], main_class="Services") == []
    assert jdk("java", "-jar", out).split() == ["One", "Two"]


def test_signed_jars_run_without_their_signatures(classes, jar, out, tmp_path):
    inputs = [
        jar("RSA", pick(classes, "Both", "Hello", "One")),
        jar("EC", pick(classes, "Two")),
    ]
    for signed in inputs:
        store = ["-keystore", tmp_path / "keys", "-storepass", "fixture"]
        key = signed.origin
        jdk("keytool", "-genkeypair", *store, "-alias", key, "-keyalg", key, "-dname", "CN=test")
        jdk("jarsigner", *store, signed.path, key)
        assert f"META-INF/{key}.{key}" in contents(signed.path)
    write_jar(out, inputs, main_class="Both")
    assert [name for name in contents(out) if name.startswith("META-INF")] == [MANIFEST]
    assert jdk("java", "-jar", out) == "hello"


def aged(classes, manifest):
    versioned = {"META-INF/versions/11/Age.class": classes["new/Age.class"]}
    return {MANIFEST: manifest, **pick(classes, "Age", "ShowAge"), **versioned}


def test_multi_release_classes_stay_in_force(classes, jar, out):
    write_jar(out, [jar("ages", aged(classes, MULTI_RELEASE))], main_class="ShowAge")
    assert jdk("java", "-jar", out) == "new"


def test_another_jars_flag_does_not_wake_dormant_versions(classes, jar, out):
    flagged = jar("flagged", {MANIFEST: MULTI_RELEASE, "META-INF/versions/9/x.txt": "x"})
    write_jar(out, [jar("dormant", aged(classes, "")), flagged], main_class="ShowAge")
    assert jdk("java", "-jar", out) == "old"


def test_versions_of_a_losing_class_lose_with_it(classes, jar, out):
    inputs = [jar("first", {"Age.class": b"mine"}), jar("ages", aged(classes, MULTI_RELEASE))]
    write_jar(out, inputs, allow_duplicate_classes=True)
    assert [name for name in contents(out) if name.endswith("Age.class")] == [
        "Age.class",
        "ShowAge.class",
    ]


def test_module_descriptors_go_and_set_no_flag(jar, out):
    files = {"module-info.class": "a", "META-INF/versions/9/module-info.class": "b", "a.txt": ""}
    write_jar(out, [jar("modular", {MANIFEST: MULTI_RELEASE, **files})])
    assert contents(out) == {MANIFEST: b"Manifest-Version: 1.0\r\n\r\n", "a.txt": b""}


def test_long_non_ascii_main_class_folds_and_runs(classes, jar, out):
    assert len(LONG_CLASS.encode()) == 200
    write_jar(out, [jar("long", pick(classes, LONG_CLASS))], main_class=LONG_CLASS)
    lines = contents(out)[MANIFEST].split(b"\r\n")
    assert max(len(line.decode().encode()) for line in lines) <= 72
    assert jdk("java", "-jar", out) == "long"


def test_any_one_line_value_survives_the_manifest():
    rng = random.Random(1)
    for _ in range(300):
        value = "".join(rng.choices("a :ö語😀", k=rng.randrange(1, 120)))
        manifest = render_manifest({"Title": value}, {})
        assert all(len(line) <= 72 for line in manifest.split(b"\r\n"))
        assert main_attributes(manifest)["title"] == value


@pytest.mark.parametrize("attributes", [{"Title": "a\nMain-Class: B"}, {"Two words": "a"}])
def test_bad_manifest_attributes_are_refused(out, attributes):
    with pytest.raises(JarError, match="manifest attribute"):
        write_jar(out, [], manifest=attributes)


@pytest.mark.parametrize("order", [1, -1])
def test_stored_and_deflated_duplicates_of_unequal_size(jar, out, tmp_path, order):
    texts = {"stored": "short", "deflated": "long " * 999}
    inputs = [
        jar(name, {"data.txt": texts[name], "META-INF/services/S": name}, method)
        for name, method in [("stored", zipfile.ZIP_STORED), ("deflated", zipfile.ZIP_DEFLATED)]
    ][::order]
    first, second = (each.origin for each in inputs)
    assert write_jar(out, inputs, duplicate_resources={"*.txt": "first"}) == []
    # From standard input, `jar` streams: it checks the local headers' sizes and CRCs.
    with out.open("rb") as stream:
        tool = Path(os.environ["JAVA_HOME"], "bin/jar")
        subprocess.run([tool, "x"], stdin=stream, cwd=tmp_path, check=True, timeout=300)
    assert (tmp_path / "data.txt").read_text() == texts[first]
    assert contents(out)["META-INF/services/S"].decode().split() == [first, second]


def log4j_index(categories):
    def text(value):
        return struct.pack(">H", len(value)) + value.encode()

    data = struct.pack(">i", len(categories))
    for category, keys in categories.items():
        data += text(category) + struct.pack(">i", len(keys))
        data += b"".join(text(key) + text(f"x.{key}") + text(key) + b"\1\0" for key in keys)
    return data


def test_log4j_plugin_indexes_are_merged(jar, out):
    core = jar("core", {LOG4J_INDEX: log4j_index({"core": ["console", "file"]})})
    extra = jar("extra", {LOG4J_INDEX: log4j_index({"Core": ["file", "json"], "lookup": ["env"]})})
    write_jar(out, [core, extra])
    expected = log4j_index({"core": ["console", "file", "json"], "lookup": ["env"]})
    assert contents(out)[LOG4J_INDEX] == expected


def test_damaged_log4j_index_names_both_owners(jar, out):
    inputs = [jar("core", {LOG4J_INDEX: log4j_index({})}), jar("cut", {LOG4J_INDEX: b"\0\0\0\1"})]
    with pytest.raises(JarError, match="of core and cut: it ends too early"):
        write_jar(out, inputs)


def test_spring_factories_and_reference_conf_are_merged(jar, out):
    factories = "META-INF/spring.factories"
    one = jar("one", {factories: "# c\nk=\\\n  a,\\\n  b", "reference.conf": "x = 1"})
    two = jar("two", {factories: "k = b, c\r\nj=d\r\n", "reference.conf": "x = 2"})
    assert write_jar(out, [one, two]) == []
    assert contents(out)[factories] == b"k=a,b,c\nj=d\n"
    assert contents(out)["reference.conf"] == b"x = 2\n\nx = 1\n"


def test_equal_copies_pass_silently(jar, out):
    files = {"A.class": "same", "a.txt": "same"}
    assert write_jar(out, [jar("one", files), jar("two", files, zipfile.ZIP_STORED)]) == []
    assert contents(out).keys() == {MANIFEST, *files}


def test_differing_classes_name_both_origins_and_leave_the_old_jar(jar, out):
    inputs = [jar("one", {"p/A.class": "1"}), jar("two", {"p/A.class": "2"})]
    write_jar(out, inputs[:1])
    before = out.read_bytes()
    with pytest.raises(JarError, match=r"one and two hold different classes.*\n  p/A\.class"):
        write_jar(out, inputs)
    assert out.read_bytes() == before
    [notice] = write_jar(out, inputs, allow_duplicate_classes=True)
    assert "one and two" in notice
    assert contents(out)["p/A.class"] == b"1"


@pytest.mark.parametrize(
    "name", ["config.properties", "templates/notice.txt", "authors.csv", "META-INF/persistence.xml"]
)
def test_differing_resources_are_refused_with_advice_that_works(jar, out, name):
    inputs = [jar("one", {name: "a=1"}), jar("two", {name: "a=2"}), jar("three", {name: "a=1"})]
    with pytest.raises(JarError, match=f"one and two hold different files.*\n  {name}") as error:
        write_jar(out, inputs, allow_duplicate_classes=True)
    assert not out.exists()
    advised = json.loads(re.search(r"`duplicate_resources=(.*?)`", str(error.value))[1])
    assert write_jar(out, inputs, duplicate_resources=advised) == []
    for rule, kept in [("first", b"a=1"), ("last", b"a=2"), ("concatenate", b"a=1\n\na=2\n")]:
        write_jar(out, inputs[:2], duplicate_resources={"x/*": "first", "*.*": rule})
        assert contents(out)[name] == kept
    with pytest.raises(JarError, match="'newest' is no rule"):
        write_jar(out, inputs, duplicate_resources={name: "newest"})


def test_copies_whose_loss_changes_nothing_pass(jar, out, tmp_path):
    inert = ["META-INF/jandex.idx", "META-INF/okio.kotlin_module", "google/protobuf/any.proto"]
    inert += ["META-INF/kotlin-project-structure-metadata.json", "commonMain/default/manifest"]
    inert += ["META-INF/NOTICE.markdown", "META-INF/license/LICENSE.zlib.txt", "git.properties"]
    one = {**dict.fromkeys(inert, "1"), "a.properties": "# May\na=1\n", "logback.xml": "theirs"}
    two = {**dict.fromkeys(inert, "2"), "a.properties": "# June\r\n\r\na=1", "logback.xml": "too"}
    own = JarInput(write_tree(tmp_path / "own", {"logback.xml": "mine"}))
    assert write_jar(out, [own, jar("one", one), jar("two", two)]) == []
    assert contents(out)["logback.xml"] == b"mine"
    with pytest.raises(JarError, match=r"one name:\n  logback.xml\nA jar"):
        write_jar(out, [jar("one", one), jar("two", two)])


def test_resources_of_a_losing_edition_lose_with_its_classes(jar, out):
    inputs = [jar(n, {"p/A.class": n, "p/texts.properties": f"a={n}"}) for n in ("new", "old")]
    assert len(write_jar(out, inputs, allow_duplicate_classes=True)) == 2
    assert contents(out)["p/texts.properties"] == b"a=new"


def test_xml_lists_are_merged(jar, out):
    name = "META-INF/plexus/components.xml"
    lists = [
        "<components/>",
        "<components><c>1</c></components>",
        "<components><c>2</c></components>",
    ]
    inputs = [
        jar(f"j{number}", {name: f"<!-- <components> --><set>{text}</set>"})
        for number, text in enumerate(lists)
    ]
    write_jar(out, inputs)
    assert [each.text for each in ElementTree.fromstring(contents(out)[name])[0]] == ["1", "2"]


def test_access_options_act_through_the_manifest(classes, jar, out):
    options = ["-Xmx1g", "--add-exports", "java.base/sun.nio.ch=other,ALL-UNNAMED"]
    options += ["--add-opens=java.base/java.nio=ALL-UNNAMED", "--add-opens=java.base/java.io=other"]
    jar_step.run(
        {
            "output": str(out),
            "inputs": [jar("app", pick(classes, "Access"))._asdict()],
            "main_class": "Access",
            "jvm_options": [*options, "--enable-native-access=ALL-UNNAMED"],
            "version": "2.1",
            "manifest": {"add-opens": "java.base/java.net"},
        }
    )
    packages = ["sun.nio.ch", "java.nio", "java.io", "java.net"]
    assert jdk("java", "-jar", out, *packages) == "true/false true/true true/false true/true "
    attributes = main_attributes(contents(out)[MANIFEST])
    assert attributes["enable-native-access"] == "ALL-UNNAMED"
    assert attributes["implementation-version"] == "2.1"
    with pytest.raises(JarError, match="sets the manifest attribute main-class itself"):
        program_attributes([], None, {"main-class": "Other"})


def test_licence_file_beside_licence_directory_unpacks(jar, out, tmp_path):
    inputs = [
        jar("file", {"LICENSE": "first"}),
        jar("directory", {"LICENSE/third.txt": "third"}),
        jar("other", {"LICENSE": "second"}),
    ]
    write_jar(out, inputs)
    jdk("jar", "xf", out, cwd=tmp_path)
    assert (tmp_path / "LICENSE.txt").read_text().split() == ["first", "second"]
    assert (tmp_path / "LICENSE/third.txt").read_text() == "third"


def test_names_that_leave_the_jar_are_dropped(jar, out):
    notices = write_jar(out, [jar("odd", {"../up.txt": "", "/root.txt": "", "a..b": ""})])
    assert len(notices) == 2
    assert contents(out).keys() == {MANIFEST, "a..b"}


def test_packages_keep_their_version(classes, jar, out):
    library = {MANIFEST: "Implementation-Version: 4.2\n", **pick(classes, "lib/Lib")}
    inputs = [jar("app", pick(classes, "Version")), jar("library", library)]
    write_jar(out, inputs, main_class="Version")
    assert jdk("java", "-jar", out) == "4.2"


def test_unreachable_runtime_classes_are_left_out(classes, out, tmp_path):
    runtime = {name: data for name, data in classes.items() if name.startswith("rt/")}
    request = {
        "output": str(out),
        "main_class": "Small",
        "inputs": [
            {"path": str(write_tree(tmp_path / "app", pick(classes, "Small", "Hello")))},
            {"path": str(write_tree(tmp_path / "runtime", runtime)), "prune": True},
        ],
    }
    jar_step.run(request)
    assert runtime.keys() - contents(out).keys() == {"rt/Unused.class"}
    assert jdk("java", "-jar", out) == "hello"


def test_more_entries_than_plain_zip_counts(classes, jar, out):
    files = {f"r/{number}": str(number) for number in range(66_000)}
    big = jar("big", {**files, **pick(classes, "Cat")}, zipfile.ZIP_STORED)
    write_jar(out, [big], main_class="Cat")
    assert jdk("java", "-jar", out, "r/65999") == "65999"


def test_zip64_sizes_and_offsets_are_readable(classes, jar, out, monkeypatch):
    monkeypatch.setattr(zip_writer, "ZIP64_SIZE", 1000)
    files = {"a": "a" * 5000, "b": "b" * 2000, "c": "c", **pick(classes, "Cat")}
    write_jar(out, [jar("large", files)], main_class="Cat")
    assert contents(out)["a"] == b"a" * 5000
    assert jdk("java", "-jar", out, "b") == "b" * 2000


def test_bytes_ignore_order_times_modes_and_zlib(jar, tmp_path):
    files = {f"d{number % 3}/é {number}.txt": "text " * number for number in range(30)}
    built = {f"Built{number}.class": "class " * 200 for number in range(3)}
    results = []
    for order, level, mode in [(1, 1, 0o664), (-1, 9, 0o700)]:
        root = write_tree(tmp_path / f"tree{level}", dict(list(files.items())[::order]))
        for path in root.rglob("*.txt"):
            path.chmod(mode)
            os.utime(path, (level * 10**8, level * 10**8))
        made_here = jar(f"built{level}", dict(list(built.items())[::order]), level=level)
        write_jar(tmp_path / "out.jar", [JarInput(root), made_here._replace(pinned=False)])
        results.append((tmp_path / "out.jar").read_bytes())
        shutil.rmtree(root)
    assert results[0] == results[1]


def test_damaged_jars_are_named_and_leave_nothing(jar, out):
    good = jar("library", {"a.txt": "some text " * 99})
    data = Path(good.path).read_bytes()
    for damaged in [data[:-30], data[:40] + b"\xff" * 8 + data[48:], b"<html>"]:
        Path(good.path).write_bytes(damaged)
        with pytest.raises(JarError, match=r"^library"):
            write_jar(out, [good._replace(pinned=False)])
        assert not list(out.parent.glob("*"))
