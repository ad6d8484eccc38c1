"""`tailor`, `check`, `fmt`, `lint`, `fix`, `export-codegen`, `mochi-doc` and `mochi-lsp`."""

from tests.editors.client import Client

GEO = {
    "geo/BUILD": "mochi_library()\nmochi_tests(name='tests')",
    "geo/area.mochi": "package geo\n\nexport fun area(n: int): int {\n  return square(n)\n}\n",
    "geo/square.mochi": "package geo\n\nfun square(n: int): int {\n  return n * n\n}\n",
    "geo/geo_test.mochi": 'package geo\n\ntest "squares" {\n  expect square(3) == 9\n}\n',
    "app/BUILD": "mochi_jvm_binary(main='main.mochi')",
    "app/main.mochi": 'import "geo"\n\nprint(geo.area(2))\n',
}


def test_tailor_writes_targets_that_build_and_then_has_nothing_to_add(repo):
    repo.write({name: text for name, text in GEO.items() if not name.endswith("BUILD")})
    repo.write(
        {
            "shop/main.mochi": "package main\nprint(price())",
            "shop/price.mochi": "package main\nfun price(): int { return 3 }\nprint(0)",
            "shop/report.mochi": "for i in 0..2 { print(i) }",
            "hello.mochi": 'print("hello")',
        }
    )
    repo.pants("tailor", "::")
    assert repo.read("geo/BUILD") == 'mochi_library()\n\nmochi_tests(\n    name="tests",\n)\n'
    assert sorted(repo.pants("--filter-granularity=BUILD", "list", "::").stdout.split()) == [
        *("//:hello", "app:app", "geo:geo", "geo:tests", "shop:lib", "shop:report", "shop:shop")
    ]
    repo.pants("tailor", "--check", "::")
    repo.pants("check", "::")


def test_tailor_adds_a_program_beside_a_library_that_owns_it(repo):
    repo.write({**GEO, "geo/demo.mochi": 'import "./area"\nprint(area.area(1))'})
    repo.pants("tailor", "--check", "--no-mochi-tailor-binary-targets", "::")
    repo.pants("tailor", "::")
    assert 'mochi_jvm_binary(\n    name="demo",\n    main="demo.mochi",\n)' in repo.read(
        "geo/BUILD"
    )
    repo.pants("tailor", "--check", "::")


def test_check_reports_every_error_once_and_runs_no_javac(repo):
    repo.write(GEO)
    repo.edit("app/main.mochi", "area(2)", 'area("two")')
    repo.edit("geo/geo_test.mochi", "square(3)", "sqare(3)")
    run = repo.try_pants("check", "::")
    assert run.status == 1
    assert run.stderr.count("app/main.mochi:3:16: error:") == 1
    assert run.stderr.count("geo/geo_test.mochi:4:10: error:") == 1
    assert "app/main" in run.ran("Check")
    assert not run.ran("Compile")
    repo.pants("check", "--mochi-check-skip", "::")
    repo.write({"app/BUILD": "mochi_jvm_binary(main='main.mochi', skip_mochi_check=True)"})
    assert "app/main.mochi" not in repo.fails("check", "::")


def test_check_refuses_java_in_a_rust_crate(repo):
    repo.write(
        {
            "ids/BUILD": "mochi_jvm_binary(name='jar', main='main.mochi')\n"
            "mochi_rust_crate(name='rs', main='main.mochi')",
            "ids/main.mochi": 'import "java/util/UUID" as UUID\nprint(UUID.randomUUID())',
        }
    )
    repo.pants("check", "ids:jar")
    assert "ids/main.mochi:1:" in repo.fails("check", "ids:rs")


def test_check_covers_all_that_other_goals_would_compile(repo):
    repo.write(
        {
            "own/BUILD": "mochi_library()",
            "own/own.mochi": 'test "t" { expect missing() }',
            "ids/BUILD": "mochi_library()\nmochi_rust_crate(name='rs')\n"
            "mochi_tests(name='tests', backends=['jvm', 'rust'])",
            "ids/ids.mochi": 'import "java/util/UUID" as UUID\nfun f() { UUID.randomUUID() }',
            "ids/ids_test.mochi": 'import "./ids"\ntest "t" {}',
        }
    )
    assert "own/own.mochi:1:19: error:" in repo.fails("check", "own")
    repo.pants("check", "ids:ids")
    for target in ("ids:rs", "ids:tests"):
        assert "ids/ids.mochi:1:" in repo.fails("check", target)


def test_no_goal_passes_over_visibility(repo):
    repo.write(
        {
            **GEO,
            "geo/BUILD": 'mochi_library()\n__dependents_rules__(("*", "//geo/**", "!*"))',
            "top/BUILD": "mochi_rust_crate(main='main.mochi', source_only=True)",
            "top/main.mochi": 'import "mid"',
            "mid/BUILD": "mochi_library()",
            "mid/mid.mochi": 'import "geo"',
        }
    )
    repo.pants("check", "geo")
    for goal, target in [
        *(("check", "app"), ("check", "top"), ("export-codegen", "app")),
        *(("export-codegen", "top"), ("run", "top")),
    ]:
        assert "DependencyRuleActionDeniedError" in repo.fails(goal, target), (goal, target)
    repo.edit("app/BUILD", ")", ", dependencies=['!geo/area.mochi', '!geo/square.mochi'])")
    assert "geo/area.mochi, which its `dependencies` exclude" in repo.fails("check", "app")


def test_fmt_and_lint_fail_on_what_they_could_not_read(repo):
    repo.write({**GEO, "geo/area.mochi": "package geo\n\nfun (", "app/main.mochi": ""})
    assert "geo/area.mochi:3:" in repo.fails("lint", "--only=mochi-lint", "geo/square.mochi")
    (repo.root / "app/main.mochi").unlink()
    assert "app/main.mochi, which does not exist" in repo.fails("fmt", "app")


def test_fmt_rewrites_and_lint_only_complains(repo):
    untidy = 'import "geo"\n\nprint( geo.area(2) )   // two\n'
    repo.write({**GEO, "app/main.mochi": untidy})
    assert "✕ mochi-fmt failed" in repo.fails("lint", "::")
    repo.pants("fmt", "--mochi-fmt-skip", "::")
    repo.write({"app/BUILD": GEO["app/BUILD"] + "\nmochi_library(name='l', skip_mochi_fmt=True)"})
    repo.pants("fmt", "::")
    assert repo.read("app/main.mochi") == untidy
    repo.write({"app/BUILD": GEO["app/BUILD"] + "\nmochi_library(name='l')"})
    repo.pants("fmt", "::")
    assert repo.read("app/main.mochi") == 'import "geo"\n\nprint(geo.area(2)) // two\n'


def test_lint_sees_the_whole_package_and_reports_the_chosen_files(repo):
    repo.write(GEO)
    repo.pants("lint", "geo/square.mochi")
    repo.edit("app/main.mochi", "print(geo.area(2))", "var side = 2\nprint(side)")
    said = repo.fails("lint", "--only=mochi-lint", "::")
    assert "app/main.mochi:1:" in said and "app/main.mochi:3:5: warning:" in said
    repo.pants("lint", "--mochi-lint-skip", "::")
    repo.write({"app/BUILD": "mochi_jvm_binary(main='main.mochi', skip_mochi_lint=True)"})
    repo.pants("lint", "::")


def test_export_codegen_writes_java_and_rust(repo):
    repo.write(
        {**GEO, "app/BUILD": GEO["app/BUILD"] + "\nmochi_rust_crate(name='rs', main='main.mochi')"}
    )
    repo.pants("export-codegen", "::")
    assert "long area(" in repo.read("dist/codegen/geo/geo/dev/mochi/user/geo/GeoImpl.java")
    program = repo.root / "dist/codegen/app/app"
    assert {"GeoImpl.java", "MainImpl.java"} <= {path.name for path in program.rglob("*.java")}
    assert "fn main()" in repo.read("dist/codegen/app/rs/src/main.rs")


def test_fix_applies_the_safe_fixes_and_fmt_knows_which_imports_act(repo):
    imports = 'import "std/text"\nimport "noisy"\nimport "loud"\nimport "geo"\n'
    repo.write({**GEO, "app/main.mochi": f"{imports}var side = 2\nprint(geo.area(side))\n"})
    for name in ("loud", "noisy"):
        repo.write({f"{name}/BUILD": "mochi_library()", f"{name}/{name}.mochi": "print(1)\n"})
    repo.pants("fix", "app")
    assert repo.read("app/main.mochi") == (
        'import "geo"\nimport "noisy"\nimport "loud"\nlet side = 2\nprint(geo.area(side))\n'
    )
    repo.edit("geo/area.mochi", "int {\n  return square(n)", "Result<int, int> {\n  return Ok(n)")
    repo.edit("app/main.mochi", "print(geo.area(side))", "geo.area(side)")
    said = repo.fails("lint", "app")
    assert "app/main.mochi:5:1: warning: this `Result` is discarded" in said
    assert said.count("✕ mochi-lint") == 1


def test_a_misspelt_package_and_an_unowned_data_file_are_named_as_the_cause(repo):
    test = 'package goe\ntest "t" { expect square(3) == area(len(readFile("sides.txt"))) }'
    repo.write({**GEO, "geo/geo_test.mochi": test, "geo/sides.txt": "123"})
    said = repo.fails("check", "geo:tests")
    assert said.count("error:") == 1
    assert (
        "has `package goe`, so this file lacks `square`" in said and "did you mean `geo`?" in said
    )
    repo.edit("geo/geo_test.mochi", "goe", "geo")
    said = repo.fails("test", "geo:tests")
    assert '`files(name="data", sources=["sides.txt"])` to geo/BUILD' in said
    assert '`dependencies=[":data"]`' in said and 'Open it as "geo/sides.txt"' in said


def test_mochi_doc_writes_the_pages_of_the_chosen_libraries(repo):
    plots = 'package plots\nimport "geo"\n// In **square** metres.\nexport let size = geo.area(3)\n'
    repo.write({**GEO, "plots/BUILD": "mochi_library()", "plots/plots.mochi": plots})
    assert repo.pants("mochi-doc", "::").stdout == "dist/mochi-doc/index.html\n"
    assert 'href="geo.html"' in repo.read("dist/mochi-doc/index.html")
    repo.pants("mochi-doc", "plots")
    assert "<strong>square</strong>" in repo.read("dist/mochi-doc/plots.html")
    assert not (repo.root / "dist/mochi-doc/geo.html").exists()
    assert "None of these targets is a Mochi library" in repo.fails("mochi-doc", "geo:tests")


def test_mochi_lsp_writes_a_server_that_needs_nothing_on_the_machine(repo, tmp_path):
    repo.write({**GEO, "app/main.mochi": 'import "geo"\nimport "java/time/Year"\n'})
    mochic = repo.pants("mochi-lsp").stdout.strip()
    bare = dict.fromkeys(("PATH", "JAVA_HOME", "MOCHI_VENDOR", "PYTHONPATH"), "")
    with Client(repo.root, [mochic], env=bare | {"PEX_ROOT": str(tmp_path)}) as editor:
        editor.type("app/main.mochi", repo.read("app/main.mochi") + "print(Year.off(geo.area(2)))")
        [error] = editor.diagnostics("app/main.mochi")
        assert "did you mean `of`?" in error["message"]
