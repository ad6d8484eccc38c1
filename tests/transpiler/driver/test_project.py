"""Finding a program's libraries on disk."""

import pytest

from tests.conftest import write_files
from transpiler.diagnostics import CompileError
from transpiler.driver.errors import BuildError
from transpiler.driver.project.loading import load_project


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def libraries(files, entry="app/main.mochi", roots=()):
        write_files(tmp_path, files)
        project = load_project(entry, roots)
        return {each.name: [file.path for file in each.files] for each in project.libraries}

    return libraries


def refusal(load, files, **options):
    with pytest.raises((CompileError, BuildError)) as raised:
        load(files, **options)
    return str(raised.value)


def test_libraries_come_after_their_imports(load):
    libraries = load(
        {
            "app/main.mochi": 'import "geo"\nimport "./util.mochi"',
            "app/util.mochi": 'import "../geo"',
            "geo/line.mochi": "package geo",
            "geo/point.mochi": "package geo",
            "geo/script.mochi": "print(1)",
            "geo/point_test.mochi": "package geo",
        }
    )
    assert list(libraries.items()) == [
        ("geo", ["geo/line.mochi", "geo/point.mochi"]),
        ("app/util", ["app/util.mochi"]),
        ("app/main", ["app/main.mochi"]),
    ]


def test_a_directory_without_clauses_is_all_its_files_but_tests(load):
    files = dict.fromkeys(["lib/a.mochi", "lib/b.mochi", "lib/a_test.mochi"], "")
    libraries = load({**files, "app/main.mochi": 'import "../lib"'})
    assert libraries["lib"] == ["lib/a.mochi", "lib/b.mochi"]


def test_a_test_file_is_compiled_with_its_package(load):
    files = dict.fromkeys(["geo/a.mochi", "geo/a_test.mochi", "geo/b_test.mochi"], "package geo")
    assert load(files, "geo/a_test.mochi") == {"a_test": ["a.mochi", "a_test.mochi"]}


def test_names_do_not_depend_on_where_the_program_is(load, tmp_path):
    files = {"app/main.mochi": 'import "../lib/x"', "lib/x.mochi": ""}
    here = load(files)
    moved = {f"café au lait/deep/{name}": text for name, text in files.items()}
    assert load(moved, str(tmp_path / "café au lait/deep/app/main.mochi")) == here


@pytest.mark.parametrize(
    "options",
    [
        "",
        'root_patterns = ["/services/src", "/libs/*"]',
        'root_patterns.add = ["other"]',
        'root_patterns = ["/services/src"]\nmarker_filenames = ["ROOT"]',
    ],
)
def test_a_pants_repository_gives_the_source_roots(load, options):
    files = {
        "pants.toml": f"[source]\n{options}",
        "services/src/app/main.mochi": 'import "geo/point"',
        "libs/src/geo/point.mochi": "",
        "libs/src/ROOT": "",
    }
    assert load(files, "services/src/app/main.mochi") == {
        "geo/point": ["libs/src/geo/point.mochi"],
        "app/main": ["services/src/app/main.mochi"],
    }


def test_source_roots_can_be_given(load):
    files = {"app/main.mochi": 'import "point"', "vendor/point.mochi": ""}
    assert list(load(files, roots=["vendor", "."])) == ["point", "app/main"]
    assert "nowhere is not a directory" in refusal(load, files, roots=["nowhere"])


@pytest.mark.parametrize("toml", ["[source", "[source]\nroot_patterns = 3", "source = 1"])
def test_a_broken_pants_toml_is_named(load, toml):
    said = refusal(load, {"pants.toml": toml, "app/main.mochi": ""})
    assert "cannot read the source roots of" in said and "--source-root" in said


def test_every_bad_import_is_located_and_has_a_hint(load):
    said = refusal(
        load,
        {
            "app/main.mochi": 'import "./utl"\nimport "./util_test"\nimport "/etc/x"',
            "app/util.mochi": "",
            "app/util_test.mochi": "",
        },
    )
    assert "app/main.mochi:1:8: error: no Mochi file or package is at `./utl`" in said
    assert "did you mean `./util`?" in said
    assert "app/main.mochi:2:8: error: a test file cannot be imported" in said
    assert "app/main.mochi:3:8: error: an import's path must be relative" in said


def test_a_cycle_is_spelled_out(load):
    files = {"app/main.mochi": 'import "./a"', "app/a.mochi": 'import "./main"'}
    said = refusal(load, files)
    assert said.startswith("app/a.mochi:1:8: error: this import makes a cycle")
    assert "app/main.mochi -> app/a.mochi -> app/main.mochi" in said


def test_a_chain_of_imports_may_be_longer_than_the_stack(load):
    files = {f"app/m{i}/x.mochi": f'import "../m{i + 1}"' for i in range(1500)}
    assert len(load({**files, "app/m1500.mochi": "", "app/main.mochi": 'import "./m0"'})) == 1502
