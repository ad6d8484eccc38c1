"""Lowers the IR's intrinsics. Most are one call into the runtime, and a row of `_CALLS`."""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir import nodes as ir
from transpiler.ir import types
from transpiler.ir.intrinsics import BINARY_BITS, BINARY_MATH, BIT_COUNTS, INTRINSICS, UNARY_MATH
from transpiler.rust.emit import operators
from transpiler.rust.emit import tree as rust
from transpiler.rust.emit.construction import constructor
from transpiler.rust.emit.entries import STANDARD, entry_name, is_method, is_owned
from transpiler.rust.emit.printer import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.rust.emit.expressions import Expressions

# To look through so few is as quick as a table.
_FEW_CHARACTERS = 4
_MATH_NAMES = {"expm1": "exp_m1", "log": "ln", "log1p": "ln_1p"}
# A callee that starts with `.` is a method of the first operand, and one that starts with `::`
# belongs to the result's type. Then comes a letter for each operand: `o` owned, `b` borrowed,
# `s` as `&str`, `r` as a receiver, `p` as a receiver that may stay in its place. `@` is the site.
_CALLS = {
    "successor": "rt::successor o",
    "checked.divide": "rt::strict_divide oo@",
    "float.sqrt": ".sqrt r",
    "float.floor": ".floor r",
    "float.ceil": ".ceil r",
    "float.round": ".round r",
    "float.pow": ".powf ro",
    "bigrat.numerator": ".numerator r",
    "bigrat.denominator": ".denominator r",
    "string.length": ".length p",
    "string.get": ".get po@",
    "string.slice": ".slice roo",
    "string.character": ".character ro",
    "string.split": ".split_by rb",
    "string.join": ".join rb",
    "string.upper": ".upper r",
    "string.lower": ".lower r",
    "string.trim": ".trimmed r",
    "string.repeat": ".repeated ro",
    "string.reverse": ".reverse r",
    "string.parse_int": ".parse_int ro@",
    "string.utf8": ".utf8 r",
    "sha256": "rt::sha256 b",
    "list.length": ".length p",
    "list.get": ".get po@",
    "list.set": ".set poo@",
    "list.append": ".append oo",
    "list.push": ".lengthen ro",
    "list.truncate": ".shorten ro",
    "map.remove": ".remove rb",
    "set.remove": ".remove rb",
    "list.fill": ".fill ooo",
    "list.reserve": ".reserve oo",
    "list.concat": ".concat ob",
    "list.find": ".find rb",
    "list.reverse": ".reverse o",
    "list.sort": ".sort o",
    "set.length": ".length r",
    "set.contains": ".contains rb",
    "set.add": ".with oo",
    "set.items": ".items r",
    "map.length": ".length r",
    "map.contains": ".contains rb",
    "map.set": ".set rbo",
    "map.keys": ".keys r",
    "map.values": ".values r",
    "is_none": ".is_none r",
    "any.holds": ".holds r",
    "str": ".to_str r",
    "set.first_items": ".first_items ro",
    "map.first_keys": ".first_keys ro",
    "map.first_values": ".first_values ro",
    "any.kind": ".kind r",
    "any.type": ".type_of r",
    "any.size": ".size r",
    "any.key_at": ".key_at ro",
    "any.value_at": ".value_at ro@",
    "any.position": ".position rb",
    "any.store": ".store rbb@",
    "any.sublist": ".sublist roo",
    "any.extended": ".extended ob",
    "any.invoke": ".invoke rb",
    "host.equal": ".is_same rb",
    "host.order": ".host_order rb",
    "host.hash": ".host_hash r",
    "host.text": ".host_text r",
    **{f"type.{each}": f".{each} r" for each in ("kind", "name", "size", "rank", "changes")},
    "type.part": ".part ro",
    "type.label": ".label ro",
    "type.has": ".has_type ro",
    "type.make": ".make rb",
    "int.read": ".read_int ro",
    "float.read": ".read_float r",
    "float.digits": "Str::digits o",
    "bigint.read": "rt::BigInt::read s",
    "bigint.to_int": ".to_int r",
    "bigrat.to_float": ".to_float r",
    "bigrat.from_float": "rt::BigRat::from_float o",
    "bigrat.from_bigint": "rt::BigRat::from_whole b",
    "string.from_utf8": "Str::from_utf8 b",
    "file.read_text": "rt::platform::read_text ss",
    "file.write_text": "rt::platform::write_text sss@",
    "json.events": "rt::platform::json_events s",
    "yaml.events": "rt::platform::yaml_events s",
    "http.exchange": "rt::platform::exchange ssbbo",
    "http.exchange_waiting": "rt::platform::exchange_waiting ssbbo@",
    "server.listen": "rt::server::listen soo@",
    "server.accept": "rt::server::accept o@",
    "server.reply": "rt::server::reply oobs",
    "server.close": "rt::server::close o",
    **{f"bits.{name}": f"rt::bits::{name} oo" for name in BINARY_BITS},
    **{f"bits.{name}": f"rt::bits::{name} o" for name in BIT_COUNTS},
    **{f"float.{name}": f"f64::{_MATH_NAMES.get(name, name)} o" for name in UNARY_MATH},
    **{f"float.{name}": f"f64::{name} oo" for name in BINARY_MATH},
    "float.fixed": "Str::fixed oo",
    "string.code_at": ".code_at ro",
    "string.unit_at": ".unit_at ro",
    "string.units": ".units roo",
    "string.after": ".after rob",
    "string.from_code_points": "Str::from_code_points b",
    "console.read_line": "rt::platform::read_line @",
    "console.write": "rt::platform::write_part s",
    "console.flush": "rt::platform::flush",
    "file.kind": "rt::platform::kind so",
    **{
        f"file.{name}": f"rt::platform::{name} s@"
        for name in ("size", "list", "make_directories", "remove", "read_bytes")
    },
    "file.rename": "rt::platform::rename ss@",
    "file.write_bytes": "rt::platform::write_bytes sb@",
    "file.each_line": "rt::platform::each_line soo@",
    "process.run": "rt::platform::run_process bs@",
    "random.bytes": "rt::platform::random_bytes o@",
    "panic.attempt": "rt::platform::attempt_call o",
    "test.fail": "rt::fail s@",
    "exit": "rt::exit o@",
    "input": "rt::input",
    "now": "rt::now",
    "args": "rt::args",
    "build.version": "rt::build_version!",
    "env": "rt::env s",
    "file.read": "rt::read_file s@",
    "file.lines": "rt::read_lines s@",
    "file.write": "rt::write_file ss@",
    "file.append": "rt::append_file ss@",
    "time.from_nanos": "rt::Time o",
    "duration.from_nanos": "rt::Duration o",
    "sleep": "rt::sleep o@",
    "chan.new": "::new o@",
    "chan.send": ".send ro@",
    "chan.receive": ".receive r@",
    "stream.new": "::new oo@",
    "stream.emit": ".emit ro",
    "stream.subscribe": ".subscribe ro",
    "stream.receive": ".receive r@",
    "future.start": "::start o",
    "future.await": ".join r@",
    "scope.run": "rt::scope o@",
    "mailbox.new": "rt::Mailbox::new o",
    "mailbox.send": ".send ro@",
    "mailbox.call": ".call ro@",
    "mailbox.on_close": ".on_close ro",
    "supervisor.new": "rt::Supervisor::new so",
    "supervisor.watch": ".watch roo",
}
_BOXES: dict[types.Type, str] = {
    types.INT: "Any::Int",
    types.FLOAT: "Any::Float",
    types.BOOL: "Any::Bool",
    types.STRING: "Any::Str",
}


def lower_intrinsic(
    lowering: Expressions, node: ir.Intrinsic, inferred: bool, op: str = ""
) -> rust.Expr:
    op = op or node.op
    operation = INTRINSICS[node.op]
    lowering.module.crate.features.update(operation.needs)
    if operation.standard:
        modes = ["o" if is_owned(op, at, it.type) else "b" for at, it in enumerate(node.operands)]
        if is_method(op):
            modes[0] = modes[0].replace("b", "r")
        owner = "." if is_method(op) else f"rt::{STANDARD}::"
        return _call(lowering, node, owner + entry_name(op), "".join(modes) + "@")
    if node in lowering.module.crate.loans.noted:
        return _call(lowering, node, ".set_noted", "poo@")
    if op not in _CALLS:
        return _SPECIAL[op](lowering, node)
    callee, _, letters = _CALLS[op].partition(" ")
    if callee.startswith("::"):
        callee = constructor(lowering.module, node.type, callee[2:], inferred)
    return _call(lowering, node, callee, letters)


def _call(lowering: Expressions, node: ir.Intrinsic, callee: str, letters: str) -> rust.Expr:
    has_receiver = callee.startswith(".")
    arguments: list[rust.Expr] = []
    for letter, operand in zip(letters.rstrip("@"), node.operands, strict=True):
        if letter == "o":
            arguments.append(lowering.owned(operand, inferred=not has_receiver or bool(arguments)))
        elif letter == "b":
            arguments.append(lowering.borrowed(operand))
        elif letter == "s":
            arguments.append(lowering.text(operand))
        else:
            arguments.append((lowering.in_place if letter == "p" else lowering.receiver)(operand))
    if letters.endswith("@"):
        arguments.append(lowering.scope.site(node.line))
    if has_receiver:
        return rust.MethodCall(arguments[0], callee[1:], *arguments[1:])
    return rust.Call(callee, *arguments)


def _concatenate(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    text = lowering.owned(node.operands[0])
    for operand in node.operands[1:]:
        text = rust.MethodCall(text, "concat", lowering.borrowed(operand))
    return text


def _find_in_string(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    whole, part = node.operands
    text = str(whole.value) if type(whole) is ir.Constant else ""
    if not (text.isascii() and _FEW_CHARACTERS < len(text) < 128):
        return _call(lowering, node, ".index_of", "rb")
    positions = rust.Atom(f"const {{ &Str::positions({quote(text)}) }}")
    return rust.MethodCall(lowering.receiver(whole), "index_by", positions, lowering.borrowed(part))


def _slice_list(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    is_given = isinstance(node.operands[0], (ir.Move, ir.Call))
    return _call(lowering, node, *((".into_slice", "ooo") if is_given else (".slice", "roo")))


def _order(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    return _call(
        lowering, node, f".order::<{lowering.module.spell(node.operands[1].type.parts[0])}>", "ooo"
    )


def _look_up(lowering: Expressions, node: ir.Intrinsic, method: str) -> rust.Expr:
    entries, key = node.operands[:2]
    return rust.MethodCall(lowering.receiver(entries), method, lowering.borrowed(key))


def _look_up_or(lowering: Expressions, node: ir.Intrinsic, method: str) -> rust.Expr:
    found = _look_up(lowering, node, method)
    default = node.operands[2]
    is_empty_list = isinstance(default.type, types.ListType) and type(default) is ir.New
    if type(default) is ir.Constant or (is_empty_list and not default.operands):
        return rust.MethodCall(found, "unwrap_or", lowering.owned(default))
    return rust.MethodCall(found, "unwrap_or_else", rust.Closure("", lowering.owned(default)))


def _find_in_map(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    found = _look_up(lowering, node, "get")
    # A value that can itself be none is not made optional twice.
    is_flat = node.type is node.operands[0].type.parts[1]
    return rust.MethodCall(found, "unwrap_or_default") if is_flat else found


def _wrap(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    return rust.Call("Some", lowering.owned(node.operands[0], inferred=False))


def _box(lowering: Expressions, value: ir.Expr) -> rust.Expr:
    if value.type in _BOXES:
        return rust.Call(_BOXES[value.type], lowering.owned(value))
    return rust.MethodCall(lowering.owned(value, inferred=False), "into_any")


def _cast(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    source = node.operands[0]
    boxed = lowering.receiver(source) if source.type is types.ANY else _box(lowering, source)
    method = f"cast::<{lowering.module.spell(node.type)}>"
    return rust.MethodCall(boxed, method, lowering.scope.site(node.line))


def _as(lowering: Expressions, number: ir.Expr, spelling: str) -> rust.Expr:
    return rust.Binary(lowering.owned(number, inferred=False), "as", rust.Atom(spelling))


def _convert(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    source = node.operands[0]
    route = source.type, node.type
    if route == (types.INT, types.FLOAT):
        return _as(lowering, source, "f64")
    if route == (types.FLOAT, types.INT):
        return _call(lowering, node, "rt::truncate", "o@")
    if route == (types.INT, types.BIGINT):
        return rust.Call("rt::BigInt::from", lowering.owned(source, inferred=False))
    site = lowering.scope.site(node.line)
    return rust.MethodCall(lowering.receiver(source), "parse_int", rust.Atom("10"), site)


def _print(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    values = [lowering.borrowed(operand, inferred=False) for operand in node.operands]
    return rust.Call(f"rt::{node.op}", rust.Unary("&", rust.Array(values)))


def lower_panic(lowering: Expressions, node: ir.Intrinsic, is_statement: bool = False) -> rust.Expr:
    typed = f"rt::panic_as::<{lowering.module.spell(node.type)}>"
    return _call(lowering, node, "rt::panic" if is_statement else typed, "os@")


def _requires(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    [part] = node.operands
    assert type(part) is ir.Constant
    lowering.module.crate.features.add(str(part.value))
    return rust.Atom("()")


def _nanoseconds(lowering: Expressions, node: ir.Intrinsic) -> rust.Expr:
    return rust.Field(lowering.receiver(node.operands[0]), "0")


_SPECIAL: dict[str, Callable[[Expressions, ir.Intrinsic], rust.Expr]] = {
    **operators.LOWERINGS,
    "convert": _convert,
    "float.whole": lambda lowering, node: _as(lowering, node.operands[0], "i64"),
    "string.concat": _concatenate,
    "string.find": _find_in_string,
    "list.slice": _slice_list,
    "list.order": _order,
    "map.get_or": lambda lowering, node: _look_up_or(lowering, node, "get"),
    "map.take_or": lambda lowering, node: _look_up_or(lowering, node, "take"),
    "map.find": _find_in_map,
    "optional.wrap": _wrap,
    "any.box": lambda lowering, node: _box(lowering, node.operands[0]),
    "any.cast": _cast,
    "any.known": _cast,
    "print": _print,
    "eprint": _print,
    "panic": lower_panic,
    "requires": _requires,
    "time.nanos": _nanoseconds,
    "duration.nanos": _nanoseconds,
}
