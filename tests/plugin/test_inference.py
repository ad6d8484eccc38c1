"""Dependencies come from `import`, and a bad one says what to do."""

import subprocess

SHOP = {
    "money/BUILD": "mochi_library()\nmochi_tests(name='tests')",
    "money/add.mochi": "package money\nexport fun add(a: int, b: int): int { return a + b }",
    "money/show.mochi": "package money\nexport fun show(a: int): string { return str(a) }",
    "money/add_test.mochi": 'package money\ntest "adds" { expect add(1, 2) == 3 }',
    "project/src/text/BUILD": "mochi_library()",
    "project/src/text/pad.mochi": 'export fun pad(s: string): string { return " " + s }',
    "project/src/text/trim.mochi": "export fun cut(s: string): string { return trim(s) }",
    "app/BUILD": "mochi_jvm_binary(name='app', main='main.mochi')",
    "app/main.mochi": """
        import "../money"
        // import "text/trim"
        import "text/pad" as p
        print(p.pad(money.show(money.add(1, 2))))
        """,
}


def test_imports_name_packages_and_files_from_here_or_from_a_source_root(repo):
    repo.write(SHOP)
    assert repo.pants("dependencies", "app").stdout.split() == [
        "money/add.mochi",
        "money/show.mochi",
        "project/src/text/pad.mochi",
    ]
    assert repo.pants("dependencies", "money/add.mochi").stdout.split() == ["money/show.mochi"]
    assert repo.pants("dependencies", "money/add_test.mochi").stdout.split() == [
        "money/add.mochi",
        "money/show.mochi",
    ]


def test_a_program_depends_on_the_library_that_owns_its_main_and_not_on_its_twin(repo):
    binaries = "mochi_jvm_binary(name='a', main='main.mochi')\n"
    binaries += "mochi_jvm_binary(name='b', main='./main.mochi')\n"
    repo.write({"app/BUILD": binaries, "app/main.mochi": "print(1)"})
    assert repo.pants("dependencies", "app:b").stdout == ""
    repo.write({"app/BUILD": binaries + "mochi_library()"})
    assert repo.pants("dependencies", "app:b").stdout.split() == ["app/main.mochi"]


def test_changed_since_follows_imports(repo):
    repo.write({**SHOP, ".gitignore": ".*\ndist"})
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--message=Start"]):
        subprocess.run([*git, *command], cwd=repo.root, check=True, capture_output=True)
    repo.edit("project/src/text/pad.mochi", '" "', '"  "')
    changed = repo.pants("--changed-since=HEAD", "--changed-dependents=transitive", "list")
    assert changed.stdout.split() == ["app:app", "project/src/text/pad.mochi"]


def test_an_import_that_no_target_owns(repo):
    repo.write({name: text for name, text in SHOP.items() if name != "money/BUILD"})
    said = """
app/main.mochi:1:8: error: no `mochi_library` owns money/add.mochi
 1 | import "../money"
   |        ^^^^^^^^^^
   = hint: add `mochi_library()` to money/BUILD, or run `./pants tailor ::`
"""
    assert said in repo.fails("package", "app")
    assert said.strip() in repo.pants("dependencies", "app").stderr


def test_every_bad_import_is_reported_with_its_near_miss(repo):
    imports = 'import "mony"\nimport "../money/add_test"\nimport "../../outside"'
    repo.write({**SHOP, "app/main.mochi": imports})
    said = repo.fails("package", "app")
    assert "app/main.mochi:1:8: error: no Mochi file or package is at `mony`" in said
    assert "did you mean `money`?" in said
    assert "app/main.mochi:2:8: error: a test file cannot be imported" in said
    assert "app/main.mochi:3:8: error: no Mochi file or package is at `../../outside`" in said


def test_an_import_cycle_shows_its_route(repo):
    repo.write(
        {
            "app/BUILD": "mochi_library(name='lib')\nmochi_jvm_binary(main='main.mochi')",
            "app/main.mochi": 'import "./a"',
            "app/a.mochi": 'import "./b"',
            "app/b.mochi": 'import "./a"',
        }
    )
    said = repo.fails("package", "app")
    route = "app/a.mochi -> app/b.mochi -> app/a.mochi"
    assert f"app/b.mochi:1:8: error: this import makes a cycle: {route}" in said
    assert "move what they share" in said


def test_a_missing_main(repo):
    repo.write({"app/BUILD": "mochi_jvm_binary(main='mian.mochi')", "app/main.mochi": "print(1)"})
    assert "The `main` of app:app is app/mian.mochi, which does not exist" in repo.fails(
        "package", "app"
    )
    repo.write({"app/BUILD": "mochi_jvm_binary()"})
    assert "'main' field in target app:app must be defined" in repo.fails("package", "app")


def test_a_broken_header_stops_only_the_programs_that_have_it(repo):
    repo.write({**SHOP, "project/src/text/trim.mochi": "import text"})
    assert "money/add.mochi" in repo.pants("dependencies", "app").stdout
    repo.edit("app/main.mochi", "// import", "import")
    assert "project/src/text/trim.mochi:1:8: error:" in repo.fails("package", "app")


VARIANTS = {
    "lib/BUILD": "mochi_library(strict_int=parametrize(a=True, b=False))",
    "lib/inc.mochi": "package lib\nexport fun inc(n: int): int { return add(n, 1) }",
    "lib/add.mochi": "package lib\nfun add(a: int, b: int): int { return a + b }",
    "mid/BUILD": "mochi_library()",
    "mid/mid.mochi": 'import "lib"\nexport fun inc(n: int): int { return lib.inc(n) }',
    "app/main.mochi": 'import "mid"\nprint(mid.inc(9223372036854775807))',
}


def test_a_program_is_built_with_the_variant_that_it_names(repo):
    programs = """
        mochi_jvm_binary(name="strict", main="main.mochi", dependencies=["lib@strict_int=a"])
        mochi_jvm_binary(name="wraps", main="main.mochi",
                         dependencies=["lib/inc.mochi@strict_int=b"])
        mochi_jvm_binary(name="neither", main="main.mochi")
        """
    repo.write({**VARIANTS, "app/BUILD": programs})
    assert "integer overflow (code 6)" in repo.fails("run", "app:strict")
    assert repo.pants("run", "app:wraps").stdout == "-9223372036854775808\n"
    assert "strict_int=a" not in repo.pants("dependencies", "--transitive", "app:wraps").stdout
    assert "Name one of them in the `dependencies` of app:neither" in repo.fails(
        "check", "app:neither"
    )
    repo.write({"mid/BUILD": "mochi_library(dependencies=['!lib@strict_int=b'])"})
    assert "integer overflow (code 6)" in repo.fails("run", "app:neither")
    assert "depends on several variants of lib/" in repo.fails("package", "app:wraps")


def test_targets_of_one_file_keep_their_own_settings(repo):
    repo.write(
        {
            **VARIANTS,
            "lib/BUILD": "mochi_library(skip_mochi_lint=parametrize(x=True, y=False))",
            "app/BUILD": "mochi_jvm_binary(main='main.mochi', "
            "strict_int=parametrize(a=True, b=False))",
            "app/main.mochi": 'import "mid"\nprint(mid.inc(9223372036854775806) + 1)',
        }
    )
    assert "integer overflow (code 6)" in repo.fails("run", "app:app@strict_int=a")
    assert repo.pants("run", "app:app@strict_int=b").stdout == "-9223372036854775808\n"
