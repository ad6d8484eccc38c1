"""Programs far larger than people write still compile and run."""

import pytest

from tests.batch import Settings, run_programs
from tests.fuzz.large import MODULE_LINES, long_block, many_functions


def listed(form, count, separator=", "):
    return separator.join(form.replace("@", str(number)) for number in range(count))


# For a size, each gives a program and the one line that it prints.
SHAPES = {
    "functions": lambda n: (many_functions(n), n // MODULE_LINES * 3),
    "script": lambda n: (long_block(n), n // 4),
    "one function": lambda n: (f"fun run() {{\n{long_block(n)}}}\nrun()", n // 4),
    "one loop": lambda n: (f"for i in 0..2 {{\nif i == 1 {{ break }}\n{long_block(n)}}}", n // 4),
    "int literal": lambda n: (f"let xs = [{listed('@', n)}]\nprint(xs[-1])", n - 1),
    "string literal": lambda n: (f"""let xs = [{listed('"s@"', n)}]\nprint(len(xs))""", n),
    "map literal": lambda n: (f"""let m = {{{listed('"k@": @', n)}}}\nprint(len(m))""", n),
    "nested literal": lambda n: (
        f"let xs = [{listed('[@' + ', 1000' * 9 + ']', n)}]\nprint(xs[-1][0])",
        n - 1,
    ),
    "record literal": lambda n: (f"let xs = [{listed('{id: @}', n)}]\nprint(xs[-1].id)", n - 1),
    "computed literal": lambda n: (f"var x = 1\nprint([{listed('x + @', n)}][-1])", n),
    "sum": lambda n: (f"var x = 1\nprint({listed('x', n, ' + ')})", n),
    "concatenation": lambda n: (f"""var s = "a"\nprint(len({listed("s", n, " + ")}))""", n),
    "conjunction": lambda n: (f"var x = -1\nprint({listed('x < @', n, ' && ')})", "true"),
    "else if": lambda n: (
        f"var x = {n - 1}\n{listed('if x == @ { print(@) }', n, ' else ')}",
        n - 1,
    ),
    "else if as a value": lambda n: (
        (
            f"fun f(x: int): int {{ return {listed('if x == @ { @ }', n, ' else ')}"
            f" else {{ -1 }} }}\nprint(f({n - 1}))"
        ),
        n - 1,
    ),
    "match arms": lambda n: (
        f"var x = {n - 1}\nprint(match x {{\n{listed('@ => @', n, chr(10))}\n_ => -1\n}})",
        n - 1,
    ),
    "string match arms": lambda n: (
        "fun f(s: string): string { return match s {\n"
        + listed('"k@" => "v@"\n', n, "")
        + f'_ => ""\n}} }}\nprint(f("k" + str({n - 1})))',
        f"v{n - 1}",
    ),
    "variants": lambda n: (
        (
            f"type T = {listed('V@(a: int)', n, ' | ')}\n"
            f"fun f(t: T): int {{ return match t {{\n{listed('V@(a) => a + @', n, chr(10))}\n"
            f"}} }}\nprint(f(V{n - 1}(1)))"
        ),
        n,
    ),
    "captures": lambda n: (
        (
            f"fun run() {{\n{listed('var v@ = 1; v@ = v@ * 1', n, chr(10))}\n"
            f"print((fun(): int => {listed('v@', n, ' + ')})())\n}}\nrun()"
        ),
        n,
    ),
    "nested blocks": lambda n: (f"var x = 1\n{'if x > 0 { ' * n}print(x){' }' * n}", 1),
}

SIZES = {
    "functions": 100_000,
    "int literal": 100_000,
    "string literal": 100_000,
    "sum": 5_000,
    "concatenation": 5_000,
    "conjunction": 5_000,
    "variants": 300,
    "captures": 300,
    "nested blocks": 200,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_large_program_runs(shape, snippets, back_end):
    # rustc needs four minutes for 100,000 lines.
    is_slow = shape == "functions" and back_end != "jvm"
    text, expected = SHAPES[shape](20_000 if is_slow else SIZES.get(shape, 2_000))
    program = snippets.program(text)
    outcome = run_programs([program], back_end, Settings())[program]
    assert (outcome.status, outcome.stdout) == (0, f"{expected}\n"), str(outcome)[:2000]
