"""The types, names and limits that a generated program is written within."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from random import Random


@dataclass(frozen=True)
class Type:
    kind: str
    parts: tuple[Type, ...] = ()
    name: str = ""
    # What its literals are written with, if that is not its name.
    maker: str | None = None

    def __str__(self) -> str:
        parts = [str(part) for part in self.parts]
        if self.kind == "optional":
            return f"{parts[0]}?"
        if self.kind == "fun":
            return f"fun({parts[0]}): {parts[1]}"
        return self.name or (f"{self.kind}<{', '.join(parts)}>" if parts else self.kind)

    @property
    def constructor(self) -> str:
        return self.name if self.maker is None else self.maker

    def made(self, literal: str) -> str:
        """A literal that does not name its type in full is cast to it."""
        return literal if self.maker is None else f"({literal} as {self})"

    @property
    def printable(self) -> bool:
        return self.kind != "fun"


INT, FLOAT, BOOL, STRING, BIGINT, ANY = map(
    Type, ("int", "float", "bool", "string", "bigint", "any")
)


def list_of(element: Type) -> Type:
    return Type("list", (element,))


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    assignable: bool


@dataclass(frozen=True)
class Function:
    name: str
    params: tuple[Type, ...]
    result: Type | None
    cost: int
    may_panic: bool
    # Its first argument bounds its depth.
    recursive: bool


@dataclass(frozen=True)
class Context:
    """What the code at some point may do."""

    variables: tuple[Variable, ...] = ()
    # How many times it can run, for each time that its function does.
    repeats: int = 1
    may_panic: bool = False
    in_loop: bool = False
    in_function: bool = False
    in_lambda: bool = False
    result: Type | None = None


@dataclass
class World:
    """A record's `parts` are its fields f0, f1 and so on. A union `U` has the variants `UEnd`,
    `UOne(part 0)` and `UMore(part 1, U)`. No list is empty, and every map has the key 1 or "a"."""

    random: Random
    types: list[Type]
    functions: list[Function] = field(default_factory=list)
    context: Context = field(default_factory=Context)
    # An estimate of the statements that the current function runs, and the most that it may.
    spent: int = 0
    budget: int = 0
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some_type(self) -> Type:
        return self.random.choice(self.types)

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def declare(self, type: Type, assignable: bool = False) -> str:
        variable = Variable(self.fresh("v"), type, assignable)
        self.context = replace(self.context, variables=(*self.context.variables, variable))
        return variable.name

    def can_afford(self, cost: int) -> bool:
        return self.spent + cost * self.context.repeats <= self.budget

    def spend(self, cost: int) -> None:
        self.spent += cost * self.context.repeats

    @contextmanager
    def inside(self, **changes: object) -> Iterator[None]:
        outer, functions = self.context, len(self.functions)
        self.context = replace(outer, **changes)  # type: ignore[arg-type]
        yield
        self.context = outer
        del self.functions[functions:]
