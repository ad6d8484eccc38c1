"""Matches the types of an intrinsic's operands and result against its written signature."""

from __future__ import annotations

import re
from functools import cache

from transpiler.ir import types
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.types import Type

# A constructor or a variable, and the patterns of its parts.
Pattern = tuple[str, list["Pattern"]]

_RANGES = {
    "N": (types.INT, types.FLOAT, types.BIGINT, types.BIGRAT, types.ANY),
    "S": (types.INT, types.FLOAT, types.BOOL, types.STRING, types.ANY),
}


def fits_signature(op: str, operands: list[Type], result: Type) -> bool:
    *params, returned = signature_of(op)
    if params and params[-1][0] == "...":
        params += params.pop()[1] * (len(operands) - len(params))
    if len(params) != len(operands):
        return False
    bound: dict[str, Type] = {}
    pairs = zip([*params, returned], [*operands, result], strict=True)
    if not all(_matches(pattern, found, bound) for pattern, found in pairs):
        return False
    return op != "map.find" or result is types.optional_of(bound["V"])


@cache
def signature_of(op: str) -> list[Pattern]:
    """Its operands, and then its result."""
    tokens = re.findall(r"\w+|\.\.\.|\S", f"fun{INTRINSICS[op].signature};")
    return _parse(tokens[::-1])[1]


def _parse(tokens: list[str]) -> Pattern:
    """Takes one pattern off the end of the reversed tokens."""
    name = tokens.pop()
    parts = []
    if tokens[-1] in "(<":
        tokens.pop()
        while tokens[-1] not in ")>":
            parts.append(_parse(tokens))
            if tokens[-1] == ",":
                tokens.pop()
        tokens.pop()
    if name == "fun":
        tokens.pop()
        parts.append(_parse(tokens))
    return (tokens.pop(), [(name, parts)]) if tokens[-1] in ("?", "...") else (name, parts)


def _matches(pattern: Pattern, type: Type, bound: dict[str, Type]) -> bool:
    name, parts = pattern
    if name in _RANGES and type not in _RANGES[name]:
        return False
    if name.isupper():
        return name == "S" or bound.setdefault(name, type) is type
    return (
        name == _constructor(type)
        and len(parts) == len(type.parts)
        and all(_matches(part, inner, bound) for part, inner in zip(parts, type.parts, strict=True))
    )


def _constructor(type: Type) -> str:
    if isinstance(type, types.OptionalType):
        return "?"
    if isinstance(type, types.MapType):
        return "map"
    if isinstance(type, types.ListType):
        return "list"
    return re.split(r"[<(]", type.key, maxsplit=1)[0]
