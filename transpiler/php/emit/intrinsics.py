"""Lowers the IR's operations. Most are a static method of the runtime, named after them."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import intrinsics as table
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.php.emit import containers, operators, texts
from transpiler.php.emit.code import COMPARISON, LOOSE, UNARY, Code, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.php.emit.expressions import Expressions

    Lowering = Callable[[Expressions, ir.Intrinsic], Code]

# The class for the start of an operation's name.
_OWNERS = {
    "any": "Reflection",
    "bigint": "BigInts",
    "bigrat": "Ratio",
    "bits": "Bits",
    "build": "Build",
    "checked": "Checked",
    "console": "Console",
    "file": "Io\\Files",
    "float": "Floats",
    "host": "Reflection",
    "http": "Net\\Client",
    "int": "Ints",
    "list": "Lists",
    "process": "Io\\Processes",
    "server": "Net\\Server",
    "set": "Set",
    "string": "Text",
    "type": "Reflection",
}
_RENAMED = {
    **{op: f"Io\\System::{op}" for op in ("args", "env", "now", "sha256")},
    # These tell the common cases at a glance, and leave the others to the standard library.
    **{f"any.{op}": f"Dynamic::{op}" for op in ("get", "set", "append", "length", "holds")},
    "console.read_line": "Io\\Input::line",
    "exit": "Program::exit",
    "file.each_line": "Io\\Input::eachLine",
    "file.lines": "Io\\Input::lines",
    "future.start": "Tasks\\Future::start",
    "input": "Io\\Input::lineOrEmpty",
    "json.events": "Data\\Json::events",
    "panic.attempt": "Attempts::run",
    "random.bytes": "Io\\System::randomBytes",
    "scope.run": "Tasks\\Scope::run",
    "sleep": "Tasks\\Scheduler::sleep",
    "string.parse_int": "Casts::parseInt",
    "yaml.events": "Data\\Yaml::events",
    **{
        f"file.{op}": f"Io\\Directories::{op.replace('_d', 'D')}"
        for op in ("kind", "size", "list", "make_directories", "remove", "rename")
    },
}
_MATH = {"sqrt", "floor", "ceil", "round", *table.UNARY_MATH, *table.BINARY_MATH} - {"log2", "cbrt"}
_FUNCTIONS = {f"float.{name}": name for name in _MATH} | {"float.pow": "fpow"}
# Of the first operand.
_METHODS = frozenset((
    *("map.keys", "map.values", "map.first_keys", "map.first_values", "map.remove", "set.items"),
    *("set.first_items", "set.remove", "chan.send", "chan.receive", "stream.emit", "future.await"),
    *("stream.subscribe", "stream.receive", "mailbox.send", "mailbox.call", "mailbox.on_close"),
    *("supervisor.watch", "bigrat.to_float", "type.size", "type.part", "type.label"),
    "type.changes",
))  # fmt: skip
_PROPERTIES = frozenset((
    *("time.nanos", "duration.nanos", "bigrat.numerator", "bigrat.denominator"),
    *("type.kind", "type.name", "type.rank"),
))  # fmt: skip
_CONSTRUCTORS = frozenset((
    *("time.from_nanos", "duration.from_nanos", "chan.new", "stream.new", "mailbox.new"),
    "supervisor.new",
))  # fmt: skip
_UNCHANGED = ("any.box", "any.known", "optional.wrap")


def _member(op: str) -> str:
    first, *others = op.rpartition(".")[2].split("_")
    return first + "".join(map(str.title, others))


def lower(lowering: Expressions, node: ir.Intrinsic) -> Code:
    op, scope = node.op, lowering.scope
    if op in _SPECIAL:
        return _SPECIAL[op](lowering, node)
    operation = INTRINSICS[op]
    grows = 0 if op == "any.extended" else operation.reuses
    grows = grows if containers.may_reuse(node) else -1
    codes = [
        lowering.taken(operand) if position == grows else lowering.lower(operand)
        for position, operand in enumerate(node.operands)
    ]
    if op in _UNCHANGED:
        return codes[0]
    if op in _FUNCTIONS:
        return Code(f"\\{_FUNCTIONS[op]}({listed(codes)})")
    if op in _PROPERTIES:
        return Code(f"{codes[0].atom}->{_member(op)}")
    line = node.line if operation.flags & table.PANICS else 0
    if op in _METHODS:
        return Code(f"{codes[0].atom}{scope.mark(line)}->{_member(op)}({listed(codes[1:])})")
    if isinstance(node.type, ty.HandleType) and op in (*_CONSTRUCTORS, "future.start"):
        codes.insert(0, Code(lowering.file.described(node.type)))
    if op in _CONSTRUCTORS:
        made = f"new {lowering.file.hint(node.type)}({listed(codes)})"
        return Code(f"{scope.mark(line)}{made}", UNARY)
    if operation.standard and op not in _RENAMED:
        return lowering.standard(op, codes, line)
    name = _RENAMED.get(op) or f"{_OWNERS[op.partition('.')[0]]}::{_member(op)}"
    return scope.call(name, codes, line)


def _throw(lowering: Expressions, node: ir.Intrinsic) -> Code:
    kind = lowering.file.runtime("Panic" if node.op == "panic" else "Abort")
    made = f"new {kind}({listed(lowering.all(node.operands))})"
    return Code(f"{lowering.scope.mark(node.line)}throw {made}", LOOSE)


def _not(lowering: Expressions, node: ir.Intrinsic) -> Code:
    return Code(f"!{lowering.lower(node.operands[0]).within(UNARY)}", UNARY)


def _is_none(lowering: Expressions, node: ir.Intrinsic) -> Code:
    return Code(f"{lowering.lower(node.operands[0]).within(UNARY)} === null", COMPARISON)


def _unwrap(lowering: Expressions, node: ir.Intrinsic) -> Code:
    value = lowering.lower(node.operands[0]).within(UNARY)
    return Code(f"{value} ?? {lowering.scope.call('Panic::absent', [], node.line)}", LOOSE)


def _cast(lowering: Expressions, node: ir.Intrinsic) -> Code:
    value, type_ = lowering.lower(node.operands[0]), node.type
    if type_ is ty.ANY:
        return value
    if type_ in ty.PRIMITIVES or type_ is ty.STRING:
        return lowering.scope.call(f"Casts::{type_}", [value], node.line)
    return lowering.scope.call("Casts::to", [value.text, lowering.file.described(type_)], node.line)


def _store(lowering: Expressions, node: ir.Intrinsic) -> Code:
    """Statements have quicker forms of these."""
    whole, *others = lowering.all(node.operands)
    return Code(f"{whole.atom}{lowering.scope.mark(node.line)}->put({listed(others)})")


_SPECIAL: dict[str, Lowering] = {
    **dict.fromkeys(operators.ARITHMETIC, operators.lower_arithmetic),
    **dict.fromkeys(operators.CHECKED, operators.lower_checked),
    **dict.fromkeys(operators.COMPARISONS, operators.lower_comparison),
    **dict.fromkeys((*operators.BITWISE, *operators.SHIFTS), operators.lower_bits),
    **dict.fromkeys(("list.length", "set.length", "map.length"), containers.lower_length),
    **dict.fromkeys(("set.contains", "map.contains"), containers.lower_contains),
    **dict.fromkeys(("map.find", "map.get_or"), containers.lower_find),
    **dict.fromkeys(("list.set", "map.set"), _store),
    **dict.fromkeys(("string.get", "string.character"), texts.lower_code_point),
    **dict.fromkeys(("print", "eprint"), texts.lower_print),
    **dict.fromkeys(("panic", "test.fail"), _throw),
    "any.cast": _cast,
    "convert": operators.lower_conversion,
    "is_none": _is_none,
    "list.get": containers.lower_path,
    "list.reserve": lambda lowering, node: lowering.lower(node.operands[0]),
    "not": _not,
    "optional.unwrap": _unwrap,
    "str": texts.lower_str,
    "successor": operators.lower_successor,
    "string.concat": texts.lower_concat,
    "string.length": texts.lower_length,
    "string.unit_at": texts.lower_unit,
}
