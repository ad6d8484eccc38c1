"""What `mochic build` makes through C, and C calling in and being called."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.batch.c import SANITIZERS, WARNINGS

# The flags of the other tests, whose runtime is in the cache.
QUICK = {"CFLAGS": " ".join(["-O0", *WARNINGS])}
RACING = {"CFLAGS": " ".join([QUICK["CFLAGS"], "-fsanitize=thread"]), "MOCHI_WORKERS": "3"}
SANITIZED = {"CFLAGS": " ".join([QUICK["CFLAGS"], *SANITIZERS])}

LIBRARY = """
    package shapes

    export type Point {
      x: int
      y: int
    }

    export fun area(corner: Point): int { return corner.x * corner.y }
    export fun greet(name: string): string { return "Hello, " + name + "!" }
    export fun nth(numbers: list<int>, at: int): int { return numbers[at] }
    export fun evens(below: int): list<int> {
      var found: list<int> = []
      for n in 0..below {
        if n % 2 == 0 { found = append(found, n) }
      }
      return found
    }
"""
CALLER = r"""
    #include <stdio.h>
    #include <stdlib.h>

    #include "shapes.h"

    int main(void) {
        mochi_error error;
        int64_t number;
        char *text;
        shapes_list_int *evens;
        if (!shapes_greet("wörld", &text, &error)) return 1;
        puts(text);
        free(text);
        if (!shapes_evens(7, &evens, NULL) || !shapes_nth(evens, 3, &number, NULL)) return 1;
        printf("%d\n", (int)number);
        if (!shapes_nth(evens, 9, &number, &error)) printf("%s: %s\n", error.site, error.message);
        mochi_release(evens);
        shapes_Point *corner = shapes_new_Point(3, 4);
        if (!shapes_area(corner, &number, NULL)) return 1;
        mochi_release(corner);
        printf("%d\n", (int)number);
    }
"""


def output_of(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_sources_build_with_make_alone_and_hello_is_small(mochic, tmp_path):
    mochic.write({"hello.mochi": 'fun greeting(): string { return "hello" }\nprint(greeting())'})
    mochic("build", "--target", "c-source", "hello.mochi", "-o", "out")
    moved = shutil.move(tmp_path / "out", tmp_path / "else where")
    [source] = Path(moved, "src").iterdir()
    assert '#line 1 "hello.mochi"' in source.read_text()
    assert "greeting(" in source.read_text()
    assert not list(Path(moved).rglob("yyjson.c"))
    output_of("make", "CC=cc", f"CPPFLAGS={' '.join(WARNINGS)}", cwd=moved)
    assert output_of(moved / "bin/hello") == "hello\n"
    assert os.path.getsize(moved / "bin/hello") < 100_000


def test_a_c_program_calls_a_library_and_gets_its_errors(mochic, tmp_path):
    mochic.write({"shapes.mochi": LIBRARY, "caller.c": CALLER})
    mochic("build", "--target", "c", "--library", "shapes.mochi", "-o", "out", env=SANITIZED)
    flags = [*SANITIZED["CFLAGS"].split(), "-std=c2x", "-Iout/include"]
    output_of("cc", *flags, "caller.c", "out/lib/libshapes.a", "-lm", cwd=tmp_path)
    greeting, number, error, area = output_of(tmp_path / "a.out").splitlines()
    assert (greeting, number, area) == ("Hello, wörld!", "6", "12")
    assert error.startswith("shapes.mochi:11: index 9 ")


def test_an_extern_fun_takes_its_c_types_from_the_header(mochic):
    program = """
        extern fun halved(x: float): float
        extern fun labs(x: int): int
        print(halved(5.0), labs(-3))
    """
    header = "#include <stdlib.h>\nfloat halved(float x);\n"
    body = '#include "main.h"\nfloat halved(float x) { return x / 2; }\n'
    mochic.write({"main.mochi": program, "main.h": header, "main.c": body})
    assert mochic("run", "--target", "c", "main.mochi", env=QUICK).stdout == "2.5 3\n"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "main.mochi:1: no C function is called `absent`"),
        ({"main.h": "int absent(const char *name);\n"}, "main.mochi:1: this `extern fun` does not"),
    ],
)
def test_an_extern_fun_that_binds_nothing_is_located(mochic, files, said):
    mochic.write({"main.mochi": "extern fun absent(x: int): int\nprint(absent(1))", **files})
    assert said in mochic("run", "--target", "c", "main.mochi", env=QUICK, status=1).stderr


def test_a_missing_compiler_is_named(mochic):
    mochic.write({"main.mochi": "print(1)"})
    done = mochic("run", "--target", "c", "main.mochi", env={"CC": "no-such-cc"}, status=1)
    assert "`no-such-cc`, which CC names, is not on PATH" in done.stderr
    command = ("build", "--target", "c-linux-arm64", "main.mochi", "-o", "out")
    assert "needs `zig`" in mochic(*command, env={"PATH": ""}, status=1).stderr


@pytest.mark.parametrize(
    ("platform", "line", "said"),
    [
        ("linux-x64", 'let page = fetch "http://localhost/"', "an HTTP request"),
        ("windows-x64", 'let page = fetch "http://localhost/"', "an HTTP request"),
        ("wasm32-wasip1", "try { print(1) } catch e { print(e) }", "`try`"),
        ("wasm32-wasip1", "fun f(): int { return 1 } print(await async f())", "a task"),
    ],
)
def test_what_a_platform_lacks_is_located(mochic, platform, line, said):
    mochic.write({"main.mochi": f"print(0)\n{line}\n"})
    done = mochic("build", "--target", f"c-{platform}", "main.mochi", "-o", "out", status=1)
    assert "main.mochi:2" in done.stderr
    assert said in done.stderr


def test_another_directory_gives_the_same_bytes(mochic, tmp_path):
    mochic.write({f"{place}/main.mochi": "print([1, 2])" for place in ("a", "deeper/b")})
    for place in ("a", "deeper/b"):
        mochic("build", "--target", "c", "main.mochi", "-o", "out", cwd=place, env=QUICK)
    assert (tmp_path / "a/out").read_bytes() == (tmp_path / "deeper/b/out").read_bytes()


# A call of C brings a task home, so only the kernel can tell where it has been computing.
COUNTING_THREADS = """
    import "std/fs"
    var scale = 3
    fun spin(rounds: int): int {
      var state = 1
      for n in 0..rounds { state = state * 48271 % 2147483647 }
      return state
    }
    fun report() { print(spin(9000000)) }
    %s
    print(len(fs.list("/proc/self/task")))
"""
APART = "let a = async spin(9000000) let b = async spin(9000000) print((await a) == (await b))"


@pytest.mark.parametrize(
    ("tasks", "variables", "printed"),
    [
        (APART, {}, "true 3"),
        (APART, {"MOCHI_SCHED": "det"}, "true 1"),
        (f"{APART.replace('9000000', '3000000 * scale')} scale = 4", {}, "true 1"),
        ("spawn report()", {}, f"2 {pow(48271, 9000000, 2147483647)}"),
    ],
)
def test_only_tasks_that_share_nothing_get_threads(mochic, tasks, variables, printed):
    mochic.write({"main.mochi": COUNTING_THREADS.replace("%s", tasks)})
    variables = {**QUICK, "MOCHI_WORKERS": "2", **variables}
    done = mochic("run", "--target", "c", "main.mochi", env=variables)
    assert done.stdout.split() == printed.split()


def test_parallel_tasks_are_clean_under_thread_sanitizer(mochic):
    program = Path(__file__).parents[2] / "programs/concurrency/parallel.mochi"
    mochic.write({"main.mochi": program.read_text("utf-8")})
    done = mochic("run", "--target", "c", "main.mochi", env=RACING)
    assert (done.stdout, done.stderr) == (program.with_suffix(".out").read_text("utf-8"), "")


def test_cycles_panics_and_tasks_are_clean_under_the_sanitizers(snippets):
    program = """
        type Node { name: string, next: Node? }
        fun ring(n: int): int {
          var first = Node { name: "a long name " + str(n), next: none }
          first.next = Node { name: "second", next: first }
          return [len(first.name)][n % 2]
        }
        var caught = 0
        for n in 0..20000 {
          try { ring(n) } catch e { caught = caught + 1 }
        }
        print(caught, await async ring(0))
    """
    assert snippets.output(program, ["c-sanitized"]) == "10000 13\n"
