"""The faster forms of Java are chosen where they can be. `tests/programs` checks their results."""

import pytest

from transpiler.cli.main import run as mochic

UNION = "type Op = Push(value: int) | Stop\nlet code: list<Op> = [Push(1), Stop]\n"
MATCH = "print(match op { Push(value) => value, Stop => 0 })"
ANY_INT = "var n = now()\n"
GROWN = "for i in 0..3 { a = append(a, i) }"


@pytest.mark.parametrize(
    ("sign", "with_it", "without_it"),
    [
        (
            "m.addLongAt(k_entry",
            "var m = {1: 2}\nfor k in 0..3 { if k in m { m[k] = m[k] + 1 } }",
            "var m = {1: 2}\nfor k in 0..3 { if k in m { m = {}; m[k] = m[k] + 1 } }",
        ),
        (
            "k_entry",
            "let m = {1: 2}\nfor k in 0..3 { print(m[k] * m[k]) }",
            "var m = {1: 2}\nfor k in 0..3 { m[k] = m[k] + 1 }",
        ),
        (
            "Object op",
            f"{UNION}for op in code {{ {MATCH} }}",
            f"{UNION}for op in code {{ {MATCH}; print(op == Stop) }}",
        ),
        ("Object op", f"{UNION}let op = code[0]\n{MATCH}", f"{UNION}let op = code[0]\nprint(op)"),
        (
            "most = Math.max(",
            "var most = 0\nfor n in [3, 1] { if n > most { most = n } }\nprint(most)",
            "var most = 0\nfor n in [3, 1] { if n > most { most = n + 1 } }\nprint(most)",
        ),
        (
            "return Math.min(",
            "fun f(a: int, b: int): int { if a >= b { return b }; return a }\nprint(f(1, 2))",
            "fun f(a: float, b: float): float { if a >= b { return b }; return a }\nprint(f(1, 2))",
        ),
        (
            "long[][] moves",
            "let moves = [[0, 1]]\nfor move in moves { print(move[0]) }",
            "let moves = [[0, 1]]\nfor move in append(moves, [2]) { print(move[0]) }",
        ),
        (".keep(", "var a = [1, 2]\na = a[0:1]\nprint(a)", "let a = [1, 2]\nprint(a[0:1], a)"),
        (".drop(", "var a = [1, 2]\na = a[1:]\nprint(a)", "let a = [1, 2]\nprint(a[1:], a)"),
        (
            "? '#' : '.'",
            'var s = ""\nfor i in 0..3 { s = s + if i > 1 { "#" } else { "." } }\nprint(s)',
            'var s = ""\nfor i in 0..3 { s = s + if i > 1 { "#" } else { ".." } }\nprint(s)',
        ),
        (
            "(a, i - 1)",
            "let a = [1]\nfor i in 1..2 { print(a[i - 1]) }",
            "let a = [1]\nfor i in 0..2 { print(a[i - 1]) }",
        ),
        (
            ".last(a)",
            "let a = [1]\nprint(a[len(a) - 1])",
            "let a = [1]\nlet b = [1, 2]\nprint(a[len(b) - 1])",
        ),
        (".last(a)", "let a = [1]\nprint(a[-1])", "let a = [1]\nprint(a[-2])"),
        ("long[] a", "let a = [1]\nprint(a[0], a)", "var a = [1]\nprint(a[0], append(a, 2))"),
        (
            "long[] a",
            f"var a = [1]\n{GROWN}\nprint(a[0])",
            f"export var a = [1]\n{GROWN}\nprint(a[0])",
        ),
        ("long[][] a", "let a = [[1]]\nprint(a[0][0])", "let a = [[1]]\nprint(a[0][0], {1: a[0]})"),
        (
            "Elements.set(a, i,",
            f"var a: list<int> = []\n{GROWN}\nprint(a[0])",
            f"var a = [1]\n{GROWN}\nprint(a[0])",
        ),
        (
            "new Pieces(",
            'for word in split("a b", " ") { print(word) }',
            'print(split("a b", " "))',
        ),
        ("n & 7", f"{ANY_INT}print(n % 8 != 0)", f"{ANY_INT}print(n % 8 == 1)"),
        (">> 1", "for i in 0..9 { print(i / 2) }", "for i in -1..9 { print(i / 2) }"),
        ("Ints.wrap(", f"{ANY_INT}print((n + 1) % n)", f"{ANY_INT}print((n * 3 + 1) % n)"),
        ("concatNumeral(", f'{ANY_INT}print("n" + str(n))', f'{ANY_INT}print("n" + str(n > 0))'),
        (
            "appendNumeral(",
            'var s = ""\nfor i in 0..3 { s = s + str(i) }\nprint(s)',
            'var s = ""\nfor i in 0..3 { s = s + str(1.5) }\nprint(s)',
        ),
    ],
)
def test_a_faster_form_is_chosen_only_where_it_fits(sign, with_it, without_it, tmp_path):
    def java(name, text):
        source, out = tmp_path / f"{name}.mochi", tmp_path / name
        source.write_text(text, encoding="utf-8")
        build = ["build", "--target", "jvm-source", "--source-root", tmp_path, "-o", out, source]
        assert mochic([*map(str, build)]) == 0
        return next(out.glob("dev/mochi/user/*/*Impl.java")).read_text(encoding="utf-8")

    assert sign in java("fits", with_it)
    assert sign not in java("other", without_it)
