"""Lowers the IR's operations. Most are a call of the runtime's function of the same name, which
owns what the operation keeps or reuses, and takes the site last if it may panic."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.c.emit import dynamic, lookups, operators
from transpiler.c.emit.descriptions import describe
from transpiler.c.emit.frame import ATOM, BORROWED, FREE, ORDER, OWNED, WORLD, Value
from transpiler.c.emit.operations import container
from transpiler.c.emit.tree import quote
from transpiler.ir import intrinsics as table
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import COMPARISONS, INTRINSICS, Operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.c.emit.expressions import Expressions

_MATH = ("sqrt", "floor", "ceil", "round", "pow", *table.UNARY_MATH, *table.BINARY_MATH)
_RENAMED = {f"float.{name}": f"__builtin_{name}" for name in _MATH} | {"float.whole": "(int64_t)"}
# Each type of container has its own function for these.
_OF_CONTAINERS = frozenset((
    *("list.at", "list.get", "list.set", "list.append", "list.push", "list.slice"),
    *("set.contains", "set.add", "set.remove", "map.contains", "map.set", "map.remove"),
))  # fmt: skip
# These take the description of their result first.
_DESCRIBED = frozenset(("chan.new", "stream.new", "stream.subscribe", "future.start"))
# These take their second operand by its address, and the next give their result through one.
_BY_ADDRESS = frozenset(("list.fill", "list.find", "chan.send", "stream.emit"))
_THROUGH_ADDRESS = frozenset(("chan.receive", "stream.receive", "future.await", "mailbox.call"))
# These make their own copy of what the IR has them keep.
_COPYING = frozenset(("list.fill", "set.add"))
_INDEXING = frozenset(("list.at", "list.get", "list.set"))
_CODE_POINTS = frozenset(("string.get", "string.character"))
_LISTINGS = {
    **dict.fromkeys(("set.items", "set.first_items", "map.keys", "map.first_keys"), "keys"),
    **dict.fromkeys(("map.values", "map.first_values"), "values"),
}


def function_for(op: str) -> str:
    return _RENAMED.get(op) or f"mochi_{op.replace('.', '_')}"


def kept_by(operation: Operation) -> tuple[int, ...]:
    return (*operation.keeps, operation.reuses)


def takes_site(operation: Operation) -> bool:
    return bool(operation.standard or operation.flags & table.PANICS)


def _effects(operation: Operation) -> dict[str, int]:
    flags = operation.flags
    acts = flags & (table.WRITES | table.EFFECT | table.CALLS)
    writes = WORLD | ORDER if acts else ORDER if flags & table.PANICS else 0
    return {"reads": WORLD if flags & table.READS else 0, "writes": writes}


def _ascii_literal(node: ir.Expr) -> str:
    text = node.value if type(node) is ir.Constant else ""
    return text if isinstance(text, str) and text.isascii() and len(text) <= 128 else ""


def _string_length(lowering: Expressions, node: ir.Intrinsic) -> Value:
    if literal := _ascii_literal(node.operands[0]):
        return lowering.lower(ir.Constant(len(literal), ty.INT))
    [text] = lowering.operands(node.operands)
    return Value(f"mochi_string_length({text.code})", ty.INT, OWNED, "length").after(text)


def _string_find(lowering: Expressions, node: ir.Intrinsic) -> Value:
    unit, (text, part) = lowering.unit, lowering.operands(node.operands)
    code = f"mochi_string_find({text.code}, {part.code})"
    if literal := _ascii_literal(node.operands[0]):
        if ("places", literal) not in unit.made:
            name = unit.made["places", literal] = unit.claim(f"places in {literal[:24]}")
            cells = (f"[{ord(it)}] = {literal.index(it) + 1}" for it in dict.fromkeys(literal))
            unit.add("data", f"static const uint8_t {name}[128] = {{{', '.join(cells)}}};")
        code = f"mochi_literal_find({unit.made['places', literal]}, {text.code}, {part.code})"
    return Value(code, ty.INT, name="position").after(text, part)


def lower_intrinsic(lowering: Expressions, node: ir.Intrinsic, op: str = "") -> Value:
    """`op` may be `list.at`, which gives the address of what `list.get` would."""
    op = op or node.op
    if op in operators.ARITHMETIC and node.type is ty.ANY:
        op = f"any.{op}"
    op = "rule.sha256" if op == "sha256" else op
    if op in _SPECIAL:
        return _SPECIAL[op](lowering, node)
    unit, operation = lowering.unit, INTRINSICS.get(op) or INTRINSICS[node.op]
    values = lowering.operands(node.operands, (0,) if op in _COPYING else kept_by(operation))
    is_proved = op in _INDEXING and unit.bounds.is_position(node)
    codes = [value.code for value in values]
    if op in _BY_ADDRESS:
        codes[1] = operators.address(unit, values[1])
    if op in _DESCRIBED:
        codes.insert(0, describe(unit, node.type))
    if op in _THROUGH_ADDRESS:
        codes.append(dynamic.RESULT)
    if takes_site(operation):
        codes.append("MOCHI_PROVED" if is_proved else lowering.frame.site(node.line))
    verb = op.rpartition(".")[2]
    name = f"{container(unit, values[0].type)}_{verb}" if op in _OF_CONTAINERS else function_for(op)
    code = f"{name}({', '.join(codes)})"
    if op in _CODE_POINTS and (literal := _ascii_literal(node.operands[0])):
        index = values[1] if codes[1].isidentifier() else lowering.frame.spill(values[1])
        values, codes[1] = [values[0], index], index.code
        code = f"{name}({', '.join(codes)})"
        code = f"mochi_literal_at({quote(literal)}, {codes[1]}, {code})"
    if op in _THROUGH_ADDRESS:
        return dynamic.through_address(lowering, code, node.type, values)
    is_view = bool(operation.flags & table.VIEW)
    form = BORROWED if is_view else FREE if op in _CODE_POINTS else OWNED
    label = f"{values[0].name} item" if verb == "get" else verb
    return Value(code, node.type, form, label).after(*values, **_effects(operation))


def _length(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value = lowering.view(node.operands[0])
    if value.form == FREE:
        value = lowering.frame.spill(value)
    code = f"{value.within(ATOM)}->length"
    return Value(code, ty.INT, name="length").after(value, reads=WORLD)


def _listing(lowering: Expressions, node: ir.Intrinsic) -> Value:
    values, part = lowering.operands(node.operands), _LISTINGS[node.op]
    count = values[1].code if values[1:] else "INT64_MAX"
    code = f"mochi_table_{part}({describe(lowering.unit, node.type)}, {values[0].code}, {count})"
    return Value(code, node.type, OWNED, part).after(*values, reads=WORLD)


def _concatenate(lowering: Expressions, node: ir.Intrinsic) -> Value:
    values = lowering.operands(node.operands, [0])
    code = "mochi_string_concat(" * (len(values) - 1) + values[0].code
    code += "".join(f", {value.code})" for value in values[1:])
    return Value(code, ty.STRING, OWNED, "text").after(*values)


def _stop(lowering: Expressions, node: ir.Intrinsic) -> Value:
    """It never returns, so the value that follows is only for C's sake."""
    frame, values = lowering.frame, lowering.operands(node.operands)
    codes = [*(value.code for value in values), frame.site(node.line)]
    call = Value(f"{function_for(node.op)}({', '.join(codes)})", ty.UNIT)
    frame.emit(f"{call.code};", call.after(*values, writes=WORLD | ORDER))
    return _nothing(lowering, node) if node.type is ty.UNIT else frame.zero(node.type)


def _nothing(lowering: Expressions, node: ir.Intrinsic) -> Value:
    return Value("", ty.UNIT)


def _same_number(lowering: Expressions, node: ir.Intrinsic) -> Value:
    value = lowering.view(node.operands[0])
    return Value(value.code, node.type, name=value.name, binds=value.binds).after(value)


_SPECIAL: dict[str, Callable[[Expressions, ir.Intrinsic], Value]] = {
    **dict.fromkeys(operators.ARITHMETIC, operators.lower_arithmetic),
    **dict.fromkeys(COMPARISONS, operators.lower_comparison),
    **dict.fromkeys(("list.length", "set.length", "map.length"), _length),
    **dict.fromkeys(_LISTINGS, _listing),
    **dict.fromkeys(("panic", "test.fail", "exit"), _stop),
    **dict.fromkeys(("print", "eprint"), dynamic.lower_print),
    **{f"{it}.{op}": _same_number for it in ("time", "duration") for op in ("nanos", "from_nanos")},
    "not": operators.lower_not,
    "convert": operators.lower_conversion,
    "string.length": _string_length,
    "string.find": _string_find,
    "string.concat": _concatenate,
    "map.get_or": lookups.lower_lookup,
    "map.find": lookups.lower_find,
    "optional.wrap": lookups.lower_wrap,
    "optional.unwrap": lookups.lower_unwrap,
    "is_none": lookups.lower_is_none,
    "any.box": dynamic.lower_box,
    "any.cast": dynamic.lower_cast,
    "any.known": dynamic.lower_known,
    "str": dynamic.lower_str,
    "requires": _nothing,
}
