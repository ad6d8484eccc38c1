"""Well-typed programs that end, print what they hold, and catch all their panics."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from tests.fuzz.probes import probes
from tests.fuzz.statements import Statements
from tests.fuzz.world import ANY, BIGINT, BOOL, FLOAT, INT, STRING, Type, World, list_of

_TOP_LEVEL_BUDGET = 400
_DEPTH = 2


def generate(seed: int, probing: bool = False) -> dict[str, str]:
    """By file name, the program `p<seed>.mochi` and, before it, any library that it imports."""
    random = Random(seed)
    files = {}
    world = World(random, plain_types(random))
    head = []
    if random.random() < 0.3:
        library = World(random, list(world.types))
        files[f"l{seed}.mochi"] = "\n".join(_declarations(library, "export "))
        world.functions = [replace(f, name=f"lib.{f.name}") for f in library.functions]
        head.append(f'import "./l{seed}" as lib')
    head += _declare_types(world)
    lines = [*head, f'print("== {seed}")', *_declarations(world)]
    world.spent, world.budget = 0, _TOP_LEVEL_BUDGET
    statements = Statements(world)
    lines += [statements.one(_DEPTH) for _ in range(random.randint(3, 7))]
    lines += [f"print({v.name})" for v in world.context.variables if v.type.printable]
    lines += probes(world) if probing else []
    return files | {f"p{seed}.mochi": "\n".join(lines) + "\n"}


def plain_types(random: Random) -> list[Type]:
    """A few types, so that values often meet others of their own."""
    scalar = random.choice([INT, INT, STRING, FLOAT, BOOL])
    row = list_of(scalar)
    others = [
        *(list_of(row), list_of(row), list_of(STRING), Type("set", (INT,)), ANY, BIGINT, FLOAT),
        *(Type("map", (STRING, row)), Type("map", (INT, row)), Type("map", (STRING, STRING))),
        *(Type("optional", (row,)), Type("optional", (INT,))),
        *(Type("fun", (INT, INT)), Type("fun", (row, row))),
    ]
    return [INT, STRING, row, row, *random.sample(others, 3)]


def _declare_types(world: World) -> list[str]:
    def parts(count: int) -> tuple[Type, ...]:
        return tuple(world.random.choices([t for t in world.types if t.printable], k=count))

    lines = []
    for _ in range(world.random.randint(0, 2)):
        record = Type("record", parts(world.random.randint(1, 3)), world.fresh("R"))
        fields = ", ".join(f"f{number}: {part}" for number, part in enumerate(record.parts))
        lines.append(f"type {record} {{ {fields} }}")
        world.types += [record, world.random.choice([record, list_of(record)])]
    if world.chance(0.4):
        union = Type("union", parts(2), world.fresh("U"))
        one, more = union.parts
        variants = f"{union}End | {union}One(a: {one}) | {union}More(b: {more}, rest: {union})"
        lines.append(f"type {union} = {variants}")
        world.types.append(union)
    return lines


def _declarations(world: World, visibility: str = "") -> list[str]:
    statements = Statements(world)
    lines = [statements.declaration(-1) for _ in range(world.random.randint(2, 4))]
    return lines + [
        visibility + statements.function(world.random.randint(0, _DEPTH))
        for _ in range(world.random.randint(1, 3))
    ]
