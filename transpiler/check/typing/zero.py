"""The value that a variable has before it is given one."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import Type
from transpiler.syntax import tree

_CONSTANTS: dict[Type, int | float | str | None] = {
    ty.INT: 0,
    ty.BIGINT: 0,
    ty.FLOAT: 0.0,
    ty.BOOL: False,
    ty.STRING: "",
    ty.ANY: None,
}
# Records of records would otherwise give code that is exponential in their depth.
_MAX_PARTS = 2_000


def zero_value(cx: Body, type_: Type, node: tree.Node) -> ir.Expr | None:
    """Channels, agents and records that always contain themselves have none."""
    return _Zeros(cx, node).of(type_)


def zero_or_panic(cx: Body, type_: Type, node: tree.Node, code: int, message: str) -> ir.Expr:
    return zero_value(cx, type_, node) or cx.at(node).panic(code, message, type_)


class _Zeros:
    def __init__(self, cx: Body, node: tree.Node) -> None:
        self.cx = cx
        self.node = node
        self.at = cx.at(node)
        self.inside: set[Type] = set()
        self.parts = 0

    def of(self, type_: Type) -> ir.Expr | None:
        self.parts += 1
        if type_ in _CONSTANTS or isinstance(type_, ty.OptionalType):
            return ir.Constant(_CONSTANTS.get(type_), type_)
        if isinstance(type_, ty.ListType | ty.SetType | ty.MapType):
            return ir.New(type_, [])
        if type_ is ty.BIGRAT:
            return self.at.convert(build.integer(0), type_)
        if type_ is ty.TIME or type_ is ty.DURATION:
            return self.at.op(f"{type_}.from_nanos", type_, build.integer(0))
        if isinstance(type_, ty.FunctionType):
            params = [ir.Variable("argument", param) for param in type_.params]
            failure = self.at.panic(1, "the function has not been assigned", type_.result)
            return self.cx.closure(params, failure, self.node)
        if type_ in self.inside or self.parts > _MAX_PARTS:
            return None
        self.inside.add(type_)
        value = self._declared(type_)
        self.inside.remove(type_)
        return value

    def _declared(self, type_: Type) -> ir.Expr | None:
        if isinstance(type_, ty.RecordType):
            values = self._fields(type_.fields)
            return None if values is None else ir.New(type_, values)
        if isinstance(type_, ty.UnionType):
            for variant in sorted(type_.variants, key=lambda variant: bool(variant.fields)):
                values = self._fields(variant.fields)
                if values is not None:
                    return ir.NewVariant(variant, values)
        return None

    def _fields(self, fields: list[ty.Field]) -> list[ir.Expr] | None:
        values = [value for field in fields if (value := self.of(field.type)) is not None]
        return values if len(values) == len(fields) else None
