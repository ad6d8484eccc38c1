"""The parsers' libraries are in the programs that read their format, and clash with nothing."""

import os
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from transpiler.maven.parser_pins import DownloadError, download

ROWS = 'writeFile("a.{0}", "{1}")\nprint(load "a.{0}" as map<string, int>)'


def jar_of(mochic, text, *options):
    mochic.write({"main.mochi": text})
    mochic("build", "--target", "jvm-uberjar", *options, "-o", "app.jar", "main.mochi")
    said = subprocess.check_output(["java", "-jar", "app.jar"], cwd=mochic.directory, text=True)
    return said, ZipFile(mochic.directory / "app.jar")


@pytest.mark.parametrize(
    ("format", "text", "library"),
    [("csv", "n\\n1", ""), ("json", '{\\"n\\": 1}', "jackson"), ("yaml", "n: 1", "snakeyaml")],
)
def test_a_jar_has_only_the_library_that_it_needs_with_its_licence(mochic, format, text, library):
    said, jar = jar_of(mochic, ROWS.format(format, text))
    assert said == '[{"n": 1}]\n'
    names = jar.namelist()
    assert {each for each in ("jackson", "snakeyaml", "") if each in "".join(names)} == {
        library,
        "",
    }
    licences = [jar.read(name) for name in names if name.endswith("/LICENSE")]
    assert [b"Apache License" in each for each in licences] == [True] * bool(library)
    assert all(name.startswith(("dev/", "META-INF/")) for name in names)


def test_a_program_may_have_a_jackson_of_its_own(mochic):
    own = """
        package com.fasterxml.jackson.core;
        public class JsonFactory { public static String version() { return "mine"; } }
        """
    mochic.write({"JsonFactory.java": own})
    subprocess.run(["javac", "-d", "own", "JsonFactory.java"], cwd=mochic.directory, check=True)
    program = """
        import "java/com/fasterxml/jackson/core/JsonFactory"
        print(JsonFactory.version(), json_parse("[1]"))
        """
    assert jar_of(mochic, program, "--class-path", "own")[0] == "mine [1]\n"


def test_java_source_comes_with_the_jars_that_it_needs(mochic):
    mochic.write({"main.mochi": 'print(json_parse("[1]"))'})
    mochic("build", "--target", "jvm-source", "-o", "out", "main.mochi")
    out = mochic.directory / "out"
    assert os.listdir(out / "lib") == ["json.jar"]
    subprocess.run(["javac", "-cp", "lib/*", "-d", "c", *out.rglob("*.java")], cwd=out, check=True)
    java = ["java", "-cp", "c:lib/*", "dev.mochi.user.main.MainImpl"]
    assert subprocess.check_output(java, cwd=out) == b"[1]\n"


def test_a_download_must_be_the_pinned_jar(tmp_path, monkeypatch):
    provided = Path(os.environ["MOCHI_PARSER_REPOSITORY"])
    [jar] = provided.rglob("jackson-core-*.jar")
    monkeypatch.setenv("MOCHI_PARSER_REPOSITORY", str(tmp_path / "mirror"))
    with pytest.raises(DownloadError, match=r"cannot get .*jackson-core.* Set MOCHI_PARSER_REPO"):
        download("json", str(tmp_path))
    copy = tmp_path / "mirror" / jar.relative_to(provided)
    copy.parent.mkdir(parents=True)
    copy.write_bytes(jar.read_bytes() + b"\0")
    with pytest.raises(DownloadError, match="has SHA-256"):
        download("json", str(tmp_path))
    assert not list(tmp_path.glob("*.jar"))
