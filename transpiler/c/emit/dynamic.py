"""Into `any` and out of it, and text forms."""

from __future__ import annotations

from functools import partial

from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.frame import BORROWED, FREE, ORDER, OWNED, WORLD, Value
from transpiler.c.emit.layout import NUMBERS, is_counted, suffix
from transpiler.c.emit.operators import address
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import CALLS, INTRINSICS, WRITES
from transpiler.ir.walk import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.c.emit.expressions import Expressions

# No code has this in it.
RESULT = "\0"


def box(lowering: Expressions, value: Value) -> Value:
    """It is owned or borrowed as the value is."""
    type_, form = value.type, value.form
    if type_ is ty.ANY:
        return value
    if type_ in NUMBERS or is_counted(type_):
        kind = f"_{type_}" if type_ in NUMBERS else suffix(type_) or "_object"
        code = f"mochi_box{kind}({value.code})"
    else:
        code = f"mochi_box({describe(lowering.unit, type_)}, {address(lowering.unit, value)})"
        form = OWNED
    return Value(code, ty.ANY, form, value.name).after(value)


def lower_box(lowering: Expressions, node: ir.Intrinsic) -> Value:
    return box(lowering, lowering.lower(node.operands[0]))


def lower_cast(lowering: Expressions, node: ir.Intrinsic) -> Value:
    frame, unit, type_ = lowering.frame, lowering.unit, node.type
    [source] = frame.in_order([(lambda: box(lowering, lowering.lower(node.operands[0])), False)])
    site = frame.site(node.line)
    if type_ is ty.ANY:
        return frame.owned(source)
    if type_ in NUMBERS:
        code = f"mochi_cast_{type_}({source.code}, {site})"
    elif is_counted(type_):
        boxed = f"mochi_cast_boxed({describe(unit, type_)}, {source.code}, {site})"
        code = f"mochi_known{suffix(type_) or '_object'}({boxed})"
    else:
        call = f"mochi_cast({describe(unit, type_)}, {source.code}, {RESULT}, {site})"
        return through_address(lowering, call, type_, [source])
    return Value(code, type_, OWNED, source.name).after(source, reads=WORLD, writes=ORDER)


def through_address(lowering: Expressions, call: str, type_: ty.Type, values: list[Value]) -> Value:
    """The call writes its result to the address that takes the place of `RESULT`."""
    frame = lowering.frame
    effects = Value(call, ty.UNIT).after(*values, writes=WORLD | ORDER)
    if type_ is ty.UNIT:
        effects.code = call.replace(RESULT, "NULL")
        return effects
    spelling = lowering.unit.spell(type_)
    name = frame.temporary(spelling, "result", frame.zero(type_), is_counted(type_))
    frame.emit(call.replace(RESULT, f"&{name}") + ";", effects)
    frame.release(effects)
    return frame.taken(name, type_) if is_counted(type_) else Value(name, type_)


def lower_known(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value = lowering.view(node.operands[0])
    kind = node.type.key if node.type in NUMBERS or node.type is ty.STRING else "object"
    known = Value(f"mochi_known_{kind}({value.code})", node.type, BORROWED, value.name)
    return lowering.frame.owned(known.after(value))


def _shown(lowering: Expressions, nodes: list[ir.Expr]) -> list[Value]:
    """Each as an `any`. What is boxed only to be shown needs no owner, unless it could change."""
    is_quiet = not any(
        isinstance(node, (ir.Call, ir.CallValue, ir.Move))
        or (type(node) is ir.Intrinsic and INTRINSICS[node.op].flags & (WRITES | CALLS))
        for node in walk(nodes[1:], closures=False)
    )

    def lower(node: ir.Expr) -> Value:
        if is_quiet and type(node) is ir.Intrinsic and node.op == "any.box":
            [node] = node.operands
            node = node.operands[0] if type(node) is ir.Share else node
        return box(lowering, lowering.lower(node))

    return lowering.frame.in_order([(partial(lower, node), False) for node in nodes])


def lower_print(lowering: Expressions, node: ir.Intrinsic) -> Value:
    values = _shown(lowering, node.operands or [ir.Constant("", ty.STRING)])
    needs_rule = any(operand.type in (ty.FLOAT, ty.ANY) for operand in node.operands)
    code = f"mochi_{node.op}{'_any' * needs_rule}({', '.join(value.code for value in values)})"
    return Value(code, ty.UNIT).after(*values, writes=WORLD | ORDER)


def lower_str(lowering: Expressions, node: ir.Intrinsic) -> Value:
    type_, site = node.operands[0].type, lowering.frame.site(node.line)
    if type_ is ty.STRING:
        return lowering.owned(node.operands[0])
    [value] = (
        _shown(lowering, node.operands) if type_ is ty.ANY else lowering.operands(node.operands)
    )
    if type_ is ty.INT or type_ is ty.BOOL:
        form = FREE if type_ is ty.BOOL else OWNED
        return Value(f"mochi_{type_}_str({value.code})", ty.STRING, form, "text").after(value)
    code = f"mochi_{'any' if type_ is ty.ANY else 'rule_float'}_str({value.code}, {site})"
    return Value(code, ty.STRING, OWNED, "text").after(value, reads=WORLD * (type_ is ty.ANY))
