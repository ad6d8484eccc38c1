"""Which types have values that can change, so that a map or a set must copy such a key."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import types as ty


def is_agent(type_: ty.Type) -> bool:
    """An agent is the same agent whatever its fields hold."""
    fields = type_.fields if isinstance(type_, ty.RecordType) else []
    return bool(fields) and fields[-1].type is ty.MAILBOX


def can_change(
    root: ty.Type, is_assigned: Callable[[ty.RecordType], bool], sets_change: bool = False
) -> bool:
    pending, seen = [root], {root}
    for type_ in pending:
        if sets_change and isinstance(type_, ty.SetType):
            return True
        if is_agent(type_) or isinstance(type_, (ty.SetType, ty.FunctionType, ty.HandleType)):
            continue
        if type_ is ty.ANY or isinstance(type_, (ty.ListType, ty.MapType)):
            return True
        if isinstance(type_, ty.RecordType) and is_assigned(type_):
            return True
        if not isinstance(type_, ty.ForeignType):
            fresh = [inner for inner in ty.contents(type_) if inner not in seen]
            seen.update(fresh)
            pending += fresh
    return False
