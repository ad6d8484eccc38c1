"""Each optimisation applies where it should, and holds back where it could be seen."""

import pytest

from tests.fuzz.compiling import check_passes, compile_files
from transpiler.inputs import Options
from transpiler.ir.printer import show_library
from transpiler.jvm.target import JVM

ROWS = "type Row { k: int, v: int }\nlet rows = [Row { k: 1, v: 2 }, Row { k: 1, v: 0 }]\n"
GROUPED = ROWS + "print(from r in rows group by r.k into g select @)"
GRID = "let grid = [[1, 2], [3, 4]]\nvar i = 1\ni = i * 1\nvar total = 0\n@\nprint(total, grid)"

# For each, a sign in the printed IR that it was not made; programs that lose it; and that keep it.
CASES = {
    "closures": (
        "fun [",
        [
            "var n = 2\nn = 3\nprint(map([1], fun(x) => x * n))",
            """var n = 2
               print(map([1, 3], fun(x: int): int { if x > n { return 1 }; return 0 }))""",
            """fun paths(size: int): int {
                 var visits = 0
                 fun visit(at: int) {
                   visits = visits + 1
                   if at < size { visit(at + 1); visit(at + 2) }
                 }
                 fun twice() { visit(0); visit(1) }
                 twice()
                 return visits
               }
               print(paths(4))""",
        ],
        [
            """fun adder(n: int): fun(int): int { let f = fun(x: int): int => x + n; return f }
               print(adder(1)(2))""",
            "var n = 1\nvar f = fun(): int => n\nprint(f())\nf = fun(): int => n + 1\nprint(f())",
        ],
    ),
    "searches": (
        "string.get",
        [
            f"""type Pair {{ a: string, b: string }}
                fun at(p: Pair, s: string, c: string): int {{
                  for i in 0..len({text}) {{ if {text}[i] == c {{ return i }} }}
                  return -1
                }}
                print(at(Pair {{ a: "xyz", b: "zyx" }}, "yz", "z"))"""
            for text in ("s", "p.a")
        ],
        [
            """type Pair { a: string, b: string }
               fun at(p: Pair, c: string): int {
                 for i in 0..len(p.a) { if p.b[i] == c { return i } }
                 return -1
               }
               print(at(Pair { a: "x", b: "zyx" }, "x"))""",
        ],
    ),
    "counting": (
        "while",
        [
            "var i = 0\nwhile i < 3 { print(i); i = i + 1 }",
            "var i = 1\nwhile i <= 3 { print(i); i = i + 1 }\nprint(i)",
            "var i = 0\nwhile i < 4 { if i == 1 { i = i + 1; continue }; print(i); i = i + 1 }",
        ],
        [
            "var i = 0\nwhile i < 9 { i = i * 2; print(i); i = i + 1 }",
            "var i = 0\nvar n = 4\nwhile i < n { n = n - 1; i = i + 1 }\nprint(i)",
        ],
    ),
    "room": (
        "list.append",
        ["var xs: list<int> = []\nfor i in 0..3 { xs = append(xs, 7) }\nprint(xs)"],
        ["var xs: list<int> = []\nfor i in 0..3 { xs = append(xs, i) }\nprint(xs)"],
    ),
    "fusion": (
        "list.append",
        [
            "print(sum(filter(map([1, 2], fun(x) => x * 3), fun(x) => x > 3)))",
            "for i in range(1, 9) { print(i) }",
        ],
        [
            "fun loud(x: int): int { print(x); return x }\nfor y in map([1], loud) { print(y) }",
            "var n = 1\nfor y in map([1, 2], fun(x) => x * n) { n = n + y }\nprint(n)",
            "let xs = [1, 2]\nfor y in map(xs, fun(x) => x) { xs[1] = 5; print(y) }",
            """var n = 0
               try { for y in map([1, 0], fun(x) => 1 / x) { n = n + y } } catch { print(n) }""",
        ],
    ),
    "groups": (
        "map.values",
        [
            GROUPED.replace("@", "[g.key, count(g), sum(from x in g select x.v)]"),
            GROUPED.replace("@", "avg(from x in g where x.v > 0 select x.v)"),
            GROUPED.replace("@", "min(from x in g select x.v) + max(from x in g select x.v)"),
        ],
        [
            GROUPED.replace("@", "g"),
            GROUPED.replace("@", "sum(from x in g select x.v * g.key)"),
            GROUPED.replace("@", "if g.key > 1 { sum(from x in g select 1 / x.v) } else { 0 }"),
            "fun reset(): int { rows[0].v = 7; return 0 }\n"
            + GROUPED.replace("@", "reset() + sum(from x in g select x.v)"),
        ],
    ),
    "hoisting": (
        "list.get(list.get(",
        [
            GRID.replace("@", "for j in 0..2 { total = total + grid[i][j] * grid[i - 1][j] }"),
            GRID.replace("@", "for j in 0..0 { total = grid[i + 5][j] }"),
            GRID.replace("@", "while total < 9 { total = total + grid[i][1] }"),
        ],
        [
            GRID.replace("@", "for j in 0..2 { total = total + grid[i][j]; i = 0 }"),
            GRID.replace("@", "for j in 0..2 { total = total + grid[i][j]; grid[1] = [5, 6] }"),
            GRID.replace("@", "for j in 0..2 { if j > 5 { total = grid[i + 5][j] } }"),
            GRID.replace("@", "for j in 0..2 { print(j); total = grid[i + 5][j] }"),
        ],
    ),
}


def optimised(text):
    files = {"main.mochi": text}
    assert check_passes(files).output
    return show_library(compile_files(files, Options(JVM))[0])


def cases(column):
    return [
        pytest.param(case[0], text, id=f"{name} {number}")
        for name, case in CASES.items()
        for number, text in enumerate(case[column])
    ]


@pytest.mark.parametrize(("sign", "text"), cases(1))
def test_it_applies(sign, text):
    assert sign not in optimised(text)


@pytest.mark.parametrize(
    ("inner", "is_separated"),
    [
        ("for j in 0..i { a = a + j }", True),
        ("for j in 0..i { xs = append(xs, j * a) }", True),
        ("for j in 0..i { xs[0] = xs[0] + j; if j == 1 { break } }", True),
        ("for j in 0..i { a = a + j; xs = append(xs, a) }", True),
        ("for j in 0..i { a = a + j; let f = [fun(): int => a]; print(f[0]()) }", False),
        ("try { for j in 0..i { a = a + 7; print(6 / (1 - j)) } } catch { print(a) }", False),
    ],
)
def test_an_inner_loop_of_the_top_level_gets_a_function(inner, is_separated):
    text = f"var a = 1\nvar xs = [1]\nfor i in 0..4 {{ {inner} }}\nprint(a, xs)"
    assert ("_loop(" in optimised(text)) == is_separated


@pytest.mark.parametrize(
    ("test", "otherwise", "has_room"),
    [
        ("j < len(b)", "out = append(out, b[j]); j = j + 1", True),
        ("j < len(b)", "j = j + 1", False),
        ("j < len(b)", "out = append(out, b[j]); j = j + 2", False),
        ("j < len(b)", "out = append(out, b[j]); break", False),
        ("a[i] < 4", "out = append(out, b[j]); j = j + 1", False),
    ],
)
def test_a_merge_gets_its_room_at_once(test, otherwise, has_room):
    text = f"""fun merged(a: list<int>, b: list<int>): list<int> {{
                 var out: list<int> = []
                 var i = 0
                 var j = 0
                 while i < len(a) && {test} {{
                   if a[i] < b[j] {{ out = append(out, a[i]); i = i + 1 }} else {{ {otherwise} }}
                 }}
                 return out + a[i:] + b[j:]
               }}
               print(merged([1, 3, 5], [2, 4, 6, 7]), merged([], [1]))"""
    assert ("list.reserve" in optimised(text)) == has_room


@pytest.mark.parametrize(
    ("body", "tests"),
    [
        (": int { if n < 2 { return n }; return f(n - 1) + f(n - 2) }", 3),
        (" { if n < 2 { return }; f(n - 1); print(n); f(n - 2); print(n) }", 3),
        (": T { if n < 2 { return A }; return B(f(n - 1), f(n - 2)) }", 3),
        (": int { if n < 2 { return n }; return n + f(n - 1) }", 1),
        (": int { if n < 2 { return n }; return f(loud(n - 1)) + f(loud(n - 2)) }", 1),
        (": int { if loud(n) < 2 { return n }; return f(n - 1) + f(n - 2) }", 1),
    ],
)
def test_a_recursion_that_branches_tests_its_base_case_before_a_call(body, tests):
    prelude = "type T = A | B(l: T, r: T)\nfun loud(n: int): int { print(n); return n }\n"
    call = "print(f(5))" if body.startswith(":") else "f(5)"
    assert optimised(f"{prelude}fun f(n: int){body}\n{call}").count("less(") == tests


@pytest.mark.parametrize(("sign", "text"), cases(2))
def test_it_holds_back(sign, text):
    assert sign in optimised(text)
