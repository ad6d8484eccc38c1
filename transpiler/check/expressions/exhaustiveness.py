"""Whether the patterns of a `match` cover every value."""

from __future__ import annotations

from collections.abc import Iterator

from transpiler.ir import types as ty
from transpiler.ir.types import Type

# A constructor with the shapes inside it, or `None` for a pattern that matches anything.
# The constructors of a type are named as `_constructors` names them.
Shape = tuple[object, list["Shape"]] | None

MAX_STEPS = 200_000


class TooComplex(Exception):
    pass


def missing_cases(type_: Type, shapes: list[Shape]) -> Iterator[str]:
    """Patterns for the values that none of these matches. Each may raise `TooComplex`."""
    return (found[0] for found in _Search().missing([type_], [[shape] for shape in shapes]))


def _constructors(type_: Type) -> dict[object, list[Type]] | None:
    if type_ is ty.BOOL:
        return {"true": [], "false": []}
    if isinstance(type_, ty.OptionalType):
        return {"none": [], "": [type_.inner]}
    if isinstance(type_, ty.UnionType):
        return {v.name: [field.type for field in v.fields] for v in type_.variants}
    if isinstance(type_, ty.RecordType):
        return {type_.name: [field.type for field in type_.fields]}
    return None


class _Search:
    def __init__(self) -> None:
        self.steps = 0

    def missing(self, types: list[Type], rows: list[list[Shape]]) -> Iterator[list[str]]:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooComplex
        if not rows:
            yield ["_"] * len(types)
            return
        if not any(rows[0]):
            return
        wild = [row[1:] for row in rows if row[0] is None]
        constructors = _constructors(types[0])
        if constructors is None or len(wild) == len(rows):
            for rest in self.missing(types[1:], wild):
                yield ["_", *rest]
            return
        by_name: dict[object, list[list[Shape]]] = {}
        for row in rows:
            if row[0] is not None:
                by_name.setdefault(row[0][0], []).append([*row[0][1], *row[1:]])
        for name, inner in constructors.items():
            blanks: list[Shape] = [None] * len(inner)
            matching = by_name.get(name, []) + [blanks + row for row in wild]
            for found in self.missing(inner + types[1:], matching):
                parts = ", ".join(found[: len(inner)])
                head = f"{name}({parts})" if name and inner else f"{name}{parts}"
                yield [head, *found[len(inner) :]]
