"""How code calls the functions of the standard library that provide the IR's operations."""

from __future__ import annotations

from transpiler.ir import types
from transpiler.ir.intrinsics import INTRINSICS

# The runtime's module that holds them.
STANDARD = "standard"


def is_method(op: str) -> bool:
    """Whether it is a method of `Any`, and not a function of that module."""
    return op.startswith("any.")


def entry_name(op: str) -> str:
    return op.removeprefix("any.").replace(".", "_")


def is_owned(op: str, position: int, type_: types.Type) -> bool:
    operation = INTRINSICS[op]
    is_copied = type_ in types.PRIMITIVES or type_ is types.TYPE
    is_kept = position in operation.keeps and not is_method(op)
    return is_copied or is_kept or position == operation.reuses
