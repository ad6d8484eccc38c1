from zipfile import ZipFile

import pytest

from transpiler.diagnostics import CompileError
from transpiler.lint import lint_package
from transpiler.source import SourceFile
from transpiler.steps import lint as lint_step
from transpiler.syntax.parser import parse


def findings(*texts):
    files = [parse(SourceFile(f"{n}.mochi", text)) for n, text in enumerate(texts)]
    return sorted(f"{d.source.line(d.start)}: {d.message}" for d in lint_package(files))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let a = 1", "1: the variable `a` is never used"),
        ("var a = 1\na = 2", "1: the variable `a` is never used"),
        ("let a = 1\nfor a in [] { print(a) }", "1: the variable `a` is never used"),
        ("if true {\nlet a = 1\nlet a = 2\nprint(a) }", "2: the variable `a` is never used"),
        ("fun f() { f() }", "1: the function `f` is never used"),
        ("type T = A | B(next: T)", "1: the type `T` is never used"),
        ("var a = 1\nprint(a)", "1: `a` never changes"),
        ("var a = 1\nprint(a, fun(a: int) { a = 2 })", "1: `a` never changes"),
        ("if a {\nlet b = 1\nb = b + 1 }", "2: `b` is declared with `let` but is assigned"),
        ('import "./geo.mochi"', "1: the import `geo` is never used"),
        ('import "x" as g\nprint(fun(g: int) => g)', "1: the import `g` is never used"),
        ('import "java/util/Map/Entry"', "1: the import `Entry` is never used"),
        ("for x in [] { break\nprint(x)\nprint(x) }", "2: this code can never run"),
        ('if a { panic("x") } else { exit(1) }\nf()', "2: this code can never run"),
        ("while true { while a { break } }\nf()", "2: this code can never run"),
        ("match a { _ => 1\n2 => 3 }", "2: this arm can never run"),
        ("if a {\n  return\n  f()\n}", "3: this is the value of the `return` above it"),
        (
            '@maven("a:b:1")\nimport "java/util/UUID"\nUUID.randomUUID()',
            "1: nothing is imported from `a:b:1`",
        ),
    ],
)
def test_finds(text, expected):
    assert findings(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "export let a = 1\nexport fun f(unused: int) {}\nlet _b = 2",
        "let a = 1 // lint: allow",
        "f()\nfun f() { print(later) }\nlet later = 1",
        "var a = [1]\na[0] = 2",
        "var a = 1\nprint(a, fun() { a = 2 })",
        "type T = A | B\nprint(match x { A => 1 })",
        "let key = 1\nprint({key: 2})",
        'import "geo"\nexport fun f(geo: geo.Point) {}',
        'import "setup" as _',
        "agent A { var n = 0 intent f() {} }\nspawn A()",
        "while true { if a { break } }\nf()",
        "try { panic(1) } catch { f() }\ng()",
        "fun exit(n: int) {}\nexit(1)\nf()",
        '@maven("com.h2database:h2:2")\nimport "java/sql/DriverManager" as D\nD.getDrivers()',
    ],
)
def test_accepts(text):
    assert findings(text) == []


def test_a_long_chain_is_linted():
    assert findings("let a = 1\nprint(a" + " + 1" * 5_000 + ")") == []


def test_the_step_sees_whole_packages_and_the_contents_of_jars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jars = {"used": "a/Outer$Tool.class", "idle": "b/Other.class", "driver": "META-INF/services/x"}
    for name, entry in jars.items():
        with ZipFile(f"{name}.jar", "w") as jar:
            jar.writestr(entry, "")
    pragmas = "".join(f'@maven("g:{name}:1")\n' for name in jars)
    (tmp_path / "a.mochi").write_text(
        f'package p\n{pragmas}import "java/a/Outer/Tool"\nfun shared() {{ Tool() }}\n'
    )
    (tmp_path / "a_test.mochi").write_text("package p\nshared()\nlet spare = 1\n")
    artifacts = {f"g:{name}:1": [f"{name}.jar"] for name in jars}
    with pytest.raises(CompileError) as caught:
        lint_step.run({"files": ["a.mochi"], "context": ["a_test.mochi"], "artifacts": artifacts})
    assert [d.message for d in caught.value.diagnostics] == ["nothing is imported from `g:idle:1`"]
