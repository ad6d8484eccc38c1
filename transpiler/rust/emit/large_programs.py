"""What rustc and LLVM need to be told about large functions and deep types."""

from __future__ import annotations

from collections.abc import Mapping

from transpiler.analysis.cycles import components
from transpiler.ir import types
from transpiler.ir.program import Function
from transpiler.ir.walk import walk
from transpiler.rust.emit import tree as rust

_LARGE_FUNCTION_NODES = 500
_DEFAULT_LIMIT = 128
# The runtime's own structs lie between a map or a record and what it holds.
_STEPS_IN_A_TYPE = 12


def keep_signature(name: str, function: Function, body: rust.Block) -> None:
    """Takes the address of a large function, so that LLVM leaves its parameters as they are.

    To pass what a reference points to in its place, LLVM would search the whole function for
    each use of the reference: ten seconds for a `match` of 250 strings, to save two loads.
    """
    has_pointers = any(each.type not in types.PRIMITIVES for each in function.params)
    if has_pointers and sum(1 for _ in walk(function.body)) > _LARGE_FUNCTION_NODES:
        address = rust.Atom(f"self::{name} as *const ()")
        body.statements.insert(0, rust.Call("std::hint::black_box", address))


def recursion_limit(used: Mapping[str, types.Type]) -> int:
    """rustc follows a type's fields to the end, and by default gives up after some 40 records."""
    edges = {key: [inner.key for inner in types.contents(each)] for key, each in used.items()}
    depths: dict[str, int] = {}
    for component in components(edges):
        below = (depths.get(inner, 0) for key in component for inner in edges[key])
        depths |= dict.fromkeys(component, len(component) + max(below, default=0))
    return _STEPS_IN_A_TYPE * max(depths.values(), default=0)


def limit_attribute(limit: int) -> list[rust.Item]:
    """For the root of a crate."""
    return [rust.Lines(f'#![recursion_limit = "{limit}"]')] if limit > _DEFAULT_LIMIT else []
