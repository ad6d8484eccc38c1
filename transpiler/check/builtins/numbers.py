"""Numbers, times and durations."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import Use, builtin, plain
from transpiler.check.expressions.casts import cast
from transpiler.check.expressions.operators import calculate
from transpiler.check.model import build
from transpiler.check.model.lattice import NUMBERS
from transpiler.check.typing.conversions import coerce, value_of
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BIGRAT, BOOL, DURATION, FLOAT, INT, STRING, TIME

_CASTS = {"int": INT, "float": FLOAT, "bigint": BIGINT, "bigrat": BIGRAT}
_NANOSECONDS = {"millis": 10**6, "seconds": 10**9, "minutes": 60 * 10**9, "hours": 3600 * 10**9}

plain("sqrt", "float.sqrt", FLOAT, FLOAT)
plain("num", "bigrat.numerator", BIGINT, BIGRAT)
plain("denom", "bigrat.denominator", BIGINT, BIGRAT)
plain("now", "now", INT)


@builtin(" ".join(_CASTS), 1)
def converted(use: Use) -> ir.Expr:
    return cast(use.cx, value_of(use.cx, use.args[0]), _CASTS[use.name], use.args[0])


@builtin("abs", 1)
def absolute(use: Use) -> ir.Expr:
    value = use.operand(0)
    if value.type not in NUMBERS and value.type is not ANY:
        raise use.needs(0, "a number", value.type)
    return calculate(use.cx, use.at, "abs", value)


@builtin("floor ceil round", 1)
def rounded(use: Use) -> ir.Expr:
    """A float stays one, unless an int is asked for."""
    value = use.operand(0)
    if value.type is INT or value.type is BIGINT:
        return value
    value = coerce(use.cx, value, FLOAT, use.args[0], f"the argument of `{use.name}`")
    whole = use.at.op(f"float.{use.name}", FLOAT, value)
    return use.at.op("convert", INT, whole) if use.want is INT else whole


@builtin("pow", 2)
def power(use: Use) -> ir.Expr:
    """A whole power of a whole number or a bigrat is exact, unless a float is asked for."""
    cx, at = use.cx, use.at
    base, exponent = use.operand(0), use.operand(1)
    negative = (
        type(exponent) is ir.Constant and isinstance(exponent.value, int) and exponent.value < 0
    )
    if use.want is BIGRAT and base.type in (INT, BIGINT):
        base = coerce(cx, base, BIGRAT, use.args[0], "the base")
    is_exact = base.type is BIGRAT or (base.type in (INT, BIGINT) and not negative)
    if not is_exact or exponent.type not in (INT, BIGINT) or use.want is FLOAT:
        pairs = zip((base, exponent), use.args, strict=True)
        return at.op("float.pow", FLOAT, *(coerce(cx, v, FLOAT, n, "a number") for v, n in pairs))
    if use.want is BIGINT and base.type is INT:
        base = coerce(cx, base, BIGINT, use.args[0], "the base")
    factor = at.declare("factor", base)
    left = at.declare("exponent", coerce(cx, exponent, INT, use.args[1], "the exponent"))

    def one() -> ir.Expr:
        return coerce(cx, build.integer(1), base.type, use.node, "a power")

    product = at.declare("power", one())

    def against(op: str, value: ir.Expr, number: int) -> ir.Expr:
        return at.op(op, BOOL if op in ("less", "not_equal") else INT, value, build.integer(number))

    def multiply(target: ir.Variable) -> ir.Stmt:
        return at.assign(target, calculate(cx, at, "multiply", ir.Read(target), ir.Read(factor)))

    if base.type is BIGRAT:
        if_negative = at.assign(factor, at.op("divide", BIGRAT, one(), ir.Read(factor)))
    else:
        advice = "a negative power of a whole number is not whole; use a float or a bigrat"
        if_negative = at.discard(at.panic(1, advice))
    step = [
        at.when(against("not_equal", against("remainder", ir.Read(left), 2), 0), multiply(product)),
        at.assign(left, against("divide", ir.Read(left), 2)),
        at.when(against("not_equal", ir.Read(left), 0), multiply(factor)),
    ]
    at.statements += [
        at.when(against("less", ir.Read(left), 0), if_negative),
        ir.While(ir.Label(), against("not_equal", ir.Read(left), 0), step, at.line),
    ]
    return at.result(ir.Read(product))


@builtin("parseIntStr", 1, 2)
def parse_int(use: Use) -> ir.Expr:
    digits = use.typed(0, STRING)
    base = use.typed(1, INT) if use.args[1:] else build.integer(10)
    return use.at.op("string.parse_int", INT, digits, base)


@builtin("time_now", 0)
def time_now(use: Use) -> ir.Expr:
    return use.at.op("time.from_nanos", TIME, use.at.op("now", INT))


@builtin(" ".join(_NANOSECONDS), 1)
def duration_of(use: Use) -> ir.Expr:
    scale = build.integer(_NANOSECONDS[use.name])
    nanos = use.at.op("checked.multiply", INT, use.typed(0, INT), scale)
    return use.at.op("duration.from_nanos", DURATION, nanos)


@builtin("sleep", 1)
def sleep(use: Use) -> ir.Expr:
    return use.at.op("sleep", ty.UNIT, use.at.op("duration.nanos", INT, use.typed(0, DURATION)))
