"""Lowers the IR's operations. Most are a static method of the runtime, named after them."""

from __future__ import annotations

import re
from collections.abc import Callable

from transpiler.ir import intrinsics as table
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.php.emit import containers, operators, texts
from transpiler.php.emit.code import ATOM, COMPARISON, LOOSE, UNARY, Code, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.php.emit.expressions import Expressions

    Lowering = Callable[[Expressions, ir.Intrinsic], Code]

# The class for the start of an operation's name.
_OWNERS = {
    "any": "Reflection",
    "bigint": "BigInts",
    "bigrat": "Ratio",
    "bits": "Ints",
    "build": "Build",
    "console": "Console",
    "file": "Io\\Files",
    "float": "Floats",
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
    **{op: f"Io\\System::{op}" for op in ("args", "env", "now")},
    # These tell the common cases at a glance, and leave the others to the standard library.
    **{f"any.{op}": f"Dynamic::{op}" for op in ("get", "set", "append", "length", "holds")},
    "any.extended": "Lists::append",
    "any.sublist": "Lists::slice",
    "checked.divide": "Ints::checkedDivide",
    "console.read_line": "Io\\Input::line",
    "exit": "Program::exit",
    "file.each_line": "Io\\Input::eachLine",
    "file.lines": "Io\\Input::lines",
    "future.start": "Tasks\\Future::start",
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
_MATH = {"sqrt", "floor", "ceil", "round", *table.UNARY_MATH, *table.BINARY_MATH} - {"cbrt"}
# An operation that is one expression. It must have its operands once each, and in their order.
_IN_LINE = {
    **{f"float.{name}": f"\\{name}({{all}})" for name in _MATH},
    "any.invoke": "({0})(...{1.atom}->items)",
    "bigint.read": r"\gmp_init(\ltrim({0}, '+'), 10)",
    "bits.count_ones": r"\substr_count(\decbin({0}), '1')",
    "bits.leading_zeros": r"\strspn(\sprintf('%064b', {0}), '0')",
    "bits.trailing_zeros": r"\strspn(\strrev(\sprintf('%064b', {0})), '0')",
    "file.read_bytes": r"Text::utf8(Io\Files::contents({0}))",
    "file.write_bytes": r"Io\Files::write({0}, Text::bytes({1}))",
    # Neither `precision` nor the locale changes these.
    "float.digits": r"\sprintf('%.*h', -1, {0})",
    "float.read": r"\floatval({0})",
    "float.whole": r"\intval({0})",
    "float.log2": r"\log({0}, 2)",
    "float.pow": r"\fpow({all})",
    "host.equal": "{0.operand} === {1.operand}",
    "host.hash": r"\crc32((string) Keys::of({0}))",
    # Functions and handles have no order.
    "host.order": "0",
    "host.text": r"\gmp_strval({0})",
    "http.exchange_waiting": r"Net\Client::exchange({all}, takesTurns: true)",
    "input": r"Io\Input::line() ?? ''",
    "is_none": "{0.operand} === null",
    "not": "!{0.operand}",
    "optional.unwrap": "{0.operand} ?? Panic::absent()",
    "sha256": r"Text::utf8(\hash('sha256', Text::bytes({0}), true))",
    "string.from_utf8": "Text::decoded(Text::bytes({0}))",
    "string.lower": r"\mb_convert_case({0}, \MB_CASE_LOWER_SIMPLE, 'UTF-8')",
    "string.upper": r"\mb_convert_case({0}, \MB_CASE_UPPER_SIMPLE, 'UTF-8')",
    "type.label": "{0.atom}->labels[{1}]",
    "type.size": r"\count({0.atom}->parts)",
}
_BINDS = {"??": LOOSE, "===": COMPARISON, "!": UNARY}
_OF_THE_RUNTIME = re.compile(r"[A-Z][\w\\]*::\w+")
# Of the first operand.
_METHODS = {
    **{op: op for op in (
        *("list.find", "list.order", "list.push", "list.reverse", "list.sort", "list.truncate"),
        *("map.keys", "map.values", "map.remove", "set.items", "set.remove", "chan.send"),
        *("chan.receive", "stream.emit", "stream.subscribe", "stream.receive", "future.await"),
        *("mailbox.send", "mailbox.call", "mailbox.on_close", "supervisor.watch"),
        *("bigrat.to_float", "type.part"),
    )},
    "map.first_keys": "keys", "map.first_values": "values", "set.first_items": "items",
    # Statements have quicker forms of these.
    "list.set": "put", "map.set": "put",
}  # fmt: skip
_PROPERTIES = frozenset((
    *("time.nanos", "duration.nanos", "bigrat.numerator", "bigrat.denominator"),
    *("type.kind", "type.name", "type.rank", "type.changes"),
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
    if op in _PROPERTIES:
        return Code(f"{codes[0].atom}->{_member(op)}")
    line = node.line if operation.flags & table.PANICS else 0
    if form := _IN_LINE.get(op):
        binds = next((_BINDS[it] for it in _BINDS if it in form), ATOM)
        form = _OF_THE_RUNTIME.sub(lambda it: scope.mark(line) + lowering.file.runtime(it[0]), form)
        return Code(form.format(*codes, all=listed(codes)), binds)
    if op in _METHODS:
        call = f"->{_member(_METHODS[op])}({listed(codes[1:])})"
        return Code(codes[0].atom + scope.mark(line) + call)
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


def _cast(lowering: Expressions, node: ir.Intrinsic) -> Code:
    value, type_ = lowering.lower(node.operands[0]), node.type
    if type_ is ty.ANY:
        return value
    if type_ in ty.PRIMITIVES or type_ is ty.STRING:
        return lowering.scope.call(f"Casts::{type_}", [value], node.line)
    return lowering.scope.call("Casts::to", [value.text, lowering.file.described(type_)], node.line)


_SPECIAL: dict[str, Lowering] = {
    **dict.fromkeys(operators.ARITHMETIC, operators.lower_arithmetic),
    **dict.fromkeys(operators.CHECKED, operators.lower_checked),
    **dict.fromkeys(operators.SIGNS, operators.lower_comparison),
    **dict.fromkeys((*operators.BITWISE, *operators.SHIFTS), operators.lower_bits),
    **dict.fromkeys(("list.length", "set.length", "map.length"), containers.lower_length),
    **dict.fromkeys(("set.contains", "map.contains"), containers.lower_contains),
    **dict.fromkeys(("map.find", "map.get_or"), containers.lower_find),
    **dict.fromkeys(("string.get", "string.character"), texts.lower_code_point),
    **dict.fromkeys(("print", "eprint"), texts.lower_print),
    **dict.fromkeys(("panic", "test.fail"), _throw),
    "any.cast": _cast,
    "convert": operators.lower_conversion,
    "list.get": containers.lower_path,
    "list.reserve": lambda lowering, node: lowering.lower(node.operands[0]),
    "str": texts.lower_str,
    "successor": operators.lower_successor,
    "string.concat": texts.lower_concat,
    "string.length": texts.lower_length,
    "string.unit_at": texts.lower_unit,
}
