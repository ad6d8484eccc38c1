"""Programs that go to the edges of their lists and of `int`, and pass lists about."""

from random import Random

_EDGES = ["9223372036854775807", "(-9223372036854775807 - 1)", "4611686018427387904", "2147483647"]
_PRELUDE = """
type Box { items: list<int> at: int }
var g = [3, 1, 2, 0]
var h = [1, 2]
var k = 1
let box = Box { items: [2, 0, 1], at: 0 }
let rows = [[0, 1], [2, 1, 0], [1]]
let counts: map<int, int> = {}
var fuel = 400

fun digest(items: list<int>): int {
  var sum = len(items)
  for item in items { sum = sum * 31 + item }
  return sum
}
"""


class _Function:
    def __init__(self, random, callees):
        self.random, self.callees = random, callees
        self.pick, self.names = random.choice, 0
        self.lists = ["xs", "ys", "own", *random.sample(["g", "h", "box.items", "rows[1]"], 2)]
        # A function with few lists proves more of each.
        self.lists = random.sample(self.lists, random.randint(2, 4))
        self.ints, self.counters = ["i", "j", self.pick(["k", "box.at"])], ["n"]

    def number(self, depth=2):
        pick, items = self.pick, self.pick(self.lists)
        name, small = pick(self.ints + self.counters * 2), pick("011223")
        plain = [name] * 4 + [small, f"{name} {pick('+-')} {small}", f"len({items}) - {small}"]
        if not depth or self.random.random() < 0.6:
            return pick([*_EDGES, "-1", "-2"] if self.random.random() < 0.06 else plain)
        left, right = self.number(depth - 1), self.number(depth - 1)
        return pick([
            *[f"{items}[{left}]"] * 4,
            f"({left}) {pick('++--*/%')} ({right})",
            f"({left}) {pick('/%')} {pick('234')}",
            f"({left}) % len({items})",
            f"counts[{left}]",
            f"rows[{left}][{right}]",
            f"(if {self.test(0)} {{ {left} }} else {{ {right} }})",
            self.call("int") or left,
        ])  # fmt: skip

    def call(self, result):
        names = [name for name, gives in self.callees if gives == result]
        lists = (self.pick([*self.lists, *self.lists, self.fresh()]) for _ in range(2))
        return names and f"{self.pick(names)}({', '.join(lists)}, {self.number(1)})"

    def fresh(self, items=None):
        items, number = items or self.pick(self.lists), self.number(0)
        return self.pick([
            *[f"append({items}, {number})"] * 3,
            *(f"{items}[:len({items}) - 1]", f"{items}[1:]", f"{items}[:{number}]"),
            *(f"{items} + [1, {number}]", f"[{number}, 1, 0]"),
        ])  # fmt: skip

    def test(self, depth=1):
        if depth and self.random.random() < 0.4:
            form = self.pick(["({} && {})", "({} && {})", "({} || {})", "!({} && {})"])
            return form.format(self.test(0), self.test(0))
        order = self.pick(["<", "<", "<", "<=", ">", ">=", ">=", "==", "!="])
        limit = self.pick([self.number(depth), "0", f"len({self.pick(self.lists)})"])
        return f"{self.number(depth)} {order} {limit}"

    def block(self, depth, in_loop=False):
        count = self.random.randint(1, 4)
        return "{\n" + "\n".join(self.statement(depth, in_loop) for _ in range(count)) + "\n}"

    def statement(self, depth, in_loop):
        pick, items, name = self.pick, self.pick(self.lists), self.pick(self.ints)
        if depth and self.random.random() < 0.45:
            return self.compound(depth - 1, in_loop, items)
        place = pick([it for it in self.lists if it not in ("xs", "ys")] or ["own"])
        index, leave = self.number(1), pick(["break", "continue"])
        return pick([
            *[f"{name} = {self.number()}", f"{name} = {name} {pick('+-')} 1"] * 2,
            *[f"{items}[{index}] = {self.number()}", f"print({items}[{index}])"] * 2,
            f"{items}[{index}] = {items}[{index}] + 1",
            f"counts[{index}] = counts[{index}] + 1",
            f"if ({name}) in counts {{ counts[{name}] = counts[{name}] + {index} }}",
            f"{place} = {self.fresh(place)}",
            f"{place} = {self.call('list<int>') or self.fresh()}",
            f"{place} = {items if self.random.random() < 0.3 else self.fresh(place)}",
            f"for _ in 0..({index}) % 5 {{ own = append(own, 1) }}",
            f"if {self.test()} {{ {leave} }}" if in_loop else f"print({self.number()})",
        ])  # fmt: skip

    def compound(self, depth, in_loop, items):
        pick, kind = self.pick, self.random.randrange(7)
        spend = "{\nfuel = fuel - 1\nif fuel < 0 { break }"
        if kind < 2:
            then, otherwise = self.block(depth, in_loop), self.block(depth, in_loop)
            return f"if {self.test()} {then}" + f" else {otherwise}" * kind
        if kind == 2:
            return f"try {self.block(depth, in_loop)} catch e {self.block(0, in_loop)}"
        if kind == 3:
            return f"while {self.test()} {spend}{self.block(depth, True)[1:]}"
        self.names += 1
        end = pick([f"len({items})", f"len({items}) {pick('+-')} 1", self.number(0)])
        head = f"for c{self.names} in " + (items if kind == 4 else f"{pick('0001n')}..{end}")
        self.counters += [f"c{self.names}"] * 2
        body = self.block(depth, True)
        del self.counters[-2:]
        return f"{head} {spend}{body[1:]}"


def index_program(seed):
    random = Random(seed)
    parts, callees = [_PRELUDE], []
    for number in range(3):
        writer, result = _Function(random, [*callees]), random.choice(["int", "list<int>"])
        lists = ["own", "own", writer.fresh(), random.choice(["own", "xs"])]
        last = writer.number() if result == "int" else random.choice(lists)
        parts.append(
            f"fun f{number}(xs: list<int>, ys: list<int>, n: int): {result} {{\n"
            f"var own = [1, 0, 2, 3]\nvar i = 0\nvar j = {random.choice(['n', '1', 'len(xs) - 1'])}"
            f"{writer.block(3)[1:-1]}print(i, j, digest(own))\nreturn {last}\n}}"
        )
        callees.append((f"f{number}", result))
    for name, result in callees:
        second = random.choice(["b", "b", "a", "[0, 2]"])
        call = f"{name}(a, {second}, n)"
        shown = f"print({call})" if result == "int" else f"a = {call}"
        parts.append(
            f"for n in {random.choice(['0', '0', '-1'])}..3 {{\n"
            f"var a = [0, 1, 2, 1, 3]\nvar b = [2, 0, 1]\nfuel = 30\n"
            f"try {{ {shown} }} catch e {{ print(e) }}\n"
            "print(digest(a), digest(b), digest(g), digest(h), digest(box.items), k, box.at)\n}"
        )
    return "\n".join(parts) + "\n"
