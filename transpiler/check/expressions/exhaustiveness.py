"""Whether the patterns of a `match` cover every value."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.types import Type

# A constructor with the shapes inside it, or `None` for a pattern that matches anything.
# The constructors of a type are named as `_constructors` names them.
Shape = tuple[object, list["Shape"]] | None

MAX_STEPS = 200_000


class TooComplex(Exception):
    pass


def missing_case(type_: Type, shapes: list[Shape]) -> str | None:
    """A value that no pattern matches, written as a pattern."""
    found = _Search().missing([type_], [[shape] for shape in shapes])
    return None if found is None else found[0]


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

    def missing(self, types: list[Type], rows: list[list[Shape]]) -> list[str] | None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooComplex
        if not rows:
            return ["_"] * len(types)
        if not any(rows[0]):
            return None
        wild = [row[1:] for row in rows if row[0] is None]
        constructors = _constructors(types[0])
        if constructors is None or len(wild) == len(rows):
            rest = self.missing(types[1:], wild)
            return None if rest is None else ["_", *rest]
        by_name: dict[object, list[list[Shape]]] = {}
        for row in rows:
            if row[0] is not None:
                by_name.setdefault(row[0][0], []).append([*row[0][1], *row[1:]])
        for name, inner in constructors.items():
            blanks: list[Shape] = [None] * len(inner)
            matching = by_name.get(name, []) + [blanks + row for row in wild]
            found = self.missing(inner + types[1:], matching)
            if found is not None:
                parts = ", ".join(found[: len(inner)])
                head = f"{name}({parts})" if name and inner else f"{name}{parts}"
                return [head, *found[len(inner) :]]
        return None
