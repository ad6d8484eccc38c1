"""Updates take amortised constant time, counted in elements copied on the reference machine."""

import pytest

from tests.fuzz.compiling import check_passes, compile_files, with_tiny_functions
from tests.fuzz.machine import Machine
from transpiler.inputs import Options
from transpiler.jvm.target import JVM

ROUNDS = 40

PRELUDE = """
type Box { items: list<int>, text: string }
type Popped { rest: list<int>, top: int }
fun push(items: list<int>, value: int): list<int> {
  var longer = append(items, value)
  longer[0] = longer[len(longer) - 1]
  return longer
}
fun push_twice(items: list<int>, value: int): list<int> { return push(push(items, value), value) }
fun pop(items: list<int>): list<int> { return items[0:len(items) - 1] }
fun take_top(items: list<int>): Popped {
  let top = items[-1]
  return Popped { rest: items[0:len(items) - 1], top: top }
}
fun size(items: list<int>): int { return len(items) }
fun fill(box: Box): int { box.items = append(box.items, 0); return 1 }
"""

PLACES = {
    "local": ("var xs = [0]", "xs"),
    "global": ("var xs = [0]\nfun peek(): int { return len(xs) }", "xs"),
    "captured": ("fun run() {\nvar xs = [0]\nlet peek = fun(): int => len(xs)", "xs"),
    "field": ('let box = Box { items: [0], text: "" }', "box.items"),
    "element": ("let grid = [[0], [0]]", "grid[i % 2]"),
    "map value": ('let table = {"k": [0]}', 'table["k"]'),
    "nested": ('let boxes = [Box { items: [0], text: "" }]', "boxes[0].items"),
}

UPDATES = {
    "append": "@ = append(@, i)",
    "plus": "@ = @ + [i, i]",
    "twice": "@ = append(append(@, i), i)",
    "own length": "@ = append(@, len(@))",
    "own element": "@ = append(@, @[-1] + 1)",
    "with statements": "@ = append(@, sum([i, size(@)]))",
    "helper": "@ = push(@, i)",
    "helper of helper": "@ = push_twice(@, size(@))",
    "push and pop": "@ = push_twice(@, i)\n@ = pop(@)",
    "element writes": "@ = append(@, i)\n@[0] = size(@)",
    "looked at by another name": "let view = @\nprint(view[0])\n@ = append(@, i)",
    "walked": "for x in @ { print(x); break }\n@ = append(@, i)",
    "taken out and put back": "var row = @\nrow = append(row, i)\n@ = row",
    "named first": "let old = @\n@ = append(old, i)",
    "inside try": "try { @ = append(@, 10 / (i % 3)) } catch { print(len(@)) }",
    "returned in a record": "@ = push_twice(@, i)\nlet r = take_top(@)\n@ = r.rest\nprint(r.top)",
}

PROGRAMS = {
    "string": 'var s = ""\nfor i in 0..N { s = s + str(i % 10) + "," }\nprint(s)',
    "string field": 'let b = Box { items: [], text: "" }\nfor i in 0..N { b.text = b.text + "x" }',
    "string through a helper": """
        fun line(out: string, n: int): string { return out + str(n) + "\\n" }
        var s = ""
        for i in 0..N { s = line(s, i) }""",
    "set": "var seen = set{0}\nfor i in 0..N { seen = add(seen, i) }",
    "new keys": "var m: map<int, list<int>> = {}\nfor i in 0..N { m[i % 2] = append(m[i % 2], i) }",
    "tail call": """
        fun count(n: int, out: list<int>): list<int> {
          return if n == 0 { out } else { count(n - 1, append(out, n)) }
        }
        print(count(N, []))""",
    "a record that is made anew": """
        fun put(box: Box, n: int): Box { return Box { items: append(box.items, n), text: "" } }
        fun drop(box: Box): Box {
          if len(box.items) == 0 { return box }
          return Box { items: box.items[:len(box.items) - 1], text: box.text }
        }
        var box = Box { items: [], text: "" }
        for i in 0..N { box = drop(put(put(box, i), i)) }
        print(box)""",
    "queue": "var q = [0]\nfor i in 0..N { q = append(append(q[1:], i), i) }",
    "by way of another variable": """
        var xs = [0]
        var next: list<int> = []
        for i in 0..N { next = push(xs, i); xs = next }""",
}


def program_for(place, update):
    setup, text = PLACES[place]
    loop = f"for i in 0..N {{\n{UPDATES[update].replace('@', text)}\n}}"
    return f"{setup}\n{loop}\n" + ("}\nrun()" if place == "captured" else "")


def assert_linear(text):
    files = {"main.mochi": PRELUDE + text.replace("..N", f"..{ROUNDS}").replace("(N", f"({ROUNDS}")}
    assert check_passes(files).copied <= ROUNDS
    assert Machine(compile_files(files, Options(JVM, optimise=False))).copied > 3 * ROUNDS


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize("place", PLACES)
def test_a_list_grows_where_it_is(place, update):
    assert_linear(program_for(place, update))


@pytest.mark.parametrize("name", PROGRAMS)
def test_other_updates_do_not_copy(name):
    assert_linear(PROGRAMS[name])


@pytest.mark.parametrize("place", ["local", "captured"])
def test_a_list_still_grows_where_it_is_after_its_function_is_split(place):
    padding = "\nprint(i, i + 1, i + 2, i + 3)" * 8
    text = program_for(place, "helper").replace("0..N {", f"0..{ROUNDS} {{{padding}")
    [library] = compile_files({"main.mochi": PRELUDE + text}, Options(with_tiny_functions(JVM)))
    assert any("_part" in function.name for function in library.functions)
    assert Machine([library]).copied == 0


def test_a_helper_in_another_library_takes_the_list():
    files = {
        "heaps.mochi": "export fun push(h: list<int>): list<int> { return append(h, len(h)) }",
        "main.mochi": """
            import "./heaps"
            type Queue { items: list<int> }
            let queue = Queue { items: [] }
            for i in 0..20 { queue.items = heaps.push(queue.items) }
            print(queue)""",
    }
    assert check_passes(files).copied == 0


@pytest.mark.parametrize(
    "text",
    [
        "var a = [1]\nlet b = a\na = append(a, 2)\na[0] = 3\nprint(a, b)",
        'let b = Box { items: [1], text: "" }\nb.items = append(b.items, fill(b))\nprint(b)',
        """fun put(box: Box): Box { return Box { items: append(box.items, 2), text: "" } }
           let first = Box { items: [1], text: "" }
           print(put(first), first)""",
        "var a = [1]\nfor x in a { a = append(a, x) }\nprint(a)",
        """var g = [1]
           fun f(seen: list<int>): int { g = append(g, 2); return len(seen) }
           print(f(g), g)""",
        """var g = [1]
           fun f(xs: list<int>): list<int> { let ys = append(xs, 2); panic(9); return ys }
           try { g = f(g) } catch { print(g) }
           fun keep_global(): int { return len(g) }""",
        """var g = [1]
           fun f(xs: list<int>): list<int> { let ys = append(xs, 2); print(g); return ys }
           g = f(g)""",
        """let grid = [[1]]
           fun noisy(): int { print("first"); return 1 / 0 }
           try { grid[5] = append(grid[5], noisy()) } catch code { print(code) }""",
    ],
)
def test_an_update_that_could_be_seen_keeps_its_meaning(text):
    assert check_passes({"main.mochi": PRELUDE + text}).output
