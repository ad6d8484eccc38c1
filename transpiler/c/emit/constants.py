"""Literals."""

from __future__ import annotations

from math import copysign, isinf, isnan

from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.frame import ATOM, BORROWED, OWNED, UNARY, Frame, Value
from transpiler.c.emit.tree import quote
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty

_INT_RANGE = range(-(2**63), 2**63)
_LIMITS = {_INT_RANGE[0]: "INT64_MIN", _INT_RANGE[-1]: "INT64_MAX"}
_LONGEST_SHORT = 7
_CONSTANTS_IN_A_LINE = 8


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _number(node: ir.Constant) -> str:
    value = node.value
    assert isinstance(value, (int, float))
    if node.type is ty.BOOL:
        return "true" if value else "false"
    if node.type is not ty.FLOAT:
        return _LIMITS.get(int(value), str(value))
    if isnan(value):
        return '__builtin_nan("")'
    digits = "__builtin_inf()" if isinf(value) else repr(float(abs(value)))
    return f"-{digits}" if copysign(1, value) < 0 else digits


def lower_constant(frame: Frame, node: ir.Constant) -> Value:
    value, unit = node.value, frame.unit
    if value is None:
        return frame.zero(node.type)
    if isinstance(value, str):
        if _size(value) <= _LONGEST_SHORT:
            return Value(f"mochi_short({quote(value)})", node.type)
        if ("text", value) not in unit.made:
            name = unit.made["text", value] = unit.claim(f"text {value[:24]}")
            unit.add(
                "data", f"static mochi_text {name} = MOCHI_TEXT({quote(value)}, {len(value)});"
            )
        return Value(f"mochi_long(&{unit.made['text', value]})", node.type, BORROWED, "text")
    if node.type is ty.BIGINT:
        assert isinstance(value, int)
        call = f"of({_number(node)})" if value in _INT_RANGE else f'from_hex("{value:x}")'
        return Value(f"mochi_bigint_{call}", node.type, OWNED, "number")
    code = _number(node)
    return Value(code, node.type, binds=UNARY if code.startswith("-") else ATOM)


def lower_table(frame: Frame, node: ir.New) -> Value:
    """A container of constants, as data."""
    cells = []
    for operand in node.operands:
        assert type(operand) is ir.Constant
        if isinstance(operand.value, str):
            cells.append(f"{{{_size(operand.value)}}}, {{.bytes = {quote(operand.value)}}},")
        else:
            cells.append(f"{{{'.real = ' * (operand.type is ty.FLOAT)}{_number(operand)}}},")
    name, step = frame.unit.claim("constants"), _CONSTANTS_IN_A_LINE
    rows = (f"    {' '.join(cells[at : at + step])}" for at in range(0, len(cells), step))
    frame.unit.add("data", f"static const mochi_constant {name}[] = {{", *rows, "};")
    count = len(cells) // len(node.type.parts)
    code = f"mochi_from_constants({describe(frame.unit, node.type)}, {count}, {name})"
    return Value(code, node.type, OWNED, "table")
