"""Lowers expressions."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.program import Function
from transpiler.jvm.emit import arrays, containers, extremes, literals, tree
from transpiler.jvm.emit.intrinsics import LOWERINGS
from transpiler.jvm.emit.layout import Layout
from transpiler.jvm.emit.scope import Scope, is_cell
from transpiler.jvm.emit.types import Types, bare, grows_in_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from transpiler.jvm.emit.interop import Bridges

_CAST_ONLY_FOR_OVERLOADS = (ir.Constant, ir.Closure, ir.NewVariant, ir.Read)
_CODE_POINTS = {"string.get": "codePoint", "string.character": "codePointOrNone"}
_SIZES = ("list.length", "string.length")
_LINEAR = {"add": "+", "subtract": "-", "multiply": "*"}


class Expressions:
    """For one class. `Statements` completes it, since a closure has statements inside."""

    __slots__ = (
        "bridges",
        "depth",
        "inline_items",
        "layout",
        "line_offset",
        "scope",
        "types",
        "unit",
    )

    def __init__(self, layout: Layout, types: Types, scope: Scope, line_offset: int) -> None:
        self.layout = layout
        self.types = types
        self.unit = types.unit
        self.scope = scope
        self.line_offset = line_offset
        self.bridges: Bridges | None = None
        # How many items of constant containers the current method has spelled out.
        self.inline_items = 0
        # In a function that counts its recursion: the first of its cycle, and the count's name.
        self.depth: tuple[Function, str] | None = None

    def body(self, function: Function) -> tuple[list[str], list[tree.Stmt]]:
        """The parameters and the statements."""
        raise NotImplementedError

    def line(
        self, node: ir.Stmt | ir.Intrinsic | ir.Call | ir.CallValue | ir.ForeignCall | Function
    ) -> int:
        return max(node.line + self.line_offset, 0)

    def value(self, node: ir.Expr) -> tree.Expr:
        """It has exactly the Java type of the node's type, so it picks the right overload."""
        return _LOWER[type(node)](self, node)

    def values(self, nodes: list[ir.Expr]) -> list[tree.Expr]:
        return [_LOWER[type(node)](self, node) for node in nodes]

    def assigned(self, node: ir.Expr) -> tree.Expr:
        """For where Java converts to the type by itself."""
        node = bare(node)
        if type(node) is ir.Intrinsic and node.op == "any.box":
            content = node.operands[0]
            if not grows_in_place(content.type):
                self.types.classes.boxed.add(content.type)
                return self.value(content)
        value = self.value(node)
        if isinstance(value, tree.Cast) and type(node) in _CAST_ONLY_FOR_OVERLOADS:
            return value.operand
        return value

    def index(self, node: ir.Expr) -> tree.Expr:
        """An `int` if it is made from lengths or `int` counters and is never negative."""
        ranges = self.layout.ranges
        narrow = self._is_counted(node) and ranges.fits(node) and ranges.of(node)[0] >= 0
        return self.narrowed(node) if narrow else self.value(node)

    def _is_counted(self, node: ir.Expr) -> bool:
        if type(node) is ir.Read:
            return node.variable in self.scope.counters
        if type(node) is not ir.Intrinsic:
            return False
        is_linear = node.op in _LINEAR and any(map(self._is_counted, node.operands))
        return is_linear or node.op in _SIZES

    def narrowed(self, node: ir.Expr) -> tree.Expr:
        """As an `int`, which its value must fit. A part that overflows cancels out."""
        if type(node) is ir.Constant and self.layout.ranges.fits(node):
            return tree.Atom(str(node.value))
        if type(node) is ir.Intrinsic and node.op in _LINEAR:
            left, right = map(self.narrowed, node.operands)
            return tree.Binary(left, _LINEAR[node.op], right)
        if type(node) is ir.Intrinsic and node.op in _SIZES and not self.builder(node.operands[0]):
            return arrays.size(self.value(node.operands[0]), node.operands[0].type)
        value = self.value(node)
        if type(node) is ir.Read and isinstance(value, tree.Cast):
            return value.operand
        return tree.Cast("int", value)

    def as_object(self, node: ir.Expr, last: ir.Expr) -> tree.Expr:
        """For a parameter of type `Object` that has no overloads, and does not keep the value.

        A list is still shared unless it is the call's `last` operand, as another could lengthen it.
        """
        value = bare(node)
        if type(value) is ir.Intrinsic and value.op == "any.box":
            value = value.operands[0]
            value = value.operands[0] if type(value) is ir.Share and node is last else value
            self.types.classes.boxed.add(value.type)
        return self.value(value)

    def as_objects(self, nodes: list[ir.Expr]) -> list[tree.Expr]:
        return [self.as_object(node, nodes[-1]) for node in nodes]

    def code_point(self, node: ir.Expr) -> tree.Expr | None:
        """A string as an `int`, if it is known to be one code point long, or else empty: -1."""
        node = bare(node)
        if type(node) is ir.Constant and isinstance(node.value, str) and len(node.value) == 1:
            return literals.code_point(node.value)
        if type(node) is ir.Read and node.variable in self.scope.code_points:
            return tree.Atom(self.scope.variables[node.variable])
        if type(node) is ir.Intrinsic and node.op in _CODE_POINTS:
            text, index = self.value(node.operands[0]), self.index(node.operands[1])
            return tree.Call(text, _CODE_POINTS[node.op], [index], self.line(node))
        if type(node) is ir.Conditional and self.is_code_point(node):
            then, otherwise = map(self.code_point, node.operands[1:])
            assert then and otherwise
            return tree.Conditional(self.value(node.operands[0]), then, otherwise)
        return None

    def is_code_point(self, node: ir.Expr) -> bool:
        node = bare(node)
        if type(node) is ir.Constant:
            return isinstance(node.value, str) and len(node.value) == 1
        if type(node) is ir.Read:
            return node.variable in self.scope.code_points
        if type(node) is ir.Conditional:
            return all(map(self.is_code_point, node.operands[1:]))
        return type(node) is ir.Intrinsic and node.op in _CODE_POINTS

    def builder(self, text: ir.Expr) -> tree.Expr | None:
        """The `StrBuilder` that holds it, which knows its length without making a string."""
        text = bare(text)
        if type(text) is ir.Read and text.variable in self.scope.builders:
            return self.place(text.variable)
        return None

    def member(self, member: Function | ir.Variable) -> tuple[tree.Expr | None, str]:
        """The class to name, unless it is this one, and the member's name."""
        owner, name = self.layout.place(member)
        if owner == self.unit.qualified_name:
            return None, name
        return tree.Atom(self.unit.name_of(owner)), name

    def place(self, variable: ir.Variable) -> tree.Expr:
        if variable.library is not None:
            owner, name = self.member(variable)
            return tree.Select(owner, name) if owner else tree.Atom(name)
        name = self.scope.variables[variable]
        return tree.Atom(f"{name}.value" if is_cell(variable) else name)

    def shared(self, value: tree.Expr, type: ty.Type) -> tree.Expr:
        return self.unit.call("Sharing.share", [value]) if grows_in_place(type) else value

    def _constant(self, node: ir.Constant) -> tree.Expr:
        value = node.value
        if value is None:
            return tree.Cast(self.types.java(node.type), tree.NULL)
        if isinstance(value, str):
            return literals.string_constant(self.unit, value)
        if node.type is ty.INT:
            return tree.Atom(f"{value}L")
        if node.type is ty.BOOL:
            return tree.TRUE if value else tree.FALSE
        if node.type is ty.BIGINT:
            return literals.bigint_constant(self.unit, int(value))
        return literals.float_literal(self.unit, value)

    def _read(self, node: ir.Read) -> tree.Expr:
        place = self.place(node.variable)
        if node.variable in self.scope.code_points:
            return self.unit.call("Str.ofCodePoint", [place])
        if node.variable in self.scope.counters:
            return tree.Cast("long", place)
        if node.variable in self.scope.builders:
            return tree.Call(place, "text", [])
        return place

    def _get_field(self, node: ir.GetField) -> tree.Expr:
        record = node.operands[0]
        name = self.layout.names.field(node.field.name)
        if isinstance(record.type, ty.RecordType) and not record.type.mutable:
            return tree.Call(self.value(record), name, [])
        return tree.Select(self.value(record), name)

    def _intrinsic(self, node: ir.Intrinsic) -> tree.Expr:
        return LOWERINGS[node.op](self, node)

    def _call(self, node: ir.Call) -> tree.Expr:
        owner, name = self.member(node.function)
        arguments = [self.assigned(operand) for operand in node.operands]
        cycle = self.layout.counted.get(node.function)
        if self.depth and self.depth[0] == cycle:
            depth = [tree.Atom(self.depth[1])]
            arguments.append(self.unit.call("DeepThread.deeper", [*depth], self.line(node)))
        elif cycle is not None:
            arguments.append(tree.Atom("0"))
        return tree.Call(owner, name, arguments, self.line(node))

    def _call_value(self, node: ir.CallValue) -> tree.Expr:
        function = self.value(node.operands[0])
        arguments = [self.assigned(operand) for operand in node.operands[1:]]
        return tree.Call(function, "call", arguments, self.line(node))

    def _foreign_call(self, node: ir.ForeignCall) -> tree.Expr:
        from transpiler.jvm.emit.interop import Bridges

        self.bridges = self.bridges or Bridges(self.types)
        self.types.classes.boxed.update((node.type, *(operand.type for operand in node.operands)))
        return self.bridges.call(node, self.values(node.operands), self.line(node))

    def _closure(self, node: ir.Closure) -> tree.Expr:
        name, depth, self.depth = self.types.java(node.type), self.depth, None
        closure = tree.Cast(name, tree.Lambda(*self.body(node.function)))
        self.depth = depth
        return closure

    def _new(self, node: ir.New) -> tree.Expr:
        if isinstance(node.type, ty.RecordType):
            made = tree.New(self.types.java(node.type), self.values(node.operands))
            if node in self.layout.library.open_agents:
                made.arguments[-1] = tree.Call(made.arguments[-1], "sharingState", [])
            return made
        return containers.new_container(self, node)

    def _new_variant(self, node: ir.NewVariant) -> tree.Expr:
        name = self.types.variant(node.variant)
        operands = self.values(node.operands)
        value = tree.New(name, operands) if operands else tree.Atom(f"{name}.INSTANCE")
        return tree.Cast(self.types.java(node.type), value)

    def _conditional(self, node: ir.Conditional) -> tree.Expr:
        if method := extremes.chosen_by(node):
            owner = tree.Atom(self.unit.name_of("java.lang.Math"))
            return tree.Call(owner, method, self.values(node.operands[1:]))
        return tree.Conditional(*self.values(node.operands))

    def _logic(self, node: ir.Logic) -> tree.Expr:
        left, right = self.values(node.operands)
        return tree.Binary(left, node.op, right)

    def _share(self, node: ir.Share) -> tree.Expr:
        return self.shared(self.value(node.operands[0]), node.type)

    def _move(self, node: ir.Move) -> tree.Expr:
        place = node.operands[0]
        value = self.value(place)
        if not grows_in_place(node.type):
            return value
        if type(place) is ir.Intrinsic and place.op == "list.get" and isinstance(value, tree.Call):
            value.name = "take"
        return self.unit.call("Sharing.moveGuarded", [value]) if node.guarded else value


_LOWER: dict[type, Callable[[Expressions, Any], tree.Expr]] = {
    ir.Constant: Expressions._constant,
    ir.Read: Expressions._read,
    ir.GetField: Expressions._get_field,
    ir.Intrinsic: Expressions._intrinsic,
    ir.Call: Expressions._call,
    ir.CallValue: Expressions._call_value,
    ir.ForeignCall: Expressions._foreign_call,
    ir.Closure: Expressions._closure,
    ir.New: Expressions._new,
    ir.NewVariant: Expressions._new_variant,
    ir.Conditional: Expressions._conditional,
    ir.Logic: Expressions._logic,
    ir.Share: Expressions._share,
    ir.Move: Expressions._move,
}
