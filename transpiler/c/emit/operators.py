"""Lowers arithmetic, comparison and conversion."""

from __future__ import annotations

from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.frame import (
    ATOM,
    COMPARISON,
    ORDER,
    OWNED,
    PRODUCT,
    SUM,
    UNARY,
    WORLD,
    Value,
)
from transpiler.c.emit.layout import NUMBERS
from transpiler.c.emit.unit import Unit
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import COMPARISONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.c.emit.expressions import Expressions

# What to call a result, and the operator of a float.
ARITHMETIC = {
    "add": ("sum", "+"),
    "subtract": ("difference", "-"),
    "multiply": ("product", "*"),
    "divide": ("quotient", "/"),
    "remainder": ("remainder", "%"),
    "negate": ("negated", "-"),
    "abs": ("magnitude", ""),
}
_NAMED_CONSTANTS = ("NULL", "true", "false", "mochi_none", "INT64_MIN", "INT64_MAX")


def address(unit: Unit, value: Value) -> str:
    """For the runtime's functions that serve every type."""
    if value.code.isidentifier() and value.code not in _NAMED_CONSTANTS:
        return f"&{value.code}"
    return f"({unit.declare(value.type, '[]')}){{{value.code}}}"


def lower_arithmetic(lowering: Expressions, node: ir.Intrinsic) -> Value:
    """Not on `any`."""
    op, type_, values = node.op, node.type, lowering.operands(node.operands)
    name, operator = ARITHMETIC[op]
    divisor, codes = node.operands[-1], [value.code for value in values]
    bounds = lowering.unit.bounds
    divides = op in ("divide", "remainder")
    is_safe = divides and type(divisor) is ir.Constant and divisor.value not in (0, -1)
    # C may take an operand that is not a variable for a narrower int.
    is_exact = (
        op in ("add", "subtract", "multiply")
        and any(type(it) is ir.Read and it.type is ty.INT for it in node.operands)
        and not (lowering.frame.is_speculative or bounds.may_wrap(node))
    )
    if type_ is ty.FLOAT and op in ("abs", "remainder"):
        code, binds = f"__builtin_{'fabs' if op == 'abs' else 'fmod'}({', '.join(codes)})", ATOM
    elif type_ is ty.FLOAT and op == "negate":
        code, binds = f"-{values[0].within(ATOM)}", UNARY
    elif type_ is ty.INT and is_safe and all(bounds.of(it)[0] >= 0 for it in node.operands):
        # What is never negative needs no steps to round toward zero, and fewer if it is narrow.
        unsigned = "uint32_t" if bounds.of(node.operands[0])[1] < 2**32 else "uint64_t"
        code = f"(int64_t)(({unsigned}){values[0].within(UNARY)} {operator} {codes[1]})"
        binds = UNARY
    elif type_ is ty.FLOAT or (type_ is ty.INT and (is_safe or is_exact)):
        binds = SUM if operator in "+-" else PRODUCT
        code = f"{values[0].within(binds)} {operator} {values[1].within(binds + 1)}"
    else:
        codes += [lowering.frame.site(node.line)] * divides
        code = f"mochi_{'' if type_ is ty.INT else f'{type_}_'}{op}({', '.join(codes)})"
        return Value(code, type_, OWNED, name).after(*values, writes=ORDER * divides)
    # A proof may rest on the code before it not having panicked.
    return Value(code, type_, name=name, binds=binds).after(*values, reads=ORDER * is_exact)


def lower_comparison(lowering: Expressions, node: ir.Intrinsic) -> Value:
    unit, operator = lowering.unit, COMPARISONS[node.op]
    left, right = lowering.operands(node.operands)
    type_, is_equality = left.type, operator in ("==", "!=")
    if type_ in NUMBERS and (is_equality or type_ is not ty.BOOL):
        sides = (f"({it.code})" if it.code[0] == "!" else it.within(SUM) for it in (left, right))
        code = f" {operator} ".join(sides)
        return Value(code, ty.BOOL, name="holds", binds=COMPARISON).after(left, right)
    verb = "equal" if is_equality else "order" if type_ is ty.ANY else "compare"
    if type_ is ty.STRING or type_ is ty.ANY:
        code = f"mochi_{type_}_{verb}({left.code}, {right.code})"
    else:
        code = (
            f"mochi_{verb}({describe(unit, type_)}, {address(unit, left)}, {address(unit, right)})"
        )
    if is_equality:
        code, binds = (code, ATOM) if operator == "==" else (f"!{code}", UNARY)
    else:
        code, binds = f"{code} {operator} 0", COMPARISON
    reads = WORLD * (type_ is not ty.STRING)
    return Value(code, ty.BOOL, name="holds", binds=binds).after(left, right, reads=reads)


def lower_not(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value = lowering.view(node.operands[0])
    return Value(f"!{value.within(UNARY)}", ty.BOOL, name="holds", binds=UNARY).after(value)


def lower_conversion(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value, site = lowering.view(node.operands[0]), lowering.frame.site(node.line)
    if node.type is ty.FLOAT:
        return Value(f"(double){value.within(UNARY)}", ty.FLOAT, binds=UNARY).after(value)
    if node.type is ty.BIGINT:
        return Value(f"mochi_bigint_of({value.code})", ty.BIGINT, OWNED, "number").after(value)
    call = (
        "mochi_truncate({}, {})" if value.type is ty.FLOAT else "mochi_string_parse_int({}, 10, {})"
    )
    return Value(call.format(value.code, site), ty.INT, name="number").after(value, writes=ORDER)
