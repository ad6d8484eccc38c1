"""Random statements, with a liking for those that share, move and change containers."""

from __future__ import annotations

from collections.abc import Callable

from tests.fuzz.expressions import Expressions
from tests.fuzz.world import BOOL, INT, STRING, Function, Type, World

_ROUNDS = 3
_FUNCTION_BUDGET = 40
_UPDATES = {
    "list": [
        *("append(@, {part})", "append(@, {part})", "append(append(@, {part}), {part})"),
        *("@ + [{part}]", "@ + {same}[0:2]", "append(@, @[0])", "@[0:len(@) / 2 + 1]"),
        *("append(@[1:], {part})", "append(@[0:len(@) - 1], {part})"),
    ],
    "string": ['@ + "."', "@ + {same}[0:3]", "@ + str({int}) + {same}[0]", "@ + @[0]"],
    "set": ["add(@, {part})"],
    "int": ["@ + {int}"],
    "bigint": ["@ + ({int} as bigint)"],
}
# `@` is read before `!` gives 1 and `#` gives the same place again. Both of those change it.
_OVERTAKEN_ANYHOW = [
    *("@, !", "@ == #", "[@, #]", "len([@, #][0])", "(@ as any) == (# as any)", "(@ as any), !"),
    *("(fun(a: $, b: int): $ => a)(@, !)", "((@ as $?) ?? #), !"),
]
_OVERTAKEN = {
    "list": [
        *("append(@, #[0])", "@ + #", "@[0:! + 99]", "@[-!]", "@ union #", "@ except #"),
        *("concat(@, #)", "(@ as any)[-!]", "append(@ as any, !)"),
        # Unbounded, a change for each element would multiply the length each time that this runs.
        "map(@, fun(x) => len(@) < 12 && len(#) % 2 == 0)",
    ],
    "string": ["@ + #", "@ + # + @", "@[0:! + 99]", "@[-!]", "@ < #", "# in @", "indexOf(@, #)"],
    "set": ["add(@, (from x in # select x)[-1])"],
}


class Statements:
    def __init__(self, world: World) -> None:
        self.world = world
        self.random = world.random
        self.expressions = Expressions(world, self.some)

    def some(self, depth: int, most: int = 3) -> str:
        """Its declarations stay in scope."""
        return "\n".join(self.one(depth) for _ in range(self.random.randint(1, most)))

    def one(self, depth: int) -> str:
        ways: list[Callable[[int], str | None]] = [self._update] * 5 + [self._assign] * 3
        ways += [self.declaration] * 4 + [self._print] * 3 + [self._call] * 2
        ways += [self._check_out, self._map_update, self._remake, self._table, self._overtake]
        if depth > 0 and self.world.can_afford(_ROUNDS * 2):
            ways += [self._if, self._for_range, self._for_each, self._for_each, self._while]
            ways += [
                self._try,
                self._try,
                self._match,
                self._exit,
                self._exit,
                self._local_function,
                self._counted,
                self._fill,
                self._merge,
                self._merge_in_order,
                self._revisit,
            ]
        self.world.spend(1)
        self.random.shuffle(ways)
        return next(text for way in ways if (text := way(depth - 1)))

    def _block(self, depth: int, **changes: object) -> str:
        with self.world.inside(**changes):
            return f"{{\n{self.some(depth)}\n}}"

    def _value(self, type: Type, depth: int) -> str:
        return self.expressions.of(type, self.random.randint(0, 1 + (depth >= 0)))

    def declaration(self, depth: int) -> str:
        kind, assignable = self.world.some_type(), self.world.chance(0.6)
        value = self._value(kind, depth)
        name = self.world.declare(kind, assignable)
        return f"{'var' if assignable else 'let'} {name}: {kind} = {value}"

    def _target(self, *kinds: str) -> tuple[str, Type] | None:
        fitting = [
            (text, held)
            for text, held, assignable in self.expressions.places()
            if assignable and (not kinds or held.kind in kinds)
        ]
        return self.random.choice(fitting) if fitting else None

    def _assign(self, depth: int) -> str | None:
        target = self._target()
        return target and f"{target[0]} = {self._value(target[1], depth)}"

    def _updated(self, place: str, type: Type, depth: int) -> str:
        call = self.world.chance(0.5) and self.expressions.call(type, depth >= 0, passing=place)
        form = self.random.choice(_UPDATES[type.kind])
        return call or self.expressions.fill(form, type, depth >= 0).replace("@", place)

    def _update(self, depth: int) -> str | None:
        target = (
            self._target("list", "string") if self.world.chance(0.8) else self._target(*_UPDATES)
        )
        return target and f"{target[0]} = {self._updated(*target, depth)}"

    def _check_out(self, depth: int) -> str | None:
        target = self._target("list", "string")
        if target is None:
            return None
        place, held = target
        name = self.world.declare(held, assignable=True)
        update = f"{name} = {self._updated(name, held, depth)}"
        between = self.one(0) if self.world.chance(0.4) else ""
        return f"var {name} = {place}\n{update}\n{between}\n{place} = {name}"

    def _overtake(self, depth: int) -> str | None:
        """A later operand changes the place that an earlier one was read from."""
        world, target = self.world, self._target(*_OVERTAKEN)
        if target is None or not world.can_afford(4):
            return None
        world.spend(4)
        (place, held), name = target, world.fresh("f")
        with world.inside(in_function=True, in_lambda=True, in_loop=False):
            update = f"{place} = {self._updated(place, held, -1)}"
        form = self.random.choice(_OVERTAKEN[held.kind] + _OVERTAKEN_ANYHOW)
        form = form.replace("#", "(if ! > 0 { @ } else { @ })").replace("!", f"{name}()")
        shown = form.replace("$", str(held)).replace("@", place)
        return f"fun {name}(): int {{\n{update}\nreturn 1\n}}\n{update}\nprint({shown})"

    def _remake(self, depth: int) -> str | None:
        target = self._target("record")
        if target is None:
            return None
        place, record = target
        values = [
            self._updated(f"{place}.f{n}", part, depth) if part.kind == "list" else f"{place}.f{n}"
            for n, part in enumerate(record.parts)
        ]
        fields = ", ".join(f"f{number}: {value}" for number, value in enumerate(values))
        return f"{place} = {record.constructor} {{ {fields} }}"

    def _map_update(self, depth: int) -> str | None:
        target = self._target("map")
        if target is None:
            return None
        key, value = target[1].parts
        place = f"{target[0]}[{self.expressions.exact(key, 0)}]"
        if value.kind == "list":
            return (
                f"{place} = append({place}, {self.expressions.exact(value.parts[0], depth >= 0)})"
            )
        return f"{place} = {self._value(value, depth)}"

    def _revisit(self, depth: int) -> str | None:
        """One key is looked up before it is in a map, and again as the map grows and changes."""
        world, target = self.world, self._target("map")
        if target is None:
            return None
        place, held = target
        (key_type, value), key = held.parts, world.fresh("k")
        lines = [f"let {key} = {self.expressions.exact(key_type, 0)}"]
        table = world.declare(held)
        entry = f"{table}[{key}]"
        lines += [f"let {table} = {place}", f"print({key} in {table})", self.some(0)]
        lines.append(f"if !({key} in {table}) {{ {entry} = {self._value(value, -1)} }}")
        lines.append(self.some(0))
        grows = value.kind in _UPDATES and world.chance(0.7)
        changed = self._updated(entry, value, depth) if grows else self._value(value, depth)
        lines += [f"{entry} = {changed}", f"let {world.declare(value)}: {value} = {entry}"]
        return "\n".join(lines)

    def _table(self, depth: int) -> str | None:
        """A loop that starts by looking into a row, which may or may not stay the same."""
        places = self.expressions.places()
        rows = [text for text, held, _ in places if held.kind == "list" and text.endswith("]")]
        if not rows or not self.world.can_afford(_ROUNDS):
            return None
        rounds = self.random.choice([0, _ROUNDS, _ROUNDS])
        first = f"print(len({self.random.choice(rows)}))"
        return self._loop(f"for @ in 0..{rounds}", INT, 0, first)

    def function(self, depth: int) -> str:
        """Declared inside other code, it may use that code's variables."""
        world, values = self.world, self.expressions
        name, recursive, may_panic = world.fresh("f"), world.chance(0.25), world.chance(0.3)
        params = [world.some_type() for _ in range(world.random.randint(1, 3))]
        result = world.random.choice([params[0], params[0], world.some_type(), None])
        outer = world.spent, world.budget
        world.spent, world.budget = 0, _FUNCTION_BUDGET
        with world.inside(
            in_function=True,
            in_lambda=False,
            in_loop=False,
            may_panic=may_panic,
            result=result,
            repeats=1 + 2 * recursive,
        ):
            header = ["depth: int"] * recursive + [f"{world.declare(p)}: {p}" for p in params]
            body = [self.some(depth)]
            if recursive:
                arguments = ", ".join(values.of(param, 1) for param in params)
                again = f"{'return ' * bool(result)}{name}(depth - 1, {arguments})"
                body.append(f"if depth > 0 {{\n{again}\n}}")
            if result:
                body.append(f"return {values.of(result, 1)}")
        signature = (INT,) * recursive + tuple(params)
        world.functions.append(
            Function(name, signature, result, world.spent + 1, may_panic, recursive)
        )
        world.spent, world.budget = outer
        returns = f": {result}" if result else ""
        return "\n".join([f"fun {name}({', '.join(header)}){returns} {{", *body, "}"])

    def _local_function(self, depth: int) -> str:
        declaration, result = self.function(min(depth, 1)), self.world.functions[-1].result
        call = self.expressions.call(result, 0) or ""
        binding = f"let {self.world.declare(result)} = " if call and result else ""
        return f"{declaration}\n{binding}{call}"

    def _print(self, depth: int) -> str:
        return self.expressions.fill("print({printable}, {printable})", STRING, depth >= 0)

    def _call(self, depth: int) -> str | None:
        return self.expressions.call(None, depth >= 0)

    def _if(self, depth: int) -> str:
        text = f"if {self._value(BOOL, depth)} {self._block(depth)}"
        return f"{text} else {self._block(depth)}" if self.world.chance(0.5) else text

    def _loop(self, header: str, element: Type | None, depth: int, first: str = "") -> str:
        world = self.world
        with world.inside(repeats=world.context.repeats * _ROUNDS, in_loop=True):
            name = world.declare(element) if element else ""
            return f"{header.replace('@', name, 1)} {{\n{first}\n{self.some(depth)}\n}}"

    def _for_range(self, depth: int) -> str:
        return self._loop(f"for @ in 0..{_ROUNDS}", INT, depth)

    def _for_each(self, depth: int) -> str | None:
        fitting = [p for p in self.expressions.places() if p[1].kind in ("list", "string", "map")]
        if not fitting:
            return None
        source, held, _ = self.random.choice(fitting)
        count = self.world.fresh("n")
        first = f"{count} = {count} + 1\nif {count} > {_ROUNDS} {{ break }}"
        loop = self._loop(f"for @ in {source}", (*held.parts, STRING)[0], depth, first)
        return f"var {count} = 0\n{loop}"

    def _while(self, depth: int) -> str:
        count = self.world.fresh("n")
        with self.world.inside(repeats=self.world.context.repeats * _ROUNDS, in_loop=False):
            header = f"while {count} < {_ROUNDS} && {self._value(BOOL, depth)}"
        return f"var {count} = 0\n{self._loop(header, None, depth, f'{count} = {count} + 1')}"

    def _counted(self, depth: int) -> str:
        """Its body may read the counter, and so may what follows."""
        start, test = self.random.randint(-1, 1), self.random.choice(["<", "<="])
        limit = self.random.choice(["1", f"{self._value(INT, -1)} % 2"])
        count = self.world.declare(INT)
        step = f"{count} = {count} + 1"
        with self.world.inside(repeats=self.world.context.repeats * _ROUNDS, in_loop=False):
            jump = self.random.choice(["", "break", f"{step}\ncontinue"])
            body = f"if {self._value(BOOL, -1)} {{ {jump} }}\n{self.some(depth)}\n{step}"
        return f"var {count} = {start}\nwhile {count} {test} {limit} {{\n{body}\n}}"

    def _fill(self, depth: int) -> str | None:
        target = self._target("list")
        if target is None:
            return None
        place, value = target[0], self.expressions.exact(target[1].parts[0], 0)
        low, high = self.random.randint(-1, 1), f"{self._value(INT, -1)} % {_ROUNDS}"
        return f"for _ in {low}..{high} {{ {place} = append({place}, {value}) }}"

    def _merge(self, depth: int) -> str | None:
        target = self._target("list")
        if target is None:
            return None
        place, one, other = target[0], self.world.fresh("n"), self.world.fresh("n")
        grow = f"{place} = append({place}, {self.expressions.exact(target[1].parts[0], 0)})"
        ways = f"{{ {grow}; {one} = {one} + 1 }} else {{ {grow}; {other} = {other} + 1 }}"
        start = f"var {one} = 0\nvar {other} = {self.random.choice([0, 0, 5])}"
        return f"{start}\nwhile {one} < 2 && {other} < 2 {{ if {self._value(BOOL, -1)} {ways} }}"

    def _merge_in_order(self, depth: int) -> str | None:
        """The lists that it reads may be the one that it writes."""
        lists = [
            p for p in self.expressions.places() if p[1].kind == "list" and p[1].parts == (INT,)
        ]
        targets = [text for text, _, assignable in lists if assignable]
        if not targets:
            return None
        out, cursors = self.random.choice(targets), [self.world.fresh("n") for _ in range(2)]
        heads = [f"{self.random.choice(lists)[0]}[0 - {cursor}]" for cursor in cursors]
        store = self.random.choice([f"{out} = append({out}, @)", f"{out}[0] = @"])
        ways = [
            f"{{ {store.replace('@', head)}; {cursor} = {cursor} + 1 }}"
            for head, cursor in zip(heads, cursors, strict=True)
        ]
        choice = f"if {heads[0]} <= {heads[1]} {ways[0]} else {ways[1]}"
        start = "".join(f"var {cursor} = 0\n" for cursor in cursors)
        return f"{start}while {cursors[0]} < 2 && {cursors[1]} < 2 {{ {choice} }}"

    def _try(self, depth: int) -> str:
        body = self._block(depth + 1 if self.world.chance(0.3) else depth, may_panic=True)
        with self.world.inside():
            code = self.world.declare(INT)
            return f"try {body} catch {code} {{\nprint({code})\n{self.some(0)}\n}}"

    def _match(self, depth: int) -> str | None:
        def arm() -> str:
            with self.world.inside():
                return f"{{\n{self.some(depth)}\nprint(0)\n}}"

        return self.expressions.match(arm, 0)

    def _exit(self, depth: int) -> str | None:
        context = self.world.context
        ways = ["break", "continue"] * context.in_loop + ["panic(42)"] * context.may_panic * 2
        if context.in_function and not context.in_lambda:
            ways.append(
                f"return {self._value(context.result, depth)}" if context.result else "return"
            )
        return f"if {self._value(BOOL, depth)} {{ {self.random.choice(ways)} }}" if ways else None
