"""Lowers the making of lists, sets and maps, and the operations on them."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.ownership import is_borrowed, is_same
from transpiler.jvm.emit import literals, tree
from transpiler.jvm.emit.entries import increment
from transpiler.jvm.emit.types import PRIMITIVE_NAMES, bare, is_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit.expressions import Expressions
    from transpiler.jvm.emit.intrinsics import Lowering

# The passes count a container of constants as one node, so a method spells out only this many
# of their items. The other containers are copied from static fields.
_INLINE_ITEMS = 200
_LONGEST_CHAIN = 50
_PACKABLE = ty.PRIMITIVES | {ty.STRING}
_TO_THE_END = 2**63 - 1


def claim_room_in_line(lowering: Expressions, node: ir.New) -> bool:
    """Constants are no part of a function's measured size, so only so many are spelled out."""
    if all(type(item) is ir.Constant and item.type in _PACKABLE for item in node.operands):
        if lowering.inline_items + len(node.operands) > _INLINE_ITEMS:
            return False
        lowering.inline_items += len(node.operands)
    return True


def new_container(lowering: Expressions, node: ir.New) -> tree.Expr:
    types, operands = lowering.types, node.operands
    if not claim_room_in_line(lowering, node):
        return _copy_of_constant(lowering, node)
    if isinstance(node.type, ty.MapType):
        return _new_map(lowering, node, node.type)
    element = node.type.parts[0]
    if isinstance(node.type, ty.ListType):
        return _new_list(lowering, node.type, operands)
    if len(operands) > _LONGEST_CHAIN:
        return types.cast(_new_list(lowering, ty.list_of(element), operands), node.type)
    result: tree.Expr = tree.New(types.java(node.type), [types.descriptor(node.type)])
    for operand in operands:
        result = tree.Call(result, "add", [_key(lowering, operand)])
    return result


def _new_list(lowering: Expressions, type: ty.ListType, operands: list[ir.Expr]) -> tree.Expr:
    types = lowering.types
    owner = tree.Atom(types.raw(type))
    if type.element in ty.PRIMITIVES:
        return tree.Call(owner, "of", lowering.values(operands))
    lower = lowering.assigned if type.element is ty.ANY and len(operands) > 1 else lowering.value
    arguments = [types.descriptor(type.element), *map(lower, operands)]
    if is_array(type.element) and len(operands) == 1:
        # Java would take it for all of the elements.
        arguments[1] = tree.Cast(types.java(ty.ANY), arguments[1])
    return tree.Call(owner, "of", arguments, 0, types.boxed(type.element))


def _new_map(lowering: Expressions, node: ir.New, type: ty.MapType) -> tree.Expr:
    types, operands = lowering.types, node.operands
    arguments = [types.descriptor(type)]
    if len(operands) > 2 * _LONGEST_CHAIN:
        type_arguments = ", ".join(map(types.boxed, type.parts))
        return types.unit.call(
            "MochiMap.of", arguments + lowering.values(operands), 0, type_arguments
        )
    if operands:
        arguments.append(tree.Atom(str(len(operands) // 2)))
    result: tree.Expr = tree.New(types.java(type), arguments)
    for key, value in zip(operands[::2], operands[1::2], strict=True):
        entry = [_key(lowering, key), lowering.value(value)]
        result = tree.Call(result, f"put{_suffix(type.value)}", entry)
    return result


def _copy_of_constant(lowering: Expressions, node: ir.New) -> tree.Expr:
    types, unit = lowering.types, lowering.unit
    items: list[object] = [item.value for item in node.operands if isinstance(item, ir.Constant)]
    arguments = [types.descriptor(node.type), *literals.packed(items)]
    made = unit.call("Literals.container", arguments)
    constant = unit.constant(node, "LITERAL", types.java(node.type), lambda: made)
    return tree.Call(constant, "copy", [])


def _key(lowering: Expressions, node: ir.Expr) -> tree.Expr:
    """Typed so that it picks a table's overload for a word, a string or any other key."""
    value = lowering.value(node)
    if node.type is ty.FLOAT or node.type is ty.BOOL:
        return lowering.unit.call("Words.key", [value])
    if isinstance(node.type, ty.OptionalType):
        return tree.Cast(lowering.types.java(ty.ANY), value)
    return value


def _suffix(value_type: ty.Type) -> str:
    return PRIMITIVE_NAMES.get(value_type, "").capitalize()


def _reusing(owned: str, borrowed: str, compares: bool = False) -> Lowering:
    def lower(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
        source, *rest = node.operands
        if compares:
            lowering.types.classes.compared.add(source.type)
        target = lowering.value(source)
        arguments = [_key(lowering, rest[0])] if node.op == "set.add" else lowering.values(rest)
        return tree.Call(target, borrowed if is_borrowed(source) else owned, arguments)

    return lower


def _find_in_map(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    table, key = node.operands
    return tree.Call(lowering.value(table), "find", [_key(lowering, key)])


def _listing(method: str) -> Lowering:
    def lower(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
        table, *count = lowering.values(node.operands)
        return tree.Call(table, method, count, 0, lowering.types.java(node.type))

    return lower


def _find_in_list(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    lowering.types.classes.compared.add(node.operands[1].type)
    source, value = lowering.values(node.operands)
    return tree.Call(source, "find", [value])


def _order(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    lowering.types.classes.compared.add(node.operands[1].type)
    positions, *rest = lowering.values(node.operands)
    return tree.Call(positions, "orderedBy", rest)


def is_last(items: ir.Expr, index: ir.Expr) -> bool:
    """Whether the index is `-1` or `len(items) - 1`."""
    if type(index) is not ir.Intrinsic or index.op != "subtract":
        return type(index) is ir.Constant and index.value == -1
    length, less = index.operands
    if type(length) is not ir.Intrinsic or length.op != "list.length":
        return False
    return is_same(length.operands[0], items) and is_same(less, ir.Constant(1, ty.INT))


def _slice(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    source, start, end = node.operands
    target = lowering.value(source)
    if is_borrowed(source):
        return tree.Call(target, "sliced", lowering.values([start, end]))
    if type(start) is ir.Constant and start.value == 0:
        return tree.Call(target, "keep", [lowering.value(end)])
    if type(end) is ir.Constant and end.value == _TO_THE_END:
        return tree.Call(target, "drop", [lowering.value(start)])
    return tree.Call(target, "slice", lowering.values([start, end]))


def _store(node: ir.Expr) -> tuple[str, ir.Expr]:
    """The method for a `map.set`, and what it is given after the key."""
    amount, value = increment(node), node.operands[2]
    return ("addLong", amount) if amount else (f"put{_suffix(value.type)}", value)


def _put(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    (table, key, _), (method, value) = node.operands, _store(node)
    return tree.Call(lowering.value(table), method, [_key(lowering, key), lowering.value(value)])


def put_at_entry(lowering: Expressions, node: ir.Expr, line: int) -> list[tree.Stmt]:
    """A `map.set` whose entry may have been found already."""
    (method, value), entry = _store(node), tree.Atom(lowering.scope.entries[node])
    name = tree.Atom(lowering.scope.fresh("stored"))
    table, key = lowering.values(node.operands[:2])
    at_entry = tree.Do(tree.Call(table, f"{method}At", [entry, name]), line)
    at_key = tree.Do(tree.Call(table, method, [key, name]), line)
    return [
        tree.Local(lowering.types.java(value.type), name.text, lowering.value(value), line),
        tree.If(tree.Call(table, "knows", [entry]), [at_entry], [at_key], line),
    ]


def _contains(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    table, key = lowering.value(node.operands[0]), _key(lowering, node.operands[1])
    if node not in lowering.scope.entries:
        return tree.Call(table, "contains", [key])
    entry = tree.Atom(lowering.scope.entries[node])
    search = tree.Binary(entry, "=", tree.Call(table, "entry", [key]))
    is_found = tree.Binary(search, ">=", tree.Atom("0"))
    return tree.Binary(tree.Call(table, "knows", [entry]), "||", is_found)


def _get_or(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types, (table, key, absent) = lowering.types, node.operands
    target = lowering.value(table)
    if node in lowering.scope.entries:
        accessor = f"{PRIMITIVE_NAMES.get(node.type, 'value')}At"
        stored = tree.Call(target, accessor, [tree.Atom(lowering.scope.entries[node])])
        return tree.Conditional(_contains(lowering, node), stored, lowering.value(absent))
    if type(bare(absent)) in (ir.Constant, ir.Read):
        arguments = [_key(lowering, key), lowering.value(absent)]
        return tree.Call(target, f"get{_suffix(node.type)}", arguments)

    found = lowering.scope.fresh("found")
    if node.type in ty.PRIMITIVES or node.type is ty.ANY or isinstance(node.type, ty.OptionalType):
        # Null cannot stand for an absent key here.
        lookup = tree.Call(target, "lookUp", [lowering.value(key)])
        pattern = f"{types.unit.runtime('Cell')}<{types.boxed(node.type)}> {found}"
        present = types.unboxed(tree.Atom(f"{found}.value"), node.type)
    else:
        lookup = tree.Call(target, "get", [_key(lowering, key), tree.NULL])
        pattern, present = f"{types.java(node.type)} {found}", tree.Atom(found)
    test = tree.Binary(lookup, "instanceof", tree.Atom(pattern))
    return tree.Conditional(test, present, lowering.value(absent))


def _push(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    items, value = lowering.values(node.operands)
    return tree.Call(tree.Call(items, "withOneMore", []), "set", [tree.Atom("-1"), value])


def _remove(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    table, key = lowering.values(node.operands)
    return tree.Call(table, "remove", [key])


LOWERINGS: dict[str, Lowering] = {
    "list.push": _push,
    "map.remove": _remove,
    "set.remove": _remove,
    "list.append": _reusing("append", "appended"),
    "list.concat": _reusing("concat", "concatenated"),
    "list.slice": _slice,
    "list.reverse": _reusing("reverse", "reversed"),
    "list.sort": _reusing("sort", "sorted", compares=True),
    "list.find": _find_in_list,
    "list.order": _order,
    "set.add": _reusing("add", "added"),
    "set.contains": _contains,
    "set.items": _listing("items"),
    "map.contains": _contains,
    "map.find": _find_in_map,
    "map.get_or": _get_or,
    "map.set": _put,
    "map.keys": _listing("keys"),
    "map.values": _listing("values"),
    "set.first_items": _listing("firstKeys"),
    "map.first_keys": _listing("firstKeys"),
    "map.first_values": _listing("firstValues"),
}
