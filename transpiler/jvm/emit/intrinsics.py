"""How each intrinsic is lowered. Most are one call into the runtime."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import BINARY_MATH, INTRINSICS, PANICS, UNARY_MATH
from transpiler.jvm.emit import arrays, containers, growth, operators, tree
from transpiler.jvm.emit.turns import needs_of, spelled_needs
from transpiler.jvm.emit.types import bare, grows_in_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.emit.expressions import Expressions

    Lowering = Callable[[Expressions, ir.Intrinsic], tree.Expr]

# Static methods of the runtime.
_FUNCTIONS = {
    "successor": "Ints.successor",
    "checked.add": "Ints.checkedAdd",
    "checked.subtract": "Ints.checkedSubtract",
    "checked.multiply": "Ints.checkedMultiply",
    "checked.divide": "Ints.checkedDivide",
    "checked.negate": "Ints.checkedNegate",
    "checked.abs": "Ints.checkedAbs",
    "float.round": "Floats.round",
    "float.pow": "Floats.pow",
    "string.find": "Strings.find",
    "string.split": "Strings.split",
    "string.join": "Strings.join",
    "string.upper": "Strings.upper",
    "string.lower": "Strings.lower",
    "string.trim": "Strings.trim",
    "string.repeat": "Strings.repeat",
    "string.reverse": "Strings.reverse",
    "string.parse_int": "Casts.parseInt",
    "string.utf8": "Strings.utf8",
    "sha256": "Digests.sha256",
    "any.holds": "Any.holds",
    "any.kind": "Reflection.kind",
    "any.type": "Reflection.type",
    "any.size": "Reflection.size",
    "any.key_at": "Reflection.keyAt",
    "any.value_at": "Reflection.valueAt",
    "any.position": "Reflection.position",
    "any.store": "Reflection.store",
    "any.sublist": "Reflection.sublist",
    "any.extended": "Reflection.extended",
    "any.invoke": "Reflection.invoke",
    "host.equal": "Reflection.equal",
    "host.order": "Reflection.order",
    "host.hash": "Reflection.hash",
    "host.text": "Reflection.text",
    "type.has": "Reflection.has",
    "type.make": "Reflection.make",
    "int.read": "Strings.readInt",
    "float.read": "Floats.read",
    "float.whole": "Floats.whole",
    "float.digits": "Floats.digits",
    "bigint.read": "BigRational.readWhole",
    "bigint.to_int": "BigRational.toInt",
    "bigrat.from_float": "BigRational.of",
    "bigrat.from_bigint": "BigRational.of",
    "string.from_utf8": "Strings.fromUtf8",
    "file.read_text": "TextFiles.readText",
    "file.write_text": "TextFiles.writeText",
    "json.events": "data.Parser.jsonEvents",
    "yaml.events": "data.Parser.yamlEvents",
    "http.exchange": "net.Http.exchange",
    "http.exchange_waiting": "net.WaitingHttp.exchange",
    **{f"server.{each}": f"net.Server.{each}" for each in ("listen", "accept", "reply", "close")},
    "bits.rotate_left": "Bits.rotateLeft",
    "bits.count_ones": "Bits.countOnes",
    "bits.leading_zeros": "Bits.leadingZeros",
    "bits.trailing_zeros": "Bits.trailingZeros",
    "bits.and": "Bits.and",
    "bits.or": "Bits.or",
    "bits.xor": "Bits.xor",
    "bits.shift_left": "Bits.shiftLeft",
    "bits.shift_right": "Bits.shiftRight",
    "bits.shift_right_unsigned": "Bits.shiftRightUnsigned",
    "float.log2": "Floats.log2",
    "float.fixed": "Floats.fixed",
    "string.code_at": "Strings.codeAt",
    "string.encoded": "Utf8.encoded",
    "string.decoded": "Utf8.decoded",
    "string.from_code_points": "Strings.fromCodePoints",
    "console.read_line": "Input.lineOrNull",
    "console.write": "Console.printPart",
    "console.flush": "Console.flush",
    "file.kind": "Disk.kind",
    "file.size": "Disk.size",
    "file.list": "Disk.list",
    "file.make_directories": "Disk.makeDirectories",
    "file.remove": "Disk.remove",
    "file.rename": "Disk.rename",
    "file.read_bytes": "Disk.readBytes",
    "file.write_bytes": "Disk.writeBytes",
    "file.each_line": "FileLines.each",
    "process.run": "Processes.run",
    "random.bytes": "Entropy.bytes",
    "panic.attempt": "Attempts.run",
    "exit": "Program.exit",
    "input": "Input.line",
    "now": "Clock.now",
    "args": "Program.arguments",
    "build.version": "Stamp.version",
    "env": "Program.environment",
    "file.read": "TextFiles.read",
    "file.lines": "TextFiles.lines",
    "file.write": "TextFiles.write",
    "file.append": "TextFiles.append",
    "time.from_nanos": "Times.time",
    "time.nanos": "Times.nanos",
    "duration.from_nanos": "Times.duration",
    "duration.nanos": "Times.nanos",
    "query.start": "telemetry.Telemetry.queryStart",
    "query.end": "telemetry.Telemetry.queryEnd",
    "sleep": "concurrent.Activity.sleep",
    "scope.run": "concurrent.Scope.run",
}
# Methods of the first operand.
_METHODS = {
    "bigrat.numerator": "numerator",
    "bigrat.denominator": "denominator",
    "bigrat.to_float": "doubleValue",
    **{f"type.{each}": each for each in ("kind", "size", "part", "label", "rank", "changes")},
    "type.name": "title",
    "string.get": "get",
    "string.slice": "slice",
    "string.unit_at": "unitAt",
    "string.units": "units",
    "string.after": "after",
    "string.character": "character",
    "list.fill": "fill",
    "list.truncate": "truncate",
    "list.reserve": "reserve",
    "set.length": "length",
    "map.length": "length",
    "chan.send": "send",
    "stream.emit": "emit",
    "stream.subscribe": "subscribe",
    "supervisor.watch": "watch",
}
# Methods of a handle that give the value inside it.
_RECEIVERS = {"chan.receive": "receive", "stream.receive": "receive", "future.await": "await"}


def _line(lowering: Expressions, node: ir.Intrinsic) -> int:
    return lowering.line(node) if INTRINSICS[node.op].flags & PANICS else 0


def _arguments(lowering: Expressions, node: ir.Intrinsic) -> list[tree.Expr]:
    kept, operands = INTRINSICS[node.op].keeps, node.operands
    return [
        lowering.value(operand) if position in kept else lowering.as_object(operand, operands[-1])
        for position, operand in enumerate(operands)
    ]


def _function(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    arguments = _arguments(lowering, node)
    return lowering.unit.call(_FUNCTIONS[node.op], arguments, _line(lowering, node))


def _method(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    target, *arguments = lowering.values(node.operands)
    return tree.Call(target, _METHODS[node.op], arguments, _line(lowering, node))


def _indexed(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    items, index, *stored = node.operands
    target = lowering.value(items)
    # An element that grows in place may be about to be moved out, which `last` cannot do.
    if not stored and not grows_in_place(node.type) and containers.is_last(items, index):
        return arrays.on_elements(lowering, items, "last", [target], lowering.line(node))
    arguments = [target, lowering.index(index), *lowering.values(stored)]
    method = "set" if stored else "get"
    return arrays.on_elements(lowering, items, method, arguments, lowering.line(node))


def _string_length(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    text = node.operands[0]
    return tree.Call(lowering.builder(text) or lowering.value(text), "length", [])


def _math(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    math = tree.Atom(lowering.unit.name_of("java.lang.Math"))
    return tree.Call(math, node.op.removeprefix("float."), lowering.values(node.operands))


def _concat(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    if len(node.operands) == 2 and (number := growth.numeral(node.operands[1])):
        text, value = lowering.values([node.operands[0], number])
        return tree.Call(text, "concatNumeral", [value])
    first, *rest = lowering.values(node.operands)
    return tree.Call(first, "concat", rest)


def _texts(lowering: Expressions, operands: list[ir.Expr]) -> list[tree.Expr]:
    """Arguments that the runtime will print. They are not boxed on the way."""
    return [
        lowering.unit.call("Str.of", [value]) if operand.type in ty.PRIMITIVES else value
        for operand, value in zip(operands, lowering.as_objects(operands), strict=True)
    ]


def _str(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    [value] = _texts(lowering, node.operands)
    return lowering.unit.call("Any.str", [value]) if node.operands[0].type is ty.ANY else value


def _print(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    if node.op == "print" and len(node.operands) == 1:
        operand = bare(node.operands[0])
        # An optional string would pick the overload that cannot take null.
        boxes_optional = any(isinstance(inner.type, ty.OptionalType) for inner in operand.operands)
        lower = lowering.values if boxes_optional else lowering.as_objects
        return lowering.unit.call("Console.print", lower([operand]))
    method = "Console.printAll" if node.op == "print" else "Console.printError"
    return lowering.unit.call(method, _texts(lowering, node.operands))


def _wrap(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    content = node.operands[0]
    value = lowering.value(content)
    if content.type in ty.PRIMITIVES:
        return tree.Call(tree.Atom(lowering.types.boxed(content.type)), "valueOf", [value])
    return value


def _unwrap(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    value = lowering.unit.call("Any.unwrap", lowering.values(node.operands), lowering.line(node))
    return lowering.types.unboxed(value, node.type)


def _is_none(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    return tree.Binary(lowering.value(node.operands[0]), "==", tree.NULL)


def _box(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    return lowering.unit.call("Any.of", lowering.as_objects([node]))


def _cast(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    lowering.types.classes.boxed.add(node.type)
    return lowering.types.cast(lowering.value(node.operands[0]), node.type, lowering.line(node))


def _known(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types = lowering.types
    boxed = tree.Cast(types.boxed(node.type), lowering.value(node.operands[0]))
    return types.unboxed(boxed, node.type)


def _panic(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types, arguments = lowering.types, lowering.values(node.operands)
    call = types.unit.call("Panic.raise", arguments, lowering.line(node), types.boxed(node.type))
    return types.unboxed(call, node.type)


def _standard(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    for part in INTRINSICS[node.op].needs:
        lowering.unit.require(part)
    return lowering.unit.call_standard(node.op, _arguments(lowering, node), lowering.line(node))


def _requires(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    [part] = node.operands
    assert type(part) is ir.Constant
    lowering.unit.require(str(part.value))
    return tree.NULL


def _new(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    arguments = lowering.values(node.operands)
    if isinstance(node.type, ty.HandleType):
        arguments.insert(0, lowering.types.descriptor(node.type))
    return tree.New(lowering.types.java(node.type), arguments)


def _with_needs(lowering: Expressions, node: ir.Intrinsic) -> list[tree.Expr]:
    needs = spelled_needs(lowering.unit, needs_of(node.operands[-1]))
    return [*lowering.values(node.operands), needs]


def _post(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    mailbox, *message = _with_needs(lowering, node)
    method = "send" if node.op == "mailbox.send" else "onClose"
    return tree.Call(mailbox, method, message, _line(lowering, node))


def _start(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types = lowering.types
    arguments = [types.descriptor(node.type), *_with_needs(lowering, node)]
    return types.unit.call("concurrent.Task.start", arguments, 0, types.boxed(node.type.parts[0]))


def _receive(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    call = tree.Call(lowering.value(node.operands[0]), _RECEIVERS[node.op], [], lowering.line(node))
    return lowering.types.unboxed(call, node.type)


def _ask(lowering: Expressions, node: ir.Intrinsic) -> tree.Expr:
    types, (mailbox, *message) = lowering.types, _with_needs(lowering, node)
    call = tree.Call(mailbox, "call", message, lowering.line(node), types.boxed(node.type))
    return types.unboxed(call, node.type)


LOWERINGS: dict[str, Lowering] = {
    **operators.LOWERINGS,
    **containers.LOWERINGS,
    **arrays.LOWERINGS,
    **{f"float.{name}": _math for name in (*UNARY_MATH, *BINARY_MATH)},
    **dict.fromkeys(_FUNCTIONS, _function),
    **{op: _standard for op, operation in INTRINSICS.items() if operation.standard},
    **dict.fromkeys(_METHODS, _method),
    **dict.fromkeys(_RECEIVERS, _receive),
    **dict.fromkeys(("float.sqrt", "float.floor", "float.ceil"), _math),
    **dict.fromkeys(("chan.new", "stream.new", "mailbox.new", "supervisor.new"), _new),
    "list.get": _indexed,
    "list.set": _indexed,
    "string.length": _string_length,
    "string.concat": _concat,
    "str": _str,
    "print": _print,
    "eprint": _print,
    "optional.wrap": _wrap,
    "optional.unwrap": _unwrap,
    "is_none": _is_none,
    "any.box": _box,
    "any.cast": _cast,
    "any.known": _known,
    "panic": _panic,
    "requires": _requires,
    "future.start": _start,
    "mailbox.call": _ask,
    "mailbox.send": _post,
    "mailbox.on_close": _post,
}
