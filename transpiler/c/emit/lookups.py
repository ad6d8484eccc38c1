"""Looking in a map, and optionals."""

from __future__ import annotations

from transpiler.c.emit.frame import ATOM, BORROWED, FREE, ORDER, OWNED, UNARY, WORLD, Value
from transpiler.c.emit.layout import is_counted, suffix
from transpiler.c.emit.operations import container
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.c.emit.expressions import Expressions


def _search(lowering: Expressions, node: ir.Intrinsic) -> tuple[Value, Value]:
    """The address of the key's value or null, and what is at that address."""
    entries, key = lowering.operands(node.operands[:2])
    type_ = entries.type.parts[1]
    code = f"{container(lowering.unit, entries.type)}_find({entries.code}, {key.code})"
    search = Value(code, ty.BOOL).after(entries, key, reads=WORLD)
    name = lowering.frame.temporary(lowering.unit.declare(type_, "*"), "found", search)
    address = Value(name, ty.BOOL)
    address.holds = search.holds
    return address, Value(f"*{name}", type_, BORROWED, "found", UNARY).after(reads=WORLD)


def _kept_alive(result: Value, address: Value) -> Value:
    result.holds = list(dict.fromkeys(result.holds + address.holds))
    return result


def lower_lookup(lowering: Expressions, node: ir.Intrinsic, take: str = "") -> Value:
    """`map.get_or`. With the name of a function that takes, it empties the entry."""
    default = node.operands[2]
    if type(default) is ir.Constant and default.type is not ty.BIGINT and not take:
        values = lowering.operands(node.operands)
        name = container(lowering.unit, values[0].type)
        code = f"{name}_get_or({', '.join(value.code for value in values)})"
        return Value(code, node.type, BORROWED, "found").after(*values, reads=WORLD)
    address, found = _search(lowering, node)
    if take:
        found = Value(f"{take}({address.code})", node.type, OWNED).after(writes=WORLD)
    branches = (lambda: found, lambda: lowering.lower(default))
    return _kept_alive(lowering.choose(address, branches, node.type, True), address)


def lower_find(lowering: Expressions, node: ir.Intrinsic) -> Value:
    address, found = _search(lowering, node)
    # A value that can itself be none is not made optional twice.
    present = found if found.type is node.type else _wrapped(lowering, found, node.type)
    branches = (lambda: present, lambda: lowering.frame.zero(node.type))
    return _kept_alive(lowering.choose(address, branches, node.type, False), address)


def _wrapped(lowering: Expressions, value: Value, type_: ty.Type) -> Value:
    if is_counted(type_):
        return Value(value.code, type_, value.form, value.name, value.binds).after(value)
    return Value(f"({lowering.unit.spell(type_)}){{true, {value.code}}}", type_).after(value)


def lower_wrap(lowering: Expressions, node: ir.Intrinsic) -> Value:
    return _wrapped(lowering, lowering.lower(node.operands[0]), node.type)


def lower_unwrap(lowering: Expressions, node: ir.Intrinsic) -> Value:
    optional, unit = lowering.view(node.operands[0]), lowering.unit
    arguments = f"({optional.code}, {lowering.frame.site(node.line)})"
    if not is_counted(node.type):
        code = f"{unit.type_name(optional.type)}_unwrap{arguments}"
    elif suffix(node.type):
        code = f"mochi_unwrap_string{arguments}"
    else:
        code = f"(({unit.spell(node.type)})mochi_unwrap{arguments})"
    form = FREE if optional.form == FREE and suffix(node.type) else BORROWED
    return Value(code, node.type, form, optional.name).after(optional, writes=ORDER)


def lower_is_none(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value = lowering.view(node.operands[0])
    member = {"_string": ".bits", "_any": ".reference", "": ""}[suffix(value.type)]
    member = member if is_counted(value.type) else ".is_present"
    return Value(f"!{value.within(ATOM)}{member}", ty.BOOL, name="is_none", binds=UNARY).after(
        value
    )
