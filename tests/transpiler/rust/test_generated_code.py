"""The shape of generated Rust. What programs do is tested in tests/programs."""

import re

import pytest

from transpiler.analysis.cycles import components
from transpiler.rust.emit.names import RESERVED_VALUES, Namespace
from transpiler.rust.emit.printer import quote


@pytest.fixture
def generated(mochic):
    def generate(files, *options):
        mochic.write(files)
        mochic("build", "--target", "rust-source", *options, "-o", "out", *list(files)[:1])
        return "\n".join(
            path.read_text() for path in sorted(mochic.directory.glob("out/src/**/*.rs"))
        )

    return generate


def test_typed_code_is_typed_rust(generated):
    source = """\
        type Shape = Dot | Square(side: float)
        fun area(shape: Shape): float {
          return match shape {
            Dot => 0.0
            Square(side) => side * side
          }
        }
        print(area(Square(2.0)), area(Dot))
        """
    code = generated({"area.mochi": source})
    assert "#![forbid(unsafe_code)]" in code
    assert "pub enum Shape {\n    Dot,\n    Square(ShapeSquare),\n}" in code
    assert "// area.mochi:2\npub fn area(shape: &Shape) -> f64 {" in code
    assert not re.search(r"\bAny\b|clone", code)


def test_only_a_record_that_changes_is_shared(generated):
    source = """\
        type Point { x: int, y: int }
        type Counter { name: string, count: int }
        let counters = [Counter { name: "a", count: 0 }]
        counters[0].count = Point { x: 1, y: 2 }.y
        print(counters)
        """
    code = generated({"records.mochi": source})
    assert "record!(plain Point" in code and "record!(shared Counter" in code
    assert "pub name: Str,\n    pub count: Slot<i64>," in code


def test_only_what_can_close_a_cycle_is_tracked(generated):
    source = """\
        type Tree { size: int, children: list<Tree> }
        type Ring { next: Ring? }
        type Button { press: (fun(): int)?, count: int }
        let tree = Tree { size: 1, children: [] }
        tree.size = 2
        let ring = Ring {}
        ring.next = ring
        fun wired(step: int): Button {
          let button = Button { count: 0 }
          button.press = fun(): int => button.count + step
          return button
        }
        fun sizer(tree: Tree): fun(): bool { return fun(): bool => tree.size > 0 }
        print(sizer(tree)(), wired(1).count)
        """
    code = generated({"cycles.mochi": source})
    assert set(re.findall(r'"(\w+)" CYCLIC', code)) == {"Ring", "Button"}
    assert code.count("Fun::holding") == code.count("Fun::new") == 1


def test_the_api_is_plain(generated):
    source = """\
        export type Account { owner: string, cents: int }
        export fun pay(account: Account, notes: list<string>): list<int>? {
          account.cents = account.cents - len(notes)
          return none
        }
        """
    code = generated({"bank.mochi": source}, "--library")
    assert "pub struct Account {\n    pub owner: String,\n    pub cents: i64,\n}" in code
    assert "pub fn pay(account: &mut Account, notes: &[&str]) -> Option<Vec<i64>> {" in code


@pytest.mark.parametrize(
    ("source", "options", "needs_crate"),
    [
        ("fun f(n: int): int { return 1 + f(n) }\nsleep(millis(1))\nprint(f(1))", [], False),
        ("let c: chan<int> = make_chan(1)\nc <- 1", [], False),
        ("agent A { intent f() {} }\nlet a = A {}\na.f()", [], False),
        ("agent A { intent f() {} }\nlet a = spawn A()", [], True),
        ("print(await async 1)", [], True),
        ("export fun f(xs: list<int>): string { return str(xs) }", ["--library"], False),
        ("export fun f(n: int): int { return 1 + f(n) }", ["--library"], True),
        ("export fun f(value: any): string { return str(value) }", ["--library"], True),
    ],
)
def test_only_tasks_and_recursive_libraries_need_a_crate(mochic, source, options, needs_crate):
    mochic.write({"a.mochi": source})
    mochic("build", "--target=rust-crate", *options, "-o", "out", "a.mochi")
    assert ("checksum" in (mochic.directory / "out/Cargo.lock").read_text()) == needs_crate


def test_only_code_that_a_loan_reaches_notes_its_writes(generated):
    source = """\
        fun grow(xs: list<int>): list<int> {
          let longer = append(xs, 1)
          longer[0] = 2
          return longer
        }
        fun clear(xs: list<int>) { xs[0] = 0 }
        var numbers = [1]
        fun step() { numbers = grow(numbers) }
        clear(numbers)
        """
    code = generated({"a.mochi": f"{source}try {{ step() }} catch {{ }}"})
    assert re.findall(r"\w+\.(?:set\w*|lend)\b", code) == [
        "longer.set_noted",
        "xs.set",
        "loan.lend",
    ]
    assert not re.search("Loan|noted|unobserved", generated({"a.mochi": f"{source}step()"}))


def test_a_list_is_copied_for_a_callee_that_waits(generated):
    source = """\
        fun grow(xs: list<int>): list<int> {
          sleep(millis(1))
          return append(xs, 1)
        }
        var numbers = [1]
        fun step() { numbers = grow(numbers) }
        await async 1
        step()
        """
    code = generated({"a.mochi": source})
    assert "Loan" not in code and "NUMBERS.read()" in code


def test_names_are_distinct_and_legal():
    names = Namespace(RESERVED_VALUES)
    claimed = [names.claim(name) for name in ("fn", "fn_", "π", "u03c0", "_", "__it", "x", "x")]
    assert claimed == ["fn_", "fn_2", "u03c0", "u03c0_2", "unused", "v__it", "x", "x_2"]


def test_text_stays_text():
    assert quote('é "a"\\\n\0\u202e') == r'"é \"a\"\\\n\u{0}\u{202e}"'


def test_cycles_come_after_what_they_lead_to():
    edges = {"a": ["b"], "b": ["c", "d"], "c": ["b"], "d": [], "e": ["e", "a"]}
    assert list(components(edges)) == [["d"], ["b", "c"], ["a"], ["e"]]


def test_a_stack_is_pushed_and_popped_in_its_place(generated):
    source = """\
        var stack = [1]
        fun push(value: int) { stack = append(stack, value) }
        fun pop() { stack = stack[0:len(stack) - 1] }
        fun serve() { stack = stack[1:] }
        push(2); pop(); serve()
        """
    code = generated({"stack.mochi": source})
    assert re.findall(r"STACK\.(push|keep|take)\(", code) == ["push", "keep", "take"]


def test_a_long_match_keeps_its_subject_and_its_signature(generated):
    arms = "\n".join(f'"k{number}" => "v{number}"' for number in range(600))
    source = f'fun f(s: string): string {{ return match s {{\n{arms}\n_ => ""\n}} }}\nf(input())'
    code = generated({"long.mochi": source})
    assert len(re.findall(r"if \*?subject == text!", code)) == 600
    assert "black_box(self::f_part as *const ())" in code


def test_long_chains_of_types_compile(mochic):
    links = ("type R@ { a: R#?, b: map<int, R#> }", "type U@ = A@(x: U#, y: U#) | B@")
    lines = ["type R0 { a: int }", "type U0 = A0 | B0"]
    lines += [t.replace("@", str(n + 1)).replace("#", str(n)) for n in range(75) for t in links]
    lines += ["let r = R75 { a: none, b: {} }", "let us: list<U75> = [B75]"]
    mochic.write({"main.mochi": "\n".join([*lines, "print(len(r.b), len(us))"])})
    assert mochic("run", "--target=rust", "main.mochi").stdout == "0 1\n"
    mochic.write({"main.mochi": "\n".join([*lines, "export fun f(r: R75): R75 { return r }"])})
    mochic("build", "--target=rust-source", "--library", "-o", "out", "main.mochi")
    assert "#![recursion_limit" in (mochic.directory / "out/src/lib.rs").read_text()
