"""Which tasks run beside others, and which must take turns."""

import pytest

from tests.fuzz.compiling import compile_files
from transpiler.compiler import compile_library
from transpiler.inputs import LibrarySource, Options
from transpiler.ir import nodes as ir
from transpiler.ir.program import Needs
from transpiler.ir.walk import walk
from transpiler.jvm.target import JVM
from transpiler.source import SourceFile

SHARED = """
type Cell { n: int }
fun bump(xs: list<int>) { xs[0] = xs[0] + 1 }
fun made(): list<int> { return [0, 1] }
let shared = made()
bump(shared)
"""
LIBRARY = """
var calls = 0
export let scale = 2
export fun pure(n: int): int { let own = [n]; own[0] = scale; return own[0] }
export fun fill(xs: list<int>) { xs[0] = 1 }
export fun same(xs: list<int>): list<int> { return xs }
export fun counted(): int { calls = calls + 1; return calls }
export fun apply(f: fun()) { f() }
export agent Store {
  var xs: list<int> = [0]
  intent set() { xs[0] = 1 }
}
"""
AGENT = "agent A {{ var xs: list<int> = [0]\n intent work() {{ bump(xs) }}\n {} }}\n{}.work()"

CASES = {
    Needs.NONE: [
        "fun f(n: int): int { let own = made(); bump(own); return own[0] + n }\nspawn f(1)",
        'let names = ["a"]\nfun f(): int { return len(names[0]) }\nspawn f()',
        "fun f() { let rows = [made()]; bump(rows[0]); print(rows) }\nspawn f()",
        "fun f() { var m: map<int, Cell> = {}; m[1] = Cell { n: 1 }; m[1].n = 2 }\nspawn f()",
        "spawn bump(made())",
        "spawn bump(shared[0:1])",
        "for i in 0..2 { var own: list<int> = []; own = append(own, i); spawn bump(own) }",
        (
            "fun f(c: chan<list<int>>) { let own = made(); bump(own); c <- own }\n"
            "let c: chan<list<int>> = make_chan(1)\nspawn f(c)"
        ),
        (
            "fun counter(): fun(): int { var n = 0; return fun(): int { n = n + 1; return n } }\n"
            "async counter()()"
        ),
        "async lib.pure(1)",
        "fun f() { lib.fill(lib.same(made())) }\nspawn f()",
        AGENT.format("intent first(): int { return xs[0] }", "(spawn A())"),
        AGENT.format("", "(spawn A(made()))"),
    ],
    Needs.READ: [
        "async shared[0]",
        "var n = 1\nn = 2\nasync n",
        "fun f() { bump(shared[0:1]) }\nspawn f()",
        "async str([shared])",
    ],
    Needs.ALONE: [
        "spawn bump(shared)",
        "let own = made()\nfor _ in 0..2 { spawn bump(own) }",
        "fun f(a: list<int>) { bump(a) }\nlet own = made()\nspawn f(own)\nprint(own)",
        "fun f() { let rows = [shared]; bump(rows[0:1][0]) }\nspawn f()",
        (
            "fun put(rows: list<list<int>>) { rows[0] = shared }\n"
            "fun f() { let rows = [made()]; put(rows); bump(rows[0]) }\nspawn f()"
        ),
        (
            "fun f(c: chan<list<int>>) { let own = made(); c <- own; bump(own) }\n"
            "let c: chan<list<int>> = make_chan(1)\nspawn f(c)"
        ),
        (
            "fun twice(): list<list<int>> { let a = made(); return [a, a] }\n"
            "for each in twice() { spawn bump(each) }"
        ),
        "fun f(v: any) { v[0] = 1 }\nspawn f(shared)",
        "fun f(v: any) { bump(v as list<int>) }\nspawn f(shared)",
        "var n = 0\nfun f(g: fun()) { g() }\nspawn f(fun() { n = n + 1 })",
        "async lib.counted()",
        "fun f() { lib.fill(lib.same(shared)) }\nspawn f()",
        "fun f() { lib.apply(fun() { bump(shared) }) }\nspawn f()",
        AGENT.format("", "(spawn A(shared))"),
        AGENT.format("intent leak(): list<int> { return xs }", "(spawn A())"),
        AGENT.format("intent take(other: list<int>) { xs = other }", "(spawn A())"),
        AGENT.format("intent peek(): fun(): int { return fun(): int => xs[0] }", "(spawn A())"),
    ],
}


def compiled(text):
    """`shared` is used again at the end, or it would be handed over."""
    files = {"lib.mochi": LIBRARY, "main.mochi": f'import "./lib"\n{SHARED}{text}\nprint(shared)'}
    return compile_files(files, Options(JVM))[-1]


def needs(text):
    nodes = walk(s for function in compiled(text).functions for s in function.body)
    starts = [n for n in nodes if isinstance(n, ir.Intrinsic)]
    return next(
        n.operands[-1].function.needs for n in starts if n.op in ("future.start", "mailbox.send")
    )


@pytest.mark.parametrize(("level", "text"), [(k, text) for k in CASES for text in CASES[k]])
def test_a_task_needs_the_turn_for_what_it_shares(level, text):
    assert needs(text) & ~Needs.DEEP == level


@pytest.mark.parametrize(
    ("text", "is_deep"),
    [
        ("async print(made(), lib.pure(1))", False),
        ("fun f(n: int): int { return if n == 0 { 0 } else { f(n - 1) } }\nspawn f(1)", False),
        ("fun f(n: int): int { return if n == 0 { 0 } else { 1 + f(n - 1) } }\nspawn f(1)", True),
        ("type Link { next: Link? }\nasync print(Link { next: none })", True),
    ],
)
def test_a_task_that_may_recurse_needs_a_deep_stack(text, is_deep):
    assert bool(needs(text) & Needs.DEEP) == is_deep


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("own[0] = scale", "print(sort(own))", False),
        ("{ xs[0] = 1 }", "{ for i in 0..len(xs) { xs[i] = xs[0] } }", False),
        ("own[0] = scale", "calls = 0", True),
    ],
)
def test_an_interface_changes_only_with_what_a_function_shares(old, new, changes):
    def interface(text):
        source = LibrarySource("lib", [SourceFile("lib.mochi", text)], {})
        return compile_library(source, {}, Options(JVM)).interface.to_text()

    assert (interface(LIBRARY.replace(old, new, 1)) != interface(LIBRARY)) == changes


def test_another_librarys_agent_is_told_when_its_state_is_shared():
    assert not compiled("spawn lib.Store(made())").open_agents
    assert compiled("spawn lib.Store(shared)").open_agents


@pytest.mark.parametrize(
    ("call", "counts"), [("lib.fill(xs)", True), ("lib.apply(fun() {})", False)]
)
def test_a_length_is_steady_across_a_call_that_cannot_resize(call, counts):
    loop = f"var i = 0; while i < len(xs) {{ {call}; i = i + 1 }}"
    text = f"let xs = made()\nlib.fill(xs)\n{loop}"
    nodes = walk(s for function in compiled(text).functions for s in function.body)
    assert any(isinstance(node, ir.ForRange) for node in nodes) == counts
