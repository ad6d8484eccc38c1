"""A program as a row of declarations, each of which uses only those before it.

Every name in it is a letter and a number, which `TOKEN` finds, so that it can be renamed as text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from random import Random

from tests.fuzz.generator import plain_types
from tests.fuzz.statements import Statements
from tests.fuzz.world import BOOL, INT, STRING, Function, Type, World, list_of

TOKEN = re.compile(r"\b[A-Za-z]\d+(?:End|One|More)?\b")
# The fields f0 to f9 come before every other name.
FIRST_NUMBER = 10
_TOP_LEVEL_BUDGET = 120

# What a generic function does with its parameter `@`, of the type T.
_GENERIC_USES = [
    "print(@, [@] == [@], len(distinct([@, @])))",
    "print(((@ as any) as T), Some(@))",
    "print((fun(x: T): T => x)(@), {held: @})",
    'print(Ok(@) as Result<T, string>, Err("no") as Result<T, string>)',
    "type # { f0: T }\nprint(# { f0: @ })",
    'print({"k": [@]}, (Some(@) as any) as Option<T>)',
]


@dataclass(frozen=True)
class Declaration:
    # One of: record, union, alias, function, variable.
    kind: str
    name: str
    text: str

    @property
    def variants(self) -> list[str]:
        return [self.name + end for end in ("End", "One", "More") if self.kind == "union"]


@dataclass
class Draft:
    declarations: list[Declaration]
    # The top level of the program's own file, after its declarations.
    statements: str


def draft(seed: int, random: Random) -> Draft:
    world = World(random, plain_types(random), names=FIRST_NUMBER, budget=_TOP_LEVEL_BUDGET)
    writer = _Writer(world)
    for _ in range(random.randint(2, 4)):
        random.choice([writer.record, writer.record, writer.union, writer.union, writer.alias])()
        if world.chance(0.5):
            writer.compound()
    for _ in range(random.randint(3, 6)):
        random.choice([writer.variable, writer.function, writer.function, writer.generic])()
    return Draft(writer.declarations, "\n".join([*writer.uses(), f'print("== {seed}")']))


class _Writer:
    def __init__(self, world: World) -> None:
        self.world = world
        self.random = world.random
        self.statements = Statements(world)
        self.declarations: list[Declaration] = []

    def _add(self, kind: str, name: str, text: str) -> None:
        self.declarations.append(Declaration(kind, name, text))

    def _exact_type(self) -> Type:
        """One whose every expression has it, so that a type argument is inferred as it."""
        types = [t for t in self.world.types if t.kind not in ("optional", "any", "fun")]
        return self.random.choice(types + [each for each in types if each.name] * 2)

    def _parts(self, count: int) -> tuple[Type, ...]:
        return tuple(self.random.choices([t for t in self.world.types if t.printable], k=count))

    def _instances(self, kind: str, name: str, rest: tuple[Type, ...]) -> list[Type]:
        """Of a generic type, whose first part is its parameter."""
        arguments = dict.fromkeys(self._exact_type() for _ in range(2))
        return [Type(kind, (each, *rest), f"{name}<{each}>", name) for each in arguments]

    def _offer(self, name: str, params: tuple[Type, ...], result: Type) -> None:
        self.world.functions.append(Function(name, params, result, 2, False, False))

    def record(self) -> None:
        world, name = self.world, self.world.fresh("R")
        first, *rest = parts = self._parts(self.random.randint(1, 3))
        generic = world.chance(0.4)
        header, held, own = (f"{name}<T>", "T", "<T>") if generic else (name, first, "")
        made = self._instances("record", name, parts[1:]) if generic else []
        made = made or [Type("record", parts, name)]
        fields = [f"f{number}: {part}" for number, part in enumerate([held, *rest])]
        method, reader = world.fresh("m"), world.fresh("f")
        members = [*fields, f"fun {method}(): {held} {{ return f0 }}"]
        self._add("record", name, "\n".join([f"type {header} {{", *members, "}"]))
        body = f"{{\nreturn r.{method}()\n}}"
        self._add("function", reader, f"fun {reader}{own}(r: {header}): {held} {body}")
        for each in made:
            self._offer(reader, (each,), each.parts[0])
        world.types += made

    def union(self) -> None:
        name, parts = self.world.fresh("U"), self._parts(2)
        generic = self.world.chance(0.4)
        header, held = (f"{name}<T>", "T") if generic else (name, parts[0])
        more = f"{name}More(f1: {parts[1]}, f2: {header})"
        self._add("union", name, f"type {header} = {name}End | {name}One(f0: {held}) | {more}")
        made = self._instances("union", name, parts[1:]) if generic else []
        self.world.types += made or [Type("union", parts, name)]

    def alias(self) -> None:
        name, element = self.world.fresh("A"), self._exact_type()
        if self.world.chance(0.5):
            self._add("alias", name, f"type {name}<T> = list<T>")
            self.world.types.append(Type("list", (element,), f"{name}<{element}>"))
        else:
            self._add("alias", name, f"type {name} = list<{element}>")
            self.world.types.append(Type("list", (element,), name))

    def compound(self) -> None:
        """A type that no library declares, made of ones that some do."""
        one, other = self._exact_type(), self._exact_type()
        result = _result(one, other)
        anonymous = Type("record", (one, other), f"{{f0: {one}, f1: {other}}}", "")
        choices = [result, result, anonymous, anonymous, list_of(one), Type("fun", (one, other))]
        choices += [Type("optional", (one,)), Type("map", (STRING, one))]
        self.world.types.append(self.random.choice(choices))

    def variable(self) -> None:
        text = self.statements.declaration(-1)
        self._add("variable", self.world.context.variables[-1].name, text)

    def function(self) -> None:
        world = self.world
        text = self.statements.function(self.random.randint(0, 1))
        plain = world.functions[-1]
        if not plain.recursive and world.chance(0.5):
            carried, (header, body) = world.fresh("v"), text.split("\n", 1)
            header = header.replace("(", f"<T>({carried}: T, ", 1)
            text = "\n".join([header, self._generic_use(carried), body])
            world.functions[-1:] = [
                replace(plain, params=(self._exact_type(), *plain.params)) for _ in range(2)
            ]
        self._add("function", plain.name, text)

    def _generic_use(self, parameter: str) -> str:
        use = self.random.choice(_GENERIC_USES)
        return use.replace("@", parameter).replace("#", self.world.fresh("R"))

    def generic(self) -> None:
        name, given = self.world.fresh("f"), self.world.fresh("v")
        error = self._exact_type()
        with self.world.inside(in_function=True, in_lambda=True):
            values = self.statements.expressions
            test, failure = values.exact(BOOL, 1), values.exact(error, 0)
        lines = [
            f"fun {name}<T>({given}: T): Result<T, {error}> {{",
            self._generic_use(given),
            f"if {test} {{ return Err({failure}) }}\nreturn Ok({given})\n}}",
        ]
        self._add("function", name, "\n".join(lines))
        for argument in (self._exact_type(), self.random.choice([INT, STRING])):
            self.world.types.append(_result(argument, error))
            self._offer(name, (argument,), self.world.types[-1])

    def uses(self) -> list[str]:
        """Calls every function, and shows every variable, as well as doing what chance gives."""
        world, values = self.world, self.statements.expressions
        world.spent = 0
        lines = [self.statements.one(1) for _ in range(self.random.randint(1, 3))]
        for function in list(world.functions):
            params = function.params[function.recursive :]
            arguments = ["2"] * function.recursive + [values.of(param, 0) for param in params]
            call = f"{function.name}({', '.join(arguments)})"
            shown = f"print({call})" if function.result and function.result.printable else call
            lines.append(f'try {{ {shown} }} catch code {{ print("panic", code) }}')
        return lines + [f"print({v.name})" for v in world.context.variables if v.type.printable]


def _result(value: Type, error: Type) -> Type:
    return Type("result", (value, error), f"Result<{value}, {error}>", "")
