"""Lowers arithmetic, comparison and conversion."""

from __future__ import annotations

from transpiler.analysis.ranges import ANY_INT
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import COMPARISONS
from transpiler.php.emit.code import (
    BITS,
    COMPARISON,
    PRODUCT,
    SHIFT,
    SUM,
    UNARY,
    Code,
    choice,
    infix,
    listed,
)
from transpiler.php.emit.scope import bare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.php.emit.expressions import Expressions

ARITHMETIC = ("add", "subtract", "multiply", "divide", "remainder", "negate", "abs")
CHECKED = tuple(f"checked.{op}" for op in ("add", "subtract", "multiply", "negate", "abs"))
SIGNS = COMPARISONS | {"equal": "===", "not_equal": "!=="}
BITWISE = {"bits.and": "&", "bits.or": "|", "bits.xor": "^"}
SHIFTS = {"bits.shift_left": "<<", "bits.shift_right": ">>"}
_INFIX = {"add": ("+", SUM), "subtract": ("-", SUM), "multiply": ("*", PRODUCT)}
_GMP = {"add": "add", "subtract": "sub", "multiply": "mul", "negate": "neg", "abs": "abs"}
_OWNERS: dict[ty.Type, str] = {ty.INT: "Ints", ty.BIGINT: "BigInts", ty.BIGRAT: "Ratio"}
_SCALARS = ty.PRIMITIVES | {ty.STRING}


def _constant(node: ir.Expr) -> object:
    return node.value if type(node) is ir.Constant else None


def _native(op: str, codes: list[Code]) -> Code:
    if op == "negate":
        return Code(f"-{codes[0].atom}", UNARY)
    if op == "abs":
        return Code(f"\\abs({codes[0]})")
    operator, binds = _INFIX[op]
    return infix(codes[0], operator, codes[1], binds)


def lower_arithmetic(lowering: Expressions, node: ir.Intrinsic) -> Code:
    op, type_, scope = node.op, node.type, lowering.scope
    if lowering.unit.bounds.may_wrap(node):
        (quick, sure), result = _both_ways(lowering, node), scope.temporary()
        return choice(f"\\is_float({result} = {quick})", sure, result)
    if type_ in (ty.INT, ty.FLOAT) and (op in _INFIX or op == "negate"):
        return _native(op, lowering.in_order(node.operands))
    if type_ is ty.INT and op != "abs":
        return _int_division(lowering, node)
    if type_ is ty.FLOAT and op == "divide" and _constant(node.operands[1]):
        left, right = lowering.all(node.operands)
        return infix(left, "/", right, PRODUCT)
    codes = lowering.all(node.operands)
    if type_ is ty.FLOAT:
        name = {"divide": "fdiv", "remainder": "fmod"}.get(op, op)
        return Code(f"\\{name}({listed(codes)})")
    if type_ is ty.BIGINT and op in _GMP:
        return Code(f"\\gmp_{_GMP[op]}({listed(codes)})")
    if type_ is ty.INT and lowering.unit.bounds.of(node.operands[0])[0] > ANY_INT[0]:
        return _native(op, codes)
    if type_ is ty.ANY and op not in ("add", "subtract"):
        return lowering.standard(f"any.{op}", codes, node.line)
    owner = _OWNERS.get(type_, "Dynamic")
    return scope.call(f"{owner}::{op}", codes, node.line)


def _both_ways(lowering: Expressions, root: ir.Expr) -> tuple[Code, Code]:
    """An int that overflows becomes a float, and so does all that is worked out from it. So one
    test serves a whole sum, which is worked out again, wrapping, if that fails."""
    scope, may_wrap = lowering.scope, lowering.unit.bounds.may_wrap

    def leaves(node: ir.Expr) -> list[ir.Expr]:
        return [it for each in node.operands for it in leaves(each)] if may_wrap(node) else [node]

    pairs = iter(lowering.held(leaves(root)))

    def both(node: ir.Expr) -> tuple[Code, Code]:
        if type(node) is not ir.Intrinsic or not may_wrap(node):
            return next(pairs)
        quick, sure = zip(*map(both, node.operands), strict=True)
        return _native(node.op, [*quick]), scope.call(f"Ints::{node.op}", [*sure])

    return both(root)


def _int_division(lowering: Expressions, node: ir.Intrinsic) -> Code:
    (least, _), (low, high) = map(lowering.unit.bounds.of, node.operands)
    if node.op == "divide" and least == ANY_INT[0] and low <= -1 <= high:
        return lowering.scope.call("Ints::divide", lowering.all(node.operands), node.line)
    left, right = lowering.in_order(node.operands)
    if low <= 0 <= high:
        right = Code(f"({right.operand} ?: {lowering.scope.call('Ints::byZero', [], node.line)})")
    if node.op == "remainder":
        return infix(left, "%", right, PRODUCT)
    divided = Code(f"\\intdiv({left}, {right})")
    if type(node.operands[1]) is ir.Constant and low > 0 and low.bit_count() == 1:
        shifted = infix(left, ">>", Code(str(low.bit_length() - 1)), SHIFT)
        if least >= 0 or lowering.scope.is_plain(node.operands[0]):
            return shifted if least >= 0 else choice(f"{left} < 0", divided, shifted)
    return divided


def lower_checked(lowering: Expressions, node: ir.Intrinsic) -> Code:
    code = _native(node.op.removeprefix("checked."), lowering.in_order(node.operands))
    if node in lowering.unit.bounds.unwrapped:
        return code
    result = lowering.scope.temporary()
    overflow = lowering.scope.call("Ints::overflow", [], node.line)
    return choice(f"\\is_float({result} = {code})", overflow, result)


def lower_successor(lowering: Expressions, node: ir.Intrinsic) -> Code:
    [code] = lowering.all(node.operands)
    if lowering.unit.bounds.of(node.operands[0])[1] < ANY_INT[1]:
        return infix(code, "+", Code("1"), SUM)
    return lowering.scope.call("Ints::successor", [code])


def lower_bits(lowering: Expressions, node: ir.Intrinsic) -> Code:
    left, right = lowering.in_order(node.operands)
    if node.op in BITWISE:
        return infix(left, BITWISE[node.op], right, BITS)
    low, high = lowering.unit.bounds.of(node.operands[1])
    distance = right if low >= 0 and high < 64 else infix(right, "&", Code("63"), BITS)
    return infix(left, SHIFTS[node.op], distance, SHIFT)


def _is_identical_if_equal(node: ir.Expr) -> bool:
    node = bare(node)
    type_ = node.type.inner if isinstance(node.type, ty.OptionalType) else node.type
    if type(node) is ir.Intrinsic and node.op == "any.box":
        return node.operands[0].type in (ty.STRING, ty.BOOL)
    if isinstance(type_, ty.UnionType):
        is_bare = type(node) is ir.NewVariant and not node.operands
        return is_bare or not any(variant.fields for variant in type_.variants)
    is_none = type(node) is ir.Constant and node.value is None
    return is_none or type_ in _SCALARS or isinstance(type_, (ty.FunctionType, ty.HandleType))


def _is_no_numeral(node: ir.Expr) -> bool:
    """PHP orders two strings as numbers if both look like one."""
    text = _constant(node)
    return isinstance(text, str) and not any(map(str.isdigit, text))


def lower_comparison(lowering: Expressions, node: ir.Intrinsic) -> Code:
    operator, operands, type_ = SIGNS[node.op], node.operands, node.operands[0].type
    is_equality = node.op in ("equal", "not_equal")
    if is_equality:
        is_native = any(map(_is_identical_if_equal, operands))
    else:
        is_native = type_ in ty.PRIMITIVES or any(map(_is_no_numeral, operands))
    if is_native:
        left, right = lowering.in_order(operands)
        return infix(left, operator, right, COMPARISON)
    codes = lowering.all(operands)
    if type_ is ty.STRING or type_ is ty.BIGINT:
        order = f"\\{'strcmp' if type_ is ty.STRING else 'gmp_cmp'}({listed(codes)})"
        return Code(f"{order} {operator} 0", COMPARISON)
    if is_equality:
        equal = lowering.scope.call("Values::equal", codes, node.line)
        return equal if node.op == "equal" else Code(f"!{equal}", UNARY)
    name = "Values::order" if type_ is ty.ANY else "Values::compare"
    return Code(f"{lowering.scope.call(name, codes, node.line)} {operator} 0", COMPARISON)


def lower_conversion(lowering: Expressions, node: ir.Intrinsic) -> Code:
    [code] = lowering.all(node.operands)
    if node.type is ty.FLOAT:
        return Code(f"(float) {code.operand}", UNARY)
    if node.type is ty.BIGINT:
        return Code(f"\\gmp_init({code})")
    if node.operands[0].type is ty.FLOAT:
        return lowering.scope.call("Casts::truncate", [code], node.line)
    return lowering.scope.call("Casts::parseInt", [code, Code("10")], node.line)
