"""What operators, loops and built-in functions have in common on lists, sets and maps."""

from __future__ import annotations

from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body, Refusal
from transpiler.check.model.evaluation_order import order_matters
from transpiler.check.model.host import host
from transpiler.check.model.lattice import UNKNOWN, describe, is_open
from transpiler.check.typing.conversions import close, coerce, convert, open_value, operand, unwrap
from transpiler.check.typing.widening import widen, widen_literal
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, INT, STRING, Type
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Taker = Callable[[ir.Expr], list[ir.Stmt]]
    Maker = Callable[[ir.Expr], ir.Expr]

ANY_LIST = ty.list_of(ANY)


class Rows:
    """Values that have not been put in a list. `drain`, called once, adds the code that makes
    them to a builder, with the taker's code for each."""

    def __init__(self, element: Type, drain: Callable[[build.Builder, Taker], None]) -> None:
        self.element = element
        self.drain = drain


class GivenRows(tree.Expr):
    """Rows as the argument of an aggregate."""

    __slots__ = ("rows",)

    def __init__(self, node: tree.Node, rows: Rows) -> None:
        super().__init__(node.start, node.end)
        self.rows = rows


def rows_in(items: ir.Expr) -> Rows:
    return Rows(items.type.parts[0], lambda at, take: at.each(items, lambda x: take(ir.Read(x))))


def group_items(value: ir.Expr) -> ir.Expr:
    """A group stands for its rows wherever a list is needed."""
    type_ = value.type
    if isinstance(type_, ty.RecordType) and list(lattice.field_types(type_)) == ["items", "key"]:
        rows = type_.fields[0]
        return ir.GetField(value, rows) if isinstance(rows.type, ty.ListType) else value
    return value


def wrong_kind(cx: Body, node: tree.Node, needed: str, found: Type) -> Refusal:
    if found is UNKNOWN:
        return Refusal()
    return cx.refuse(node, f"{needed}, but this is {describe(found)}")


def copied_from_java(cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr:
    """A Java collection, as a list or a map. Any other value stays as it is."""
    if not isinstance(value.type, ty.ForeignType):
        return value
    return host().copied(cx, value, node)


def java_method(
    cx: Body, value: ir.Expr, name: str, args: list[tree.Expr], node: tree.Node
) -> ir.Expr | None:
    """`size`, `get` or `set` of a Java collection, if the value is one."""
    if not isinstance(value.type, ty.ForeignType):
        return None
    return host().by_method(cx, value, name, args, node)


def items_of(cx: Body, value: ir.Expr, node: tree.Node) -> ir.Expr | None:
    """The list of what `for` would walk."""
    value = copied_from_java(cx, group_items(value), node)
    type_, at = value.type, cx.at(node)
    if isinstance(type_, ty.ListType):
        return value
    if isinstance(type_, ty.SetType):
        return at.op("set.items", ty.list_of(type_.element), value)
    if isinstance(type_, ty.MapType):
        return at.op("map.keys", ty.list_of(type_.key_type), value)
    if type_ is STRING:
        return at.op("string.split", ty.list_of(STRING), value, build.text(""))
    if type_ is ANY:
        return at.op("any.items", ANY_LIST, value)
    if isinstance(type_, ty.RecordType) and not type_.name:
        return items_of(cx, as_map(cx, value, node), node)
    return None


def as_map(cx: Body, record: ir.Expr, node: tree.Node) -> ir.Expr:
    """A literal with bare keys is a map after all if it is used as one."""
    assert isinstance(record.type, ty.RecordType)
    target = lattice.as_map(record.type)
    widen_literal(cx, node, target)
    return coerce(cx, record, target, node, "this record")


def list_argument(cx: Body, node: tree.Expr, user: str, want: Type | None = None) -> ir.Expr:
    return as_list(cx, operand(cx, node, want), node, user)


def as_list(cx: Body, value: ir.Expr, node: tree.Node, user: str) -> ir.Expr:
    value = copied_from_java(cx, group_items(value), node)
    listed = value.type is ANY or isinstance(value.type, ty.ListType | ty.SetType)
    items = items_of(cx, value, node) if listed else None
    if items is None:
        raise wrong_kind(cx, node, f"{user} needs a list", value.type)
    return items


def key_for(cx: Body, table: ir.Expr, table_node: tree.Node, node: tree.Expr) -> ir.Expr:
    assert isinstance(table.type, ty.MapType)
    wanted = table.type.key_type
    key = open_value(cx, node, wanted)
    if is_open(wanted):
        widen(cx, table_node, ty.map_of(lattice.present(key.type), UNKNOWN, table.type.ordered))
        return key
    return coerce(cx, key, wanted, node, f"a key of this `{table.type}`")


def contains(
    cx: Body, whole: ir.Expr, whole_node: tree.Node, item: ir.Expr, node: tree.Expr
) -> ir.Expr:
    at = cx.at(node)
    whole = group_items(whole)
    type_ = whole.type
    if isinstance(type_, ty.RecordType) and not type_.name:
        widen_literal(cx, whole_node, lattice.as_map(type_))
    if isinstance(type_, ty.ForeignType) and (found := host().holds(cx, whole, item, node)):
        return found
    if not (type_ is STRING or type_ is ANY or isinstance(type_, lattice.CONTAINERS)):
        raise wrong_kind(cx, whole_node, "`in` needs a list, set, map or string", type_)
    if order_matters((item, whole)):
        item = ir.Read(at.declare("item", close(cx, item, node)))
    element = type_.parts[0] if type_.parts else type_
    dynamic = lattice.join(element, item.type) not in (None, element) and not is_open(element)
    if type_ is ANY or isinstance(type_, ty.RecordType) or (dynamic and type_ is not STRING):
        boxed = at.box(close(cx, item, node))
        return at.result(at.op("any.contains", BOOL, at.box(whole), boxed))
    item = coerce(cx, item, element, node, f"what is looked for in `{type_}`")
    if isinstance(type_, ty.MapType | ty.SetType):
        name = "map.contains" if isinstance(type_, ty.MapType) else "set.contains"
        return at.result(at.op(name, BOOL, whole, item))
    position = at.op("string.find" if type_ is STRING else "list.find", INT, whole, item)
    return at.result(at.op("greater_equal", BOOL, position, build.integer(0)))


def concatenate(
    cx: Body,
    left: ir.Expr,
    left_node: tree.Node,
    right: ir.Expr,
    right_node: tree.Node,
    want: Type | None,
) -> ir.Expr | None:
    at = cx.at(left_node)
    type_ = lattice.join(left.type, right.type)
    fits = want and convert(cx, left, want, left_node) and convert(cx, right, want, right_node)
    if want is not None and fits and not is_open(want) and want in (left.type, right.type):
        type_ = widen_literal(cx, left_node, type_ or want) or want
    if type_ is ANY:
        sides = [coerce(cx, side, ANY, left_node, "this list") for side in (left, right)]
        return at.op("add", ANY, *sides)
    if not isinstance(type_, ty.ListType):
        return None
    if not cx.provisional:
        type_ = lattice.settled(type_)
    left = coerce(cx, left, type_, left_node, "this list")
    right = coerce(cx, right, type_, right_node, "this list")
    if isinstance(right, ir.New) and len(right.operands) == 1:
        return at.op("list.append", type_, left, right.operands[0])
    return at.op("list.concat", type_, left, right)


def distinct(at: build.Builder, items: ir.Expr, keep: ir.Variable | None = None) -> ir.Expr:
    """The items without repeats. With `keep`, only those in that set."""
    seen = at.declare("seen", ir.New(ty.set_of(items.type.parts[0]), []))

    def add(item: ir.Variable) -> list[ir.Stmt]:
        added = at.assign(seen, at.op("set.add", seen.type, ir.Read(seen), ir.Read(item)))
        if keep is None:
            return [added]
        return [at.when(at.op("set.contains", BOOL, ir.Read(keep), ir.Read(item)), added)]

    at.each(items, add)
    return at.op("set.items", items.type, ir.Read(seen))


def to_set(at: build.Builder, items: ir.Expr) -> ir.Variable:
    seen = at.declare("members", ir.New(ty.set_of(items.type.parts[0]), []))
    at.each(
        items, lambda x: [at.assign(seen, at.op("set.add", seen.type, ir.Read(seen), ir.Read(x)))]
    )
    return seen


def combine(cx: Body, node: tree.Binary) -> ir.Expr:
    """`union`, `union all`, `except` and `intersect`. Two sets give a set."""
    at, user = cx.at(node), f"`{node.op}`"
    sides = [unwrap(cx, open_value(cx, side), side) for side in (node.left, node.right)]
    left, right = as_list(cx, sides[0], node.left, user), as_list(cx, sides[1], node.right, user)
    type_ = lattice.join(left.type, right.type)
    if type_ is None and all(isinstance(v.type.parts[0], ty.RecordType) for v in (left, right)):
        type_ = ANY_LIST
    if type_ is None:
        raise cx.refuse(node, f"{user} cannot be used on `{left.type}` and `{right.type}`")
    type_ = type_ if cx.provisional else lattice.settled(type_)
    first = at.declare("left", coerce(cx, left, type_, node.left, "this list"))
    right = coerce(cx, right, type_, node.right, "this list")
    result: ir.Expr
    if node.op == "intersect":
        result = distinct(at, ir.Read(first), to_set(at, right))
    elif node.op == "except":
        unwanted, kept = to_set(at, right), at.new_list("kept", type_.parts[0])

        def keep(item: ir.Variable) -> list[ir.Stmt]:
            found = at.op("set.contains", BOOL, ir.Read(unwanted), ir.Read(item))
            return [at.when(at.negation(found), at.push(kept, ir.Read(item)))]

        at.each(ir.Read(first), keep)
        result = ir.Read(kept)
    else:
        result = at.op("list.concat", type_, ir.Read(first), right)
        if node.op == "union":
            result = distinct(at, result)
    if all(isinstance(side.type, ty.SetType) for side in sides):
        result = ir.Read(to_set(at, result))
    return at.result(result)
