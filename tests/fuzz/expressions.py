"""Random expressions of a given type."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tests.fuzz.world import ANY, BIGINT, BOOL, FLOAT, INT, STRING, Function, Type, World, list_of

CLOSURE_COST = 12

LITERALS = {
    "int": ["0", "1", "2", "3", "7", "(-4)", "100", "9223372036854775807"],
    "float": ["0.0", "1.0", "2.5", "(-0.125)", "0.1", "1234567.0", "0.00001"],
    "bool": ["true", "false"],
    "string": ['"a"', '"b"', '"c d"', '"é"', '"𝄞x"', '"q\\"\\\\"', '"a longer piece of text here"'],
    "bigint": ["(3 as bigint)", "(-5 as bigint)", "(9223372036854775807 as bigint)"],
}

# In a form, a word in braces stands for an expression: of the wanted type (`same`), of its first
# part (`part`), of any list, map, set or printable type, or of the type that it names.
# `@` is the wanted type.
FORMS = {
    "int": [
        *("({int} + {int})", "({int} - {int})", "({int} * {int})", "({int} % 7)", "({int} / 3)"),
        *("({int} % 4)", "({int} / 2)", "(({int} + {int}) % (len({ints}) + 1))"),
        *("(-{int})", "len({list})", "len({list})", "len({string})", "len({map})", "len({set})"),
        *("sum({ints})", "min({ints})", "max({ints})", "abs({int})", "indexOf({string}, {string})"),
        "reduce({ints}, fun(a: int, b: int): int => a * 3 + b, {int})",
        "sum(map({ints}, fun(x) => x + {int}))",
        "sum(from x in {ints} group by x % 2 into g select count(g) + {int} * max(g))",
        "max(from x in {ints} from y in [1] group by y into g select sum(from r in g select r.x))",
    ],
    "float": [
        *("({float} + {float})", "({float} * {float})", "({float} / {float})", "(-{float})"),
        *("({int} as float)", "({float} - {int})", "avg({ints})", "floor({float})"),
    ],
    "bool": [
        *("({bool} && {bool})", "({bool} || {bool})", "(!{bool})", "({int} < {int})"),
        *("({int} == {int})", "({float} >= {float})", "({string} < {string})"),
        *("({string} in {string})", "({int} in {ints})", "({ints} == {ints})"),
    ],
    "string": [
        *('({same} + "+")', "({same}[0:6] + {same}[0:6])", "str({printable})[0:12]", "{same}[0]"),
        *("{same}[-1]", "upper({same})", "str({int})", "reverse({same})"),
        'join(split({same}, "a"), "b")',
    ],
    "bigint": ["({same} + {same})", "({same} * ({int} as bigint) % (1000000007 as bigint))"],
    "list": [
        *("append({same}, {part})", "append({same}, {part})", "({same} + [{part}])"),
        *("({same}[0:3] + {same}[0:3])", "{same}[0:2]", "{same}[-2:]", "reverse({same})"),
        *("append({same}[1:], {part})", "map({same}, fun(x) => {part})"),
        "append(filter({same}, fun(x) => {bool}), {part})",
    ],
    "set": ["add({same}, {part})"],
}
_PANICKING_FORMS = {
    "int": ["({int} / {int})", "({int} % {int})", "({any} as int)", "({float} as int)"],
    "string": ["{same}[{small}]"],
}


class Expressions:
    """`block` writes a few statements, for the expressions that can hold them."""

    forms = FORMS
    literals = LITERALS

    def __init__(self, world: World, block: Callable[[int], str]) -> None:
        self.world = world
        self.random = world.random
        self._block = block

    def of(self, type: Type, depth: int) -> str:
        """An expression that has the type where that type is expected."""
        if type.kind == "optional" and self.world.chance(0.5):
            return "none" if self.world.chance(0.4) else self.of(type.parts[0], depth - 1)
        if type is ANY and self.world.chance(0.5):
            return self.of(self.random.choice([INT, STRING, FLOAT, list_of(INT)]), depth - 1)
        return self.exact(type, depth)

    def exact(self, type: Type, depth: int) -> str:
        ways: list[Callable[[Type, int], str | None]] = [self._stored] * 5 + [self._literal]
        if depth > 0:
            ways += [self._form] * 5 + [self.call] * 3
            ways += [self._literal, self._choice, self._match, self._derived, self._closure_call]
        self.random.shuffle(ways)
        return next(text for way in ways if (text := way(type, depth - 1)))

    def places(self, steady: bool = False) -> list[tuple[str, Type, bool]]:
        """The text and type of each place in scope, and whether it can be assigned."""
        context = self.world.context
        return [
            place
            for variable in context.variables
            # Calling a variable that can change could recurse for ever.
            if not (variable.type.kind == "fun" and variable.assignable and context.in_function)
            for place in self._parts(variable.name, variable.type, variable.assignable, steady)
        ]

    def _parts(
        self, text: str, type: Type, assignable: bool, steady: bool
    ) -> Iterator[tuple[str, Type, bool]]:
        yield text, type, assignable
        if type.kind == "list":
            yield from self._parts(f"{text}[{self._index(steady)}]", type.parts[0], True, steady)
        elif type.kind == "map":
            yield from self._parts(f"{text}[{present_key(type)}]", type.parts[1], True, steady)
        elif type.kind == "record":
            for number, part in enumerate(type.parts):
                yield from self._parts(f"{text}.f{number}", part, True, steady)

    def _index(self, steady: bool) -> str:
        numbers = [v.name for v in self.world.context.variables if v.type is INT]
        if self.world.context.may_panic and self.world.chance(0.1):
            return self.random.choice(["1", "2", "-3"])
        if numbers and not steady and self.world.chance(0.2):
            return f"-abs({self.random.choice(numbers)} % 2)"
        return self.random.choice(["0", "0", "-1"])

    def _stored(self, type: Type, depth: int) -> str | None:
        fitting = [text for text, held, _ in self.places() if held == type]
        return self.random.choice(fitting) if fitting else None

    def _literal(self, type: Type, depth: int) -> str:
        def several() -> str:
            count = self.random.randint(1, 3)
            return ", ".join(self.exact(type.parts[0], depth) for _ in range(count))

        match type.kind:
            case "list":
                return f"[{several()}]"
            case "set":
                return f"set{{{several()}}}"
            case "map":
                return f"({{{present_key(type)}: {self.exact(type.parts[1], depth)}}})"
            case "record":
                fields = (f"f{n}: {self.of(part, depth)}" for n, part in enumerate(type.parts))
                return type.made(f"({type.constructor} {{ {', '.join(fields)} }})")
            case "union":
                return type.made(self._variant(type, depth))
            case "result":
                variant, part = self.random.choice([*zip(("Ok", "Err"), type.parts, strict=True)])
                return type.made(f"{variant}({self.exact(part, depth)})")
            case "optional":
                return f"({self.exact(type.parts[0], depth)} as {type})"
            case "any":
                return f"({self.exact(self.random.choice([INT, STRING]), depth)} as any)"
            case "fun":
                return self._closure(type, depth)
        return self.random.choice(self.literals[type.kind])

    def _variant(self, union: Type, depth: int) -> str:
        stem = union.constructor
        if depth > 0 and self.world.chance(0.5):
            return f"{stem}More({self.of(union.parts[1], depth)}, {self.exact(union, depth)})"
        return f"{stem}One({self.of(union.parts[0], depth)})"

    def _closure(self, type: Type, depth: int) -> str:
        world = self.world
        outer = world.spent, world.budget
        world.spent, world.budget = 0, CLOSURE_COST
        fresh = {"repeats": 1, "may_panic": False, "in_loop": False, "result": type.parts[1]}
        with world.inside(in_function=True, in_lambda=False, **fresh):
            header = f"fun({world.declare(type.parts[0])}: {type.parts[0]}): {type.parts[1]}"
            body = self._block(min(depth, 1)) if depth >= 0 else ""
            text = f"({header} {{\n{body}\nreturn {self.of(type.parts[1], depth)}\n}})"
        world.spent, world.budget = outer
        return text

    def _form(self, type: Type, depth: int) -> str | None:
        forms = self.forms.get(type.kind, [])
        if self.world.context.may_panic:
            forms = forms + _PANICKING_FORMS.get(type.kind, [])
        if not forms:
            return None
        form = self.random.choice(forms).replace("@", str(type))
        if "fun(x)" not in form and "select" not in form:
            return self.fill(form, type, depth)
        # It runs once for each element, and cannot leave the code around it.
        with self.world.inside(
            repeats=self.world.context.repeats * 4, in_loop=False, in_lambda=True
        ):
            return self.fill(form.replace("{same}", "{same}[0:4]"), type, depth)

    def formed(self, type: Type) -> str:
        """An operation, where the type has any, and not a bare value."""
        return self._form(type, self.random.randint(0, 2)) or self.exact(type, 2)

    def fill(self, form: str, type: Type, depth: int) -> str:
        pieces = form.replace("}", "{").split("{")
        pieces[1::2] = [self._hole(word, type, depth) for word in pieces[1::2]]
        return "".join(pieces)

    def _hole(self, word: str, type: Type, depth: int) -> str:
        if word == "small":
            return f"{self.exact(INT, depth)} % 4"
        named = {str(known): known for known in (INT, FLOAT, BOOL, STRING, ANY, BIGINT)}
        named |= {"same": type, "part": (*type.parts, type)[0], "ints": list_of(INT)}
        named["floats"] = list_of(FLOAT)
        fitting = [
            known
            for known in self.world.types
            if known.kind == word or (word == "printable" and known.printable)
        ]
        return self.exact(named.get(word) or self.random.choice(fitting or [STRING]), depth)

    def _choice(self, type: Type, depth: int) -> str:
        test = self.exact(BOOL, depth)
        return f"(if {test} {self._arm(type, depth)} else {self._arm(type, depth)})"

    def _arm(self, type: Type, depth: int) -> str:
        with self.world.inside():
            if self.world.chance(0.7):
                return f"{{ {self.exact(type, depth)} }}"
            # The value gets a name, since a bracket would continue the statement before it.
            before, name = self._block(0), self.world.fresh("t")
            return f"{{\n{before}\nlet {name}: {type} = {self.exact(type, depth)}\n{name}\n}}"

    def _match(self, type: Type, depth: int) -> str | None:
        return self.match(lambda: self._arm(type, depth), depth, "({})")

    def match(self, arm: Callable[[], str], depth: int, form: str = "{}") -> str | None:
        world = self.world
        unions = [known for known in world.types if known.kind == "union"]
        if not unions:
            return None
        union = unions[world.names % len(unions)]
        stem = union.constructor
        lines = [f"match {self.exact(union, depth)} {{"]
        with world.inside():
            lines.append(f"{stem}One({world.declare(union.parts[0])}) => {arm()}")
        with world.inside():
            first, rest = world.declare(union.parts[1]), world.declare(union)
            lines.append(f"{stem}More({first}, {rest}) => {arm()}")
        return form.format("\n".join([*lines, f"_ => {arm()}", "}"]))

    def _derived(self, type: Type, depth: int) -> str | None:
        """A part of a value that is not stored anywhere, or a list made from another."""
        world = self.world
        if type.kind == "list" and world.can_afford(8) and world.chance(0.6):
            source = self.random.choice([known for known in world.types if known.kind == "list"])
            rows = self.exact(source, depth)
            with world.inside(repeats=world.context.repeats * 4, in_loop=False):
                row = world.declare(source.parts[0])
                order = f" sort by {self.pure_key(row, source.parts[0])}" * world.chance(0.3)
                chosen = self.exact(type.parts[0], depth)
            return f"(from {row} in {rows}[0:4]{order} select {chosen})"
        for whole in self.random.sample(world.types, len(world.types)):
            if whole.kind == "record" and type in whole.parts:
                return f"{self.exact(whole, depth)}.f{whole.parts.index(type)}"
            if whole.kind == "list" and whole.parts[0] == type:
                return f"{self.exact(whole, depth)}[0]"
            if whole.kind == "result" and whole.parts[0] == type:
                name, otherwise = world.fresh("v"), self.exact(type, depth)
                arms = f"Ok({name}) => {name}\nErr(_) => {otherwise}"
                return f"(match {self.exact(whole, depth)} {{\n{arms}\n}})"
            if whole.kind == "optional" and whole.parts[0] == type:
                return f"({self.exact(whole, depth)} ?? {self.exact(type, depth)})"
        return None

    def pure_key(self, name: str, type: Type) -> str:
        return {"int": f"-{name}", "string": name, "list": f"len({name})"}.get(type.kind, "0")

    def callable(self, result: Type | None) -> list[Function]:
        world = self.world
        return [
            function
            for function in world.functions
            if function.result == result and world.can_afford(function.cost)
            if world.context.may_panic or not function.may_panic
        ]

    def call(self, type: Type | None, depth: int, passing: str | None = None) -> str | None:
        """`passing` is the argument for the first parameter that has the result's type."""
        fitting = [f for f in self.callable(type) if not passing or type in f.params[f.recursive :]]
        if not fitting:
            return None
        function = self.random.choice(fitting)
        self.world.spend(function.cost)
        arguments = ["2"] * function.recursive
        for param in function.params[function.recursive :]:
            if passing and param == type:
                arguments.append(passing)
                passing = None
            else:
                arguments.append(self.of(param, depth))
        return f"{function.name}({', '.join(arguments)})"

    def _closure_call(self, type: Type, depth: int) -> str | None:
        fitting = [(text, held) for text, held, _ in self.places() if held.kind == "fun"]
        fitting = [(text, held) for text, held in fitting if held.parts[1] == type]
        if not fitting or not self.world.can_afford(CLOSURE_COST - 2):
            return None
        self.world.spend(CLOSURE_COST)
        text, held = self.random.choice(fitting)
        return f"{text}({self.of(held.parts[0], depth)})"


def present_key(map_type: Type) -> str:
    return "1" if map_type.parts[0] is INT else '"a"'
