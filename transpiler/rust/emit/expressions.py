"""Lowers expressions.

What the IR borrows, Rust borrows too wherever it can never change. What is in an assignable place
is cloned out of it, or worked on in place, so that safe Rust needs no borrow flag.
"""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.constants import is_static_text, lower_constant
from transpiler.rust.emit.construction import lower_new, lower_variant
from transpiler.rust.emit.intrinsics import lower_intrinsic
from transpiler.rust.emit.modules import argument_groups
from transpiler.rust.emit.places import lower_loan, take
from transpiler.rust.emit.printer import quote
from transpiler.rust.emit.scope import PLACE, REFERENCE, Scope, is_reference

# A Rust expression is an owned value, names a value that it may not move, or is a reference.
OWNED, NAMED, BORROWED = range(3)
Lowered = tuple[rust.Expr, int]


class Expressions:
    """With `inferred`, the context fixes the type, so a literal need not say it."""

    __slots__ = ("lower_closure", "module", "scope")

    def __init__(self, scope: Scope, lower_closure: Callable[[ir.Closure], rust.Expr]) -> None:
        self.scope = scope
        self.module = scope.module
        self.lower_closure = lower_closure

    def lower(self, node: ir.Expr, inferred: bool = False) -> Lowered:
        return _LOWERINGS[type(node)](self, node, inferred)

    def owned(self, node: ir.Expr, inferred: bool = True) -> rust.Expr:
        value, form = self.lower(node, inferred)
        if form == OWNED:
            return value
        if _is_copy(node.type):
            return value if form == NAMED else rust.Unary("*", value)
        return rust.MethodCall(value, "clone")

    def borrowed(self, node: ir.Expr, inferred: bool = True) -> rust.Expr:
        if type(node) is ir.Constant and _is_static(node):
            return rust.Call("text!", rust.Unary("&", rust.Atom(quote(str(node.value)))))
        value, form = self.lower(node, inferred)
        if form == NAMED and type(node) is ir.Read and _is_worth_a_register(node.variable):
            value = rust.Block([], value)
        return value if form == BORROWED else rust.Unary("&", value)

    def text(self, node: ir.Expr) -> rust.Expr:
        """Something that coerces to `&str`."""
        if type(node) is ir.Constant and isinstance(node.value, str):
            return rust.Atom(quote(node.value))
        return self.borrowed(node)

    def operand(self, node: ir.Expr, inferred: bool = False) -> rust.Expr:
        """For an operator, which does not move what it compares."""
        value, form = self.lower(node, inferred)
        return rust.Unary("*", value) if form == BORROWED else value

    def receiver(self, node: ir.Expr) -> rust.Expr:
        return self.borrowed(node) if _is_static(node) else self.lower(node)[0]

    def in_place(self, node: ir.Expr) -> rust.Expr:
        """A receiver for the methods that lists and strings also have where they are stored."""
        return self.place(node) or self.receiver(node)

    def place(self, node: ir.Expr) -> rust.Expr | None:
        """The runtime's `Place` that the node reads, if it reads one."""
        if type(node) is ir.Read:
            binding = self.scope.find(node.variable)
            if binding.kind == PLACE and not binding.starts_absent:
                return rust.Atom(binding.name)
        elif type(node) is ir.GetField and self._is_slot(node):
            return self.field(node.operands[0], node.field)
        elif type(node) is ir.Intrinsic and node.op == "list.get":
            items, index = node.operands
            site = self.scope.site(node.line)
            return rust.MethodCall(self.in_place(items), "at", self.owned(index), site)
        return None

    def field(self, record: ir.Expr, field: types.Field) -> rust.Expr:
        struct = self.module.crate.layouts.structs[record.type.key]
        return rust.Field(self.receiver(record), struct.field_names[field.name])

    def is_lasting(self, node: ir.Expr) -> bool:
        """Whether a reference to it can outlive its statement."""
        if type(node) is ir.Read:
            return self.scope.find(node.variable).kind != PLACE
        if type(node) is ir.GetField:
            return not self._is_slot(node) and self.is_lasting(node.operands[0])
        is_unwrap = type(node) is ir.Intrinsic and node.op == "optional.unwrap"
        return is_unwrap and self.is_lasting(node.operands[0])

    def _is_slot(self, node: ir.GetField) -> bool:
        struct = self.module.crate.layouts.structs[node.operands[0].type.key]
        return node.field.name in struct.slots

    def _read(self, node: ir.Read, inferred: bool) -> Lowered:
        binding = self.scope.find(node.variable)
        name = rust.Atom(binding.name)
        if binding.kind == PLACE:
            value = rust.MethodCall(name, "read")
            return (rust.Call("rt::assigned", value) if binding.starts_absent else value), OWNED
        if binding.starts_absent:
            return rust.Call("rt::assigned", rust.MethodCall(name, "as_ref")), BORROWED
        if node.type in types.PRIMITIVES:
            return name, NAMED
        return name, BORROWED if binding.kind == REFERENCE else NAMED

    def _get_field(self, node: ir.GetField, inferred: bool) -> Lowered:
        field = self.field(node.operands[0], node.field)
        return (rust.MethodCall(field, "read"), OWNED) if self._is_slot(node) else (field, NAMED)

    def _intrinsic(self, node: ir.Intrinsic, inferred: bool) -> Lowered:
        if node.op != "optional.unwrap":
            return lower_intrinsic(self, node, inferred), OWNED
        optional, form = self.lower(node.operands[0])
        site = self.scope.site(node.line)
        if form == OWNED or (form == NAMED and _is_copy(node.type)):
            return rust.Call("rt::unwrap", optional, site), OWNED
        return rust.Call("rt::unwrap", rust.MethodCall(optional, "as_ref"), site), BORROWED

    def _call(self, node: ir.Call, inferred: bool) -> Lowered:
        arguments = [
            self.borrowed(argument) if is_reference(parameter) else self.owned(argument)
            for parameter, argument in zip(node.function.params, node.operands, strict=True)
        ]
        if self.module.crate.takes_caller(node.function):
            arguments.append(self.scope.site(node.line))
        return rust.Call(self.module.function_path(node.function), *arguments), OWNED

    def _call_value(self, node: ir.CallValue, inferred: bool) -> Lowered:
        function = self.receiver(node.operands[0])
        values = [self.owned(argument) for argument in node.operands[1:]]
        first, *rest = (rust.Tuple(values[group]) for group in argument_groups(len(values)))
        arguments: rust.Expr = first
        for group in rest:
            arguments = rust.Call("rt::More", arguments, group)
        return rust.MethodCall(function, "call", arguments), OWNED

    def _conditional(self, node: ir.Conditional, inferred: bool) -> Lowered:
        condition = self.owned(node.operands[0])
        then = rust.Block([], self.owned(node.operands[1], inferred))
        otherwise = rust.Block([], self.owned(node.operands[2], inferred))
        return rust.If(condition, then, otherwise), OWNED

    def _logic(self, node: ir.Logic, inferred: bool) -> Lowered:
        left, right = map(self.owned, node.operands)
        return rust.Binary(left, node.op, right), OWNED

    def _move(self, node: ir.Move, inferred: bool) -> Lowered:
        source = node.operands[0]
        if node in self.scope.loans:
            return lower_loan(self, node), OWNED
        if type(source) is ir.Read and self.scope.find(source.variable).kind != PLACE:
            return self._move_local(source, node.guarded), OWNED
        taken = self._take(node) if _can_be_taken(node.type) else None
        if taken is None:
            return self.owned(source), OWNED
        if node.guarded and self.module.crate.loans.is_observed:
            shared = rust.Block([], self.owned(source))
            taken = rust.If(rust.Call("rt::is_unobserved"), rust.Block([], taken), shared)
        return taken, OWNED

    def _move_local(self, source: ir.Read, guarded: bool) -> rust.Expr:
        binding = self.scope.find(source.variable)
        name = rust.Atom(binding.name)
        if guarded or binding.kind == REFERENCE:
            return self.owned(source)
        if binding.starts_absent:
            return rust.Call("rt::assigned", rust.MethodCall(name, "take"))
        if binding.depth == self.scope.depth:
            return name
        if source.variable.reassigned and _can_be_taken(source.type):
            return rust.Call("core::mem::take", rust.Unary("&mut ", name))
        return self.owned(source)

    def _take(self, node: ir.Move) -> rust.Expr | None:
        source = node.operands[0]
        if type(source) is ir.Intrinsic and source.op == "map.get_or":
            return lower_intrinsic(self, source, inferred=False, op="map.take_or")
        place = self.place(source)
        return place and take(place, is_noted=node in self.module.crate.loans.noted)


def _is_static(node: ir.Expr) -> bool:
    return type(node) is ir.Constant and isinstance(node.value, str) and is_static_text(node.value)


def _is_worth_a_register(variable: ir.Variable) -> bool:
    """Then a copy is lent, since a variable whose address is taken is stored at each change."""
    return variable.reassigned and variable.type in types.PRIMITIVES


def _is_copy(type_: types.Type) -> bool:
    if isinstance(type_, types.OptionalType):
        type_ = type_.inner
    return type_ in types.PRIMITIVES or type_ in (types.TIME, types.DURATION, types.TYPE)


def _can_be_taken(type: types.Type) -> bool:
    """Whether moving it saves a copy, and something free can be left in its place."""
    return isinstance(type, (types.ListType, types.SetType)) or type in (types.STRING, types.ANY)


_LOWERINGS: dict[type, Callable[..., Lowered]] = {
    ir.Constant: lambda self, node, inferred: (lower_constant(node, self.module, inferred), OWNED),
    ir.Read: Expressions._read,
    ir.GetField: Expressions._get_field,
    ir.Intrinsic: Expressions._intrinsic,
    ir.Call: Expressions._call,
    ir.CallValue: Expressions._call_value,
    ir.Closure: lambda self, node, inferred: (self.lower_closure(node), OWNED),
    ir.New: lambda self, node, inferred: (lower_new(self, node, inferred), OWNED),
    ir.NewVariant: lambda self, node, inferred: (lower_variant(self, node), OWNED),
    ir.Conditional: Expressions._conditional,
    ir.Logic: Expressions._logic,
    ir.Share: lambda self, node, inferred: (self.owned(node.operands[0], inferred), OWNED),
    ir.Move: Expressions._move,
}
