"""Calls into classes that are given with `--class-path`."""

import os
import subprocess
from zipfile import ZipFile

import pytest

PROGRAM = """
    import "java/com/acme/Shapes"
    import "java/lang/Integer"

    let shapes = Shapes()
    shapes.label = "a"
    print(shapes.relabel("b") + shapes.label, shapes.Part(["c"]).name, Shapes.hidden().compareTo(1))
    Shapes.counter = Shapes.counter + 2
    shapes.levels = append(shapes.levels, 3)
    shapes.action = fun() { print(Shapes.counter, shapes.levels) }
    shapes.action.run()

    print(Shapes.pick(1), Shapes.pick(1 as Integer), Shapes.pick(5000000000), Shapes.pick(0.5))
    print(Shapes.pick("a"), Shapes.pick([1]), Shapes.pick(1, 2, 3), Shapes.pick(1, [2]))
    let counts = {"a": 1}
    Shapes.count(counts, "a")
    Shapes.count(counts, "b")
    print(counts, Shapes.total({"a": [1, 2], "b": [3]}), Shapes.table())
    print(Shapes.name(fun(n) => repeat("x", n)), Shapes.both("four"))
    Shapes.fail()
"""
OUTPUT = """\
ab b[c] -1
2 [1, 2, 3]
int int double double
text object rest 2 rest 1
{"a": 2, "b": 1} 6 {"k": [[0.5]]}
xxx 4
"""


def test_a_packaged_program_calls_them_without_reflection(mochic, acme):
    mochic.write({"main.mochi": PROGRAM})
    mochic("build", "--target", "jvm-uberjar", "--class-path", acme, "-o", "app.jar", "main.mochi")
    jar = mochic.directory / "app.jar"
    done = subprocess.run(["java", "-jar", jar], capture_output=True, text=True, check=False)
    assert (done.stdout, done.returncode) == (OUTPUT, 1)
    assert done.stderr.splitlines() == [
        "main.mochi:20: panic: Shapes.fail threw java.lang.Exception: outer (code 7)",
        "  at top_level (main.mochi:20)",
        "  caused by java.lang.IllegalStateException: inner",
    ]
    with ZipFile(jar) as archive:
        assert not [
            name for name in archive.namelist() if b"java/lang/reflect" in archive.read(name)
        ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('import "java/com/acme/Hidden"', "2:1: error: the class `com.acme.Hidden` is not public"),
        ('import "java/com/acme/Shaps"', "did you mean `com.acme.Shapes`?"),
        ('Shapes.needs("a")', "2:8: error: this needs the class `com.acme.Absent`"),
        (
            'import "java/com/acme/Absent$Child"',
            "2:1: error: this needs the class `com.acme.Absent`",
        ),
        ("Shapes.Part([])", "write `outer.Part(...)`"),
        ('Shapes.total({"a": ["b"]})', "static int total(Map<String, List<Integer>>)"),
    ],
)
def test_misuse(mochic, acme, line, message):
    mochic.write({"main.mochi": f'import "java/com/acme/Shapes"\n{line}'})
    assert message in mochic("check", "--class-path", acme, "main.mochi", status=1).stderr


def test_a_later_jdk_offers_the_classes_of_java_21(mochic):
    env = {"JAVA_HOME": os.environ["MOCHI_TEST_JDK25"]}
    mochic.write(
        {
            "old.mochi": 'import "java/util/List"\nprint(List.of(1, 2).reversed())',
            "new.mochi": """\
                import "java/util/stream/Gatherers"
                import "java/lang/ScopedValue"
                import "java/lang/Math"
                Math.powExact(2, 3)
            """,
        }
    )
    mochic("check", "old.mochi", env=env)
    errors = mochic("check", "new.mochi", env=env, status=1).stderr
    assert "there is no Java class `java.util.stream.Gatherers`" in errors
    assert "`java.lang.ScopedValue` is a preview API" in errors
    assert "no public static member `powExact`" in errors


def test_only_a_program_that_calls_java_needs_a_jdk_to_be_checked(mochic):
    env = {"JAVA_HOME": None, "PATH": ""}
    mochic.write({"plain.mochi": "print(1)", "calls.mochi": 'import "java/util/UUID"'})
    mochic("check", "plain.mochi", env=env)
    errors = mochic("check", "calls.mochi", env=env, status=1).stderr
    assert "calls.mochi:1:1: error: calling Java needs a JDK" in errors


def test_rust_refuses_java(snippets):
    errors = snippets.error('import "java/util/UUID"', "rust")
    assert '1:1: error: `import "java/..."` is not available on the Rust back end' in errors


def test_a_package_may_start_like_one_of_the_jdks(mochic):
    packages = ["io", "io.acme", "net.acme.http", "net.http.own", "util", "math.geom2d", "time.Big"]
    sources = {
        f"src/{number}/Tool.java": f"""
            package {package};
            public class Tool {{
              public static class Part {{ public static int number() {{ return {number}; }} }}
            }}"""
        for number, package in enumerate(packages)
    }
    mochic.write({**sources, "src/UUID.java": "package util; public class UUID {}"})
    javac = ["javac", "-d", "classes", "src/UUID.java", *sources]
    subprocess.run(javac, cwd=mochic.directory, check=True)
    numbers = range(len(packages))
    imports = (f'import "java/{packages[n].replace(".", "/")}/Tool/Part" as P{n}' for n in numbers)
    calls = ", ".join(f"P{number}.number()" for number in numbers)
    program = [
        *imports,
        'import "java/util/UUID"',
        'import "java/net/http/HttpClient/Version"',
        'import "java/applet/AudioClip"',
        # In Java, a variable hides the package that has its name.
        "type Box { io: int }",
        "var math = 0",
        f"fun show(io: int, net: Box) {{ print({calls}, io + net.io + math) }}",
        "show(3, Box { io: 4 })",
        "print(UUID(0, 0).version(), Version.HTTP_2, AudioClip.class.getName())",
    ]
    mochic.write({"main.mochi": "\n".join(program), "absent.mochi": 'import "java/io/acme/Tol"'})
    printed = mochic("run", "--class-path", "classes", "main.mochi").stdout
    assert printed == "0 1 2 3 4 5 6 7\n0 HTTP_2 java.applet.AudioClip\n"
    error = mochic("check", "--class-path", "classes", "absent.mochi", status=1).stderr
    assert "no Java class `io.acme.Tol`" in error and "did you mean `io.acme.Tool`?" in error


def test_a_class_inside_a_scala_object_is_called_by_its_files_name(mochic):
    members = "public static class Part { public int size() { return 3; } }"
    members += " public static Part make() { return new Part(); }"
    mochic.write({"Outer$.java": f"package p; public class Outer$ {{ {members} }}"})
    subprocess.run(["javac", "--release=8", "Outer$.java"], cwd=mochic.directory, check=True)
    # Scala leaves out the second `$`. In a class file, a name comes after its length.
    for path in list(mochic.directory.glob("*.class")):
        data = path.read_bytes()
        for old in (b"p/Outer$$Part", b"()Lp/Outer$$Part;"):
            new = old.replace(b"$$", b"$")
            data = data.replace(bytes([len(old)]) + old, bytes([len(new)]) + new)
        mochic.write({f"classes/p/{path.name.replace('$$', '$')}": data})
    program = """
        import "java/p/Outer$" as Outer
        import "java/p/Outer/Part"
        print(Outer.make().size(), Part().size())
    """
    mochic.write({"main.mochi": program})
    assert mochic("run", "--class-path", "classes", "main.mochi").stdout == "3 3\n"
