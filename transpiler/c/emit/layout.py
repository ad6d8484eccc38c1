"""How each type is laid out. It depends on the type alone, so files that never meet agree."""

from __future__ import annotations

from transpiler.ir import types as ty
from transpiler.ir.types import Type

NUMBERS = frozenset((*ty.PRIMITIVES, ty.TIME, ty.DURATION))
# The runtime's `mochi_room` has room for an optional of this many.
_MOST_PLAIN_FIELDS = 4


def is_plain(type_: Type) -> bool:
    """A small record of numbers that is never assigned is copied. No other library can have one."""
    return (
        isinstance(type_, ty.RecordType)
        and not type_.mutable
        and 0 < len(type_.fields) <= _MOST_PLAIN_FIELDS
        and all(field.type in NUMBERS for field in type_.fields)
    )


def is_counted(type_: Type) -> bool:
    if isinstance(type_, ty.OptionalType):
        type_ = type_.inner
    return not (type_ in NUMBERS or type_ is ty.UNIT or type_ is ty.TYPE or is_plain(type_))


def suffix(type_: Type) -> str:
    """What ends the names of the runtime's functions that share, take and assign such a value."""
    if isinstance(type_, ty.OptionalType):
        type_ = type_.inner
    return "_string" if type_ is ty.STRING else "_any" if type_ is ty.ANY else ""
