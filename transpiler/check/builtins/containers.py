"""Reading and making lists, sets and maps."""

from __future__ import annotations

from transpiler.check.expressions import access
from transpiler.check.expressions.builtin_table import Use, builtin
from transpiler.check.model import build, lattice
from transpiler.check.model.evaluation_order import order_matters
from transpiler.check.model.lattice import is_open
from transpiler.check.model.synthetic import Checked
from transpiler.check.typing import collections
from transpiler.check.typing.collections import ANY_LIST, group_items
from transpiler.check.typing.conversions import close, coerce, convert, open_value, unwrap
from transpiler.check.typing.widening import widen, widen_literal
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, INT, STRING, Type
from transpiler.syntax import tree


@builtin("len", 1)
def length(use: Use) -> ir.Expr:
    at, value = use.at, group_items(use.operand(0))
    type_ = value.type
    if isinstance(type_, ty.RecordType) and not type_.name:
        value = collections.as_map(use.cx, value, use.args[0])
        type_ = value.type
    if type_ is STRING or type_ is ANY:
        return at.op(f"{type_}.length", INT, value)
    for kind, name in ((ty.ListType, "list"), (ty.MapType, "map"), (ty.SetType, "set")):
        if isinstance(type_, kind):
            return at.op(f"{name}.length", INT, value)
    if (size := collections.java_method(use.cx, value, "size", [], use.node)) is not None:
        return size
    raise use.needs(0, "a list, set, map or string", type_)


def _extended(use: Use, container: ir.Expr, op: str) -> ir.Expr:
    """A new container may have a wider element type than the old one."""
    cx, (place, node) = use.cx, use.args
    type_ = container.type
    item = open_value(cx, node, type_.parts[0])
    if item.type is not type_.parts[0]:
        wider = lattice.with_parts(type_, [item.type])
        found = (widen if is_open(type_) else widen_literal)(cx, place, wider)
        misfit = use.want is not type_ and convert(cx, item, type_.parts[0], node) is None
        if found is None and (is_open(type_) or misfit):
            found = lattice.join(type_, wider)
        if (
            use.want
            and lattice.same_shape(use.want, type_)
            and lattice.join(use.want, wider) is use.want
        ):
            found = use.want if found is None or is_open(found) else found
        if found is not None and lattice.same_shape(lattice.present(found), type_):
            type_ = (
                lattice.present(found)
                if cx.provisional
                else lattice.settled(lattice.present(found))
            )
        container = coerce(cx, container, type_, place, "this container")
        item = coerce(cx, item, type_.parts[0], node, f"an element of this `{type_}`")
    return use.at.op(op, type_, close(cx, container, place), close(cx, item, node))


@builtin("append push", 2)
def append(use: Use) -> ir.Expr:
    want = use.want if isinstance(use.want, ty.ListType) else None
    items = unwrap(use.cx, open_value(use.cx, use.args[0], want), use.node)
    if items.type is ANY:
        return use.at.op("any.append", ANY, items, use.typed(1, ANY))
    if not isinstance(items.type, ty.ListType):
        raise use.needs(0, "a list", items.type)
    return _extended(use, items, "list.append")


@builtin("add", 2)
def add(use: Use) -> ir.Expr:
    members = unwrap(use.cx, open_value(use.cx, use.args[0], use.want), use.node)
    if not isinstance(members.type, ty.SetType):
        raise use.needs(0, "a set", members.type)
    return _extended(use, members, "set.add")


@builtin("concat", 1, None)
def concat(use: Use) -> ir.Expr:
    cx, want = use.cx, use.want if isinstance(use.want, ty.ListType) else None
    result = None
    for index, node in enumerate(use.args):
        items = unwrap(cx, open_value(cx, node, want), node)
        items = collections.as_list(cx, items, node, "`concat`")
        if result is not None:
            joined = collections.concatenate(cx, result, use.args[0], items, node, want)
            if joined is None and isinstance(items.type.parts[0], ty.RecordType):
                sides = (coerce(cx, side, ANY_LIST, node, "this list") for side in (result, items))
                joined = use.at.op("list.concat", ANY_LIST, *sides)
            if joined is None:
                raise use.needs(index, f"lists of one type, here `{result.type}`", items.type)
            items = joined
        result = items
    assert result is not None
    if len(use.args) > 1:
        return result
    result = close(cx, result, use.node)
    return use.at.op("list.concat", result.type, result, ir.New(result.type, []))


@builtin("contains has", 2)
def contains(use: Use) -> ir.Expr:
    whole = use.operand(0)
    item = open_value(use.cx, use.args[1])
    if order_matters((whole, item)):
        whole = ir.Read(use.at.declare("whole", whole))
    return use.at.result(collections.contains(use.cx, whole, use.args[0], item, use.args[1]))


@builtin("index indexOf", 2)
def index_of(use: Use) -> ir.Expr:
    whole = use.operand(0)
    if whole.type is STRING:
        return use.at.op("string.find", INT, whole, use.typed(1, STRING))
    items = collections.as_list(use.cx, whole, use.args[0], f"`{use.name}`")
    return use.at.op("list.find", INT, items, use.typed(1, items.type.parts[0]))


@builtin("get", 2, 3)
def get(use: Use) -> ir.Expr:
    """`m.get(k, fallback)` is `m[k] ?? fallback`."""
    start, end = use.node.start, use.node.end
    fallback = use.args[2] if use.args[2:] else tree.NoneLiteral(start, end)
    lookup = tree.Index(start, end, use.args[0], use.args[1], False)
    return use.cx.raw(tree.Binary(start, end, "??", start, lookup, fallback), use.want)


@builtin("keys values", 1)
def keys_or_values(use: Use) -> ir.Expr:
    table, keys = use.operand(0), use.name == "keys"
    if isinstance(table.type, ty.RecordType):
        table = collections.as_map(use.cx, table, use.args[0])
    if table.type is ANY:
        return use.at.op("any.items" if keys else "any.values", ANY_LIST, table)
    if not isinstance(table.type, ty.MapType):
        raise use.needs(0, "a map", table.type)
    return use.at.op(f"map.{use.name}", ty.list_of(table.type.parts[not keys]), table)


@builtin("slice substr substring", 2, 3)
def slice_of(use: Use) -> ir.Expr:
    target = use.args[0] if use.name == "slice" else Checked(use.args[0], use.typed(0, STRING))
    return access.sliced(use.cx, target, use.args[1], use.args[2] if use.args[2:] else None)


@builtin("reverse", 1)
def reverse(use: Use) -> ir.Expr:
    value = use.operand(0, use.want)
    if value.type is STRING:
        return use.at.op("string.reverse", STRING, value)
    items = collections.as_list(use.cx, value, use.args[0], "`reverse`")
    return use.at.op("list.reverse", items.type, items)


@builtin("sort", 1)
def sort(use: Use) -> ir.Expr:
    items = use.items(0)
    return use.at.op("list.sort", items.type, items)


@builtin("distinct", 1)
def distinct(use: Use) -> ir.Expr:
    return use.at.result(collections.distinct(use.at, use.items(0)))


@builtin("repeat", 2)
def repeat(use: Use) -> ir.Expr:
    at, value = use.at, use.operand(0, use.want)
    if not isinstance(value.type, ty.ListType):
        text = coerce(use.cx, value, STRING, use.args[0], "what is repeated, unless it is a list,")
        return at.op("string.repeat", STRING, text, use.typed(1, INT))
    # Appending one element is what the passes make a single fill of.
    is_single = type(value) is ir.New and len(value.operands) == 1
    op, added = ("list.append", value.operands[0]) if is_single else ("list.concat", value)
    part, whole = at.declare("part", added), at.new_list("whole", value.type.element)
    longer = at.assign(whole, at.op(op, value.type, ir.Read(whole), ir.Read(part)))
    at.statements.append(at.count_up(ir.Variable("round", INT), use.typed(1, INT), [longer]))
    return at.result(ir.Read(whole))


@builtin("range", 1, 3)
def range_of(use: Use) -> ir.Expr:
    at = use.at
    given = [use.typed(index, INT) for index in range(len(use.args))]
    low, high, *steps = given if given[1:] else [build.integer(0), *given]
    if not steps:
        return at.numbers(low, high)
    number, end = at.declare("number", low), at.declare("end", high)
    step = at.declare("step", steps[0])
    numbers = at.new_list("numbers", INT)

    def test(op: str, left: ir.Variable, right: ir.Expr) -> ir.Expr:
        return at.op(op, BOOL, ir.Read(left), right)

    failure = at.discard(at.panic(1, "the step of `range` is 0"))
    at.statements.append(at.when(test("equal", step, build.integer(0)), failure))
    going = ir.Conditional(
        test("greater", step, build.integer(0)),
        test("less", number, ir.Read(end)),
        test("greater", number, ir.Read(end)),
    )
    advance = at.assign(number, at.op("add", INT, ir.Read(number), ir.Read(step)))
    body = [at.push(numbers, ir.Read(number)), advance]
    at.statements.append(ir.While(ir.Label(), going, body, at.line))
    return at.result(ir.Read(numbers))


def _function(use: Use, params: list[Type], result: Type) -> ir.Variable:
    """The second argument, held in a variable. An open `result` is left to the function."""
    function = use.operand(1, ty.function_of(params, result))
    if is_open(result):
        own = function.type.result if isinstance(function.type, ty.FunctionType) else ANY
        result = ANY if own is ty.UNIT else own
    wanted, role = ty.function_of(params, result), f"argument 2 of `{use.name}`"
    return use.at.declare("function", coerce(use.cx, function, wanted, use.args[1], role))


def _call(use: Use, function: ir.Variable, *arguments: ir.Variable) -> ir.Expr:
    operands: list[ir.Expr] = [ir.Read(variable) for variable in (function, *arguments)]
    return ir.CallValue(operands, function.type.parts[-1], use.at.line)


@builtin("map", 2)
def mapped(use: Use) -> ir.Expr:
    at = use.at
    items = at.declare("items", use.items(0))
    function = _function(use, [items.type.parts[0]], lattice.UNKNOWN)
    results = at.new_list("results", function.type.parts[-1])
    at.each(ir.Read(items), lambda item: [at.push(results, _call(use, function, item))])
    return at.result(ir.Read(results))


@builtin("filter", 2)
def filtered(use: Use) -> ir.Expr:
    at = use.at
    items = at.declare("items", use.items(0))
    function = _function(use, [items.type.parts[0]], BOOL)
    kept = at.new_list("kept", items.type.parts[0])
    at.each(ir.Read(items), lambda x: [at.when(_call(use, function, x), at.push(kept, ir.Read(x)))])
    return at.result(ir.Read(kept))


@builtin("reduce", 3)
def reduced(use: Use) -> ir.Expr:
    cx, at = use.cx, use.at
    items = at.declare("items", use.items(0))
    seed = open_value(cx, use.args[2], use.want)
    element, written = items.type.parts[0], use.args[1]
    type_ = seed.type
    if type_ in lattice.NUMBERS and element in lattice.NUMBERS:
        type_ = lattice.join(type_, element) or type_
    own = use.operand(1, ty.function_of([lattice.settled(type_), element], lattice.UNKNOWN))
    if isinstance(own.type, ty.FunctionType) and own.type.params:
        type_ = own.type.params[0]
    type_ = lattice.settled(type_)
    wanted = ty.function_of([type_, element], type_)
    function = at.declare("function", coerce(cx, own, wanted, written, "argument 2 of `reduce`"))
    total = at.declare("total", coerce(cx, seed, type_, use.args[2], "the seed"))
    at.each(ir.Read(items), lambda item: [at.assign(total, _call(use, function, total, item))])
    return at.result(ir.Read(total))
