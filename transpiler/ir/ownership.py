"""Which expressions borrow their value, and which operands must own theirs. See `nodes.Share`."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS, VIEW

VIEWS = frozenset(name for name, operation in INTRINSICS.items() if operation.flags & VIEW)
_KEEP_ALL = frozenset((ir.New, ir.NewVariant, ir.ForeignCall, ir.Return, ir.Assign))


def is_borrowed(value: ir.Expr) -> bool:
    if type(value) is ir.Intrinsic:
        return value.op in VIEWS
    if type(value) is ir.Conditional:
        return is_borrowed(value.operands[1])
    return type(value) is ir.Read or type(value) is ir.GetField


def keeps(node: ir.Expr | ir.Stmt, index: int) -> bool:
    """Whether the node stores its operand at `index`, which must then be owned."""
    if type(node) is ir.Intrinsic:
        return index in INTRINSICS[node.op].keeps
    if type(node) is ir.Call:
        return not node.function.params[index].borrowed
    if type(node) is ir.Declare:
        return not node.variable.borrowed
    if type(node) is ir.CallValue or type(node) is ir.SetField:
        return index > 0
    return type(node) in _KEEP_ALL


def is_local(variable: ir.Variable) -> bool:
    """Whether only the statements of one function can read or assign it."""
    return variable.library is None and not variable.captured


def root_of(value: ir.Expr) -> ir.Variable | None:
    """The variable that the value is, or is a part of."""
    while type(value) is ir.GetField or (type(value) is ir.Intrinsic and value.op in VIEWS):
        value = value.operands[0]
    return value.variable if type(value) is ir.Read else None


def place_in(node: ir.Expr) -> ir.Expr:
    """What it shares or moves, or else itself."""
    while type(node) is ir.Move or type(node) is ir.Share:
        node = node.operands[0]
    return node


def variable_in(node: ir.Expr) -> ir.Variable | None:
    """The one that it reads, shares or moves."""
    node = place_in(node)
    return node.variable if type(node) is ir.Read else None


def is_same(one: ir.Expr, other: ir.Expr) -> bool:
    """Whether both are one constant, variable or field, however they take its value."""
    one, other = place_in(one), place_in(other)
    if type(one) is ir.GetField and type(other) is ir.GetField:
        return one.field is other.field and is_same(one.operands[0], other.operands[0])
    if type(one) is ir.Constant and type(other) is ir.Constant:
        return one.type is other.type and one.value == other.value
    return type(one) is ir.Read and type(other) is ir.Read and one.variable is other.variable
