"""A Java result gets its Mochi type from the place that it goes to."""

from __future__ import annotations

from transpiler.check.java.types import natural
from transpiler.check.model import lattice
from transpiler.check.model.host_values import java_type, retyped
from transpiler.ir import foreign
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.foreign import JavaMember
from transpiler.ir.types import Type


def result_of(member: JavaMember, operands: list[ir.Expr], line: int, want: Type | None) -> ir.Expr:
    """A new object stays one, even a `HashMap`. So does a result that is wanted as it is."""
    as_it_is = want is not None and lattice.present(want) is member.result
    keep = as_it_is and not foreign.is_primitive(member.result)
    return ir.ForeignCall(member, operands, member.result if keep else natural(member.result), line)


def uncopied(value: ir.Expr) -> ir.Expr:
    """The Java collection or array itself, in place of a Mochi copy."""
    original = java_type(value)
    is_copy = isinstance(value.type, lattice.CONTAINERS) and isinstance(original, ty.ForeignType)
    return retyped(value, original) if is_copy and original else value
