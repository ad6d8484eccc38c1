"""Lowers the expressions that make lists, sets, maps, records and variants."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.constants import bare_constant
from transpiler.rust.emit.layout import PLAIN, Struct
from transpiler.rust.emit.modules import Module, generic_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.rust.emit.expressions import Expressions

# From this many constants on, a literal is a table in the program's data, not code.
_TABLE_SIZE = 8
_TABLE_TYPES = frozenset((*types.PRIMITIVES, types.STRING))


def constructor(module: Module, type: types.Type, name: str, inferred: bool) -> str:
    """The path of an associated function of one of the runtime's generic types."""
    if inferred:
        return f"{generic_name(type)}::{name}"
    return f"{module.spell(type).replace('<', '::<', 1)}::{name}"


def lower_new(lowering: Expressions, node: ir.New, inferred: bool) -> rust.Expr:
    module = lowering.module
    if isinstance(node.type, types.RecordType):
        return _struct(lowering, node.type, module.crate.layouts.structs[node.type.key], node)
    if not node.operands:
        name = "empty" if isinstance(node.type, types.ListType) else "new"
        return rust.Call(constructor(module, node.type, name, inferred))
    table = _table(node)
    if table is not None:
        items = rust.Unary("&", _entries(node, table))
        return rust.Call(constructor(module, node.type, "of", inferred), items)
    values = [lowering.owned(operand) for operand in node.operands]
    return rust.Call(constructor(module, node.type, "from", inferred), _entries(node, values))


def lower_variant(lowering: Expressions, node: ir.NewVariant) -> rust.Expr:
    union, label = node.variant.union, node.variant.name
    enum = lowering.module.crate.layouts.enums[union.key]
    path = f"{lowering.module.spell(union)}::{enum.variant_names[label]}"
    if label not in enum.payloads:
        return rust.Atom(path)
    return rust.Call(path, _struct(lowering, union, enum.payloads[label], node))


def _table(node: ir.New) -> list[rust.Expr] | None:
    constants = [operand for operand in node.operands if type(operand) is ir.Constant]
    is_table = len(constants) == len(node.operands) >= _TABLE_SIZE
    if not is_table or not _TABLE_TYPES.issuperset(node.type.parts):
        return None
    # The first entry gives the others their type.
    first = len(node.type.parts)
    return [bare_constant(constant, index >= first) for index, constant in enumerate(constants)]


def _entries(node: ir.New, values: list[rust.Expr]) -> rust.Expr:
    if isinstance(node.type, types.MapType):
        return rust.Array([rust.Tuple(values[at : at + 2]) for at in range(0, len(values), 2)])
    return rust.Array(values)


def _struct(
    lowering: Expressions, owner: types.NamedType, struct: Struct, node: ir.Expr
) -> rust.Expr:
    values = [lowering.owned(operand) for operand in node.operands]
    return struct_value(lowering.module, owner, struct, values)


def struct_value(
    module: Module, owner: types.NamedType, struct: Struct, values: list[rust.Expr]
) -> rust.Expr:
    fields = [
        (name, rust.Call("Slot::new", value) if label in struct.slots else value)
        for (label, name), value in zip(struct.field_names.items(), values, strict=True)
    ]
    literal = rust.StructLiteral(module.struct_path(owner, struct), fields)
    return literal if struct.form == PLAIN else rust.Call("Ref::new", literal)
