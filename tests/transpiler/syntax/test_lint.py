import re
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
        ("fun main() {}", "1: the program never calls `main`"),
        ('fun main() {}\ntest "t" { main() }', "1: the program never calls `main`"),
        ("package main\nexport fun main() { main() }", "2: the program never calls `main`"),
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
        "fun main() {}\nfun start() { main() }\nstart()",
        "package tool\nexport fun main() {}",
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
        lint_step.run(
            {"files": ["a.mochi"], "roots": ["."], "programs": [], "artifacts": artifacts}
        )
    assert [d.message for d in caught.value.diagnostics] == ["nothing is imported from `g:idle:1`"]


STORE = "package store\nexport fun put(n: any): Result<int, string> { return Ok(1) }"


def test_results_that_are_lost(mochic):
    main = """\
        import "./the-store"
        import "java/util/UUID"
        store.put(1) // here
        store.put(UUID.randomUUID()) // here
        let _ = store.put(2)
        export fun kept(n: int): Result<int, string> {
          try store.put(n)
          match n {
            0 => store.put(0) // here
            _ => print(n)
          }
          store.put(n)
        }
        export fun sign(n: int): int {
          if n > 0 { return 1 } else if n < 0 { return -1 }
        } // here
        export fun unreturned(n: int): int {
          if n > 0 { 1 } else { 2 }
        } // here
        export fun covered(n: Option<int>): int {
          match n { Some(v) => { return v } None => { panic("no") } }
        }
        export fun endless(): int { while true {} }
        export fun optional(n: int): int? { if n > 0 { return n } }
        export fun with_an_error(): int { return missing }
        store.put(3) // lint: allow
        """
    mochic.write({"the-store/store.mochi": STORE, "main.mochi": main})
    said = mochic("lint", "main.mochi", status=1, env={"JAVA_HOME": "/nonexistent"}).stderr
    marked = [str(n) for n, line in enumerate(main.split("\n"), 1) if line.endswith("// here")]
    assert re.findall(r"(?m)^main.mochi:(\d+):\d+: warning", said) == marked
    assert said.count("`Result` is discarded") == 3
    assert said.count("can end here without its `int`") == 2


def test_only_the_safe_fixes_are_applied(mochic):
    kept = 'import "./loud"\nimport "./the-store"\n'
    body = "\n{} size = 1\nvar best: string = none\nprint(size, best, store.put(1))\n"
    main = 'import "./idle"\n' + kept + 'import "std/text" // For nothing.\n' + body.format("var")
    mochic.write(
        {
            "the-store/store.mochi": STORE,
            "idle.mochi": "export let one = 1",
            "loud.mochi": 'print("started")',
            "main.mochi": main.replace("\n", "\r\n").encode(),
        }
    )
    said = mochic("lint", "--fix", "main.mochi", status=1).stderr
    fixed = (mochic.directory / "main.mochi").read_bytes().decode()
    assert fixed == (kept + body.format("let")).replace("\n", "\r\n")
    assert re.findall("warning: (.*)", said) == [
        *("the import `loud` is never used", "`best` never changes")
    ]
    assert "absent.mochi: No such file" in mochic("lint", "absent.mochi", status=1).stderr
