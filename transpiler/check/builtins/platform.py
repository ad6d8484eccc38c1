"""What the standard library, and no program, can ask of the platform."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import PLATFORM_PREFIX, Use, builtin, plain
from transpiler.ir import intrinsics
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BIGRAT, BOOL, FLOAT, INT, STRING, TYPE, UNIT, Type

_STRINGS, _BYTES, _VALUES = ty.list_of(STRING), ty.list_of(INT), ty.list_of(ANY)
_HEADERS = ty.map_of(STRING, STRING)


def _primitive(name: str, op: str, result: Type, *params: Type) -> None:
    plain(PLATFORM_PREFIX + name, op, result, *params)


_primitive("kind_of", "any.kind", INT, ANY)
for _scalar in (BOOL, INT, BIGINT, BIGRAT, FLOAT, STRING, ty.TIME, ty.DURATION):
    _primitive(f"known_{_scalar!r}", "any.known", _scalar, ANY)
_primitive("type_of", "any.type", TYPE, ANY)
_primitive("size_of", "any.size", INT, ANY)
_primitive("key_at", "any.key_at", ANY, ANY, INT)
_primitive("value_at", "any.value_at", ANY, ANY, INT)
_primitive("position_of", "any.position", INT, ANY, ANY)
_primitive("store", "any.store", UNIT, ANY, ANY, ANY)
_primitive("sublist", "any.sublist", ANY, ANY, INT, INT)
_primitive("extended", "any.extended", ANY, ANY, ANY)
_primitive("invoke", "any.invoke", ANY, ANY, _VALUES)
_primitive("host_equal", "host.equal", BOOL, ANY, ANY)
_primitive("host_order", "host.order", INT, ANY, ANY)
_primitive("host_hash", "host.hash", INT, ANY)
_primitive("host_text", "host.text", STRING, ANY)
_primitive("type_kind", "type.kind", INT, TYPE)
_primitive("type_name", "type.name", STRING, TYPE)
_primitive("type_size", "type.size", INT, TYPE)
_primitive("type_part", "type.part", TYPE, TYPE, INT)
_primitive("type_label", "type.label", STRING, TYPE, INT)
_primitive("type_rank", "type.rank", INT, TYPE)
_primitive("type_changes", "type.changes", BOOL, TYPE)
_primitive("has_type", "type.has", BOOL, ANY, TYPE)
_primitive("make", "type.make", ANY, TYPE, _VALUES)
_primitive("read_int", "int.read", ty.optional_of(INT), STRING, INT)
_primitive("read_float", "float.read", FLOAT, STRING)
_primitive("read_bigint", "bigint.read", ty.optional_of(BIGINT), STRING)
_primitive("float_digits", "float.digits", STRING, FLOAT)
_primitive("int_of_bigint", "bigint.to_int", ty.optional_of(INT), BIGINT)
_primitive("float_of_bigrat", "bigrat.to_float", FLOAT, BIGRAT)
_primitive("bigrat_of_float", "bigrat.from_float", BIGRAT, FLOAT)
_primitive("bigrat_of_bigint", "bigrat.from_bigint", BIGRAT, BIGINT)
_primitive("show", "show", STRING, ANY)
_primitive("utf8", "string.utf8", _BYTES, STRING)
_primitive("from_utf8", "string.from_utf8", STRING, _BYTES)
_primitive("read_text", "file.read_text", _STRINGS, STRING, STRING)
_primitive("write_text", "file.write_text", UNIT, STRING, STRING, STRING)
_primitive("json_events", "json.events", _VALUES, STRING)
_primitive("yaml_events", "yaml.events", _VALUES, STRING)
for _name in ("exchange", "exchange_waiting"):
    _primitive(
        f"http_{_name}",
        f"http.{_name}",
        ty.map_of(STRING, ANY),
        *(STRING, STRING, _HEADERS, ty.optional_of(STRING), FLOAT),
    )

for _name in intrinsics.BINARY_BITS:
    _primitive(f"bits_{_name}", f"bits.{_name}", INT, INT, INT)
for _name in intrinsics.BIT_COUNTS:
    _primitive(f"bits_{_name}", f"bits.{_name}", INT, INT)
for _name in intrinsics.UNARY_MATH:
    _primitive(f"float_{_name}", f"float.{_name}", FLOAT, FLOAT)
for _name in intrinsics.BINARY_MATH:
    _primitive(f"float_{_name}", f"float.{_name}", FLOAT, FLOAT, FLOAT)
_primitive("float_of_text", "float.parse", ty.optional_of(FLOAT), STRING)
_primitive("url_escaped", "url.escape", STRING, STRING, STRING)
_primitive("decimal_value", "decimal.value", ty.optional_of(BIGRAT), STRING)
_primitive("decimal_places", "decimal.places", INT, STRING)
_primitive("decimal_text", "decimal.text", STRING, INT, INT, ty.optional_of(BIGRAT), INT)
_primitive("decimal_of_short", "decimal.of_short", ty.list_of(INT), STRING)
_primitive("decimal_of_exact", "decimal.of_exact", ty.list_of(INT), BIGRAT, INT)
_primitive("date_parts", "date.parts", ty.list_of(INT), STRING)
_primitive("date_text", "date.text", STRING, INT, INT, INT)
_primitive("calendar_first_day", "calendar.first_day", INT, INT, INT)
_primitive("calendar_year_of", "calendar.year_of", INT, INT)
_primitive("calendar_month_of", "calendar.month_of", INT, INT, INT)
_primitive("calendar_days_in_month", "calendar.days_in_month", INT, INT, INT)
_primitive("whole_of_float", "float.whole", INT, FLOAT)
_primitive("float_fixed", "float.fixed", STRING, FLOAT, INT)
_primitive("code_at", "string.code_at", INT, STRING, INT)
_primitive("unit_at", "string.unit_at", INT, STRING, INT)
_primitive("units", "string.units", STRING, STRING, INT, INT)
_primitive("after_units", "string.after", INT, STRING, INT, STRING)
_primitive("string_of_codes", "string.from_code_points", STRING, _BYTES)
_primitive("bytes_of_string", "string.utf8", _BYTES, STRING)
_primitive("string_of_bytes", "string.from_utf8", STRING, _BYTES)
_primitive("console_line", "console.read_line", ty.optional_of(STRING))
_primitive("console_write", "console.write", UNIT, STRING)
_primitive("console_flush", "console.flush", UNIT)
_primitive("file_kind", "file.kind", STRING, STRING, BOOL)
_primitive("file_size", "file.size", INT, STRING)
_primitive("file_list", "file.list", _STRINGS, STRING)
_primitive("file_make_directories", "file.make_directories", UNIT, STRING)
_primitive("file_remove", "file.remove", UNIT, STRING)
_primitive("file_rename", "file.rename", UNIT, STRING, STRING)
_primitive("file_read_bytes", "file.read_bytes", _BYTES, STRING)
_primitive("file_write_bytes", "file.write_bytes", UNIT, STRING, _BYTES)
_primitive("file_each_line", "file.each_line", UNIT, STRING, BOOL, ty.function_of([STRING], BOOL))
_primitive("data_text", "data.text", STRING, STRING, ty.map_of(STRING, ANY), _VALUES)
_primitive("process_run", "process.run", _STRINGS, _STRINGS, STRING)
_primitive("http_send", "http.send", _STRINGS, STRING, STRING, _HEADERS, STRING, FLOAT)
_primitive("server_listen", "server.listen", ty.list_of(INT), STRING, INT, INT)
_primitive("server_accept", "server.accept", _STRINGS, INT)
_primitive("server_reply", "server.reply", UNIT, INT, INT, _STRINGS, STRING)
_primitive("server_close", "server.close", UNIT, INT)
_primitive("build_version", "build.version", STRING)
_primitive("random_bytes", "random.bytes", _BYTES, INT)
_primitive("panic_of", "panic.attempt", _STRINGS, ty.function_of([], UNIT))


@builtin(PLATFORM_PREFIX + "ascii", 1)
def _ascii(use: Use) -> ir.Expr:
    """The code of a literal's one character, as a constant."""
    literal = use.typed(0, STRING)
    assert isinstance(literal, ir.Constant)
    return ir.Constant(ord(str(literal.value)), INT)


@builtin(f"{PLATFORM_PREFIX}encoded {PLATFORM_PREFIX}decoded", 1)
def _recoded(use: Use) -> ir.Expr:
    """To and from a string whose units are the bytes of UTF-8, however wide its characters."""
    text = use.typed(0, STRING)
    op = f"string.{use.name.removeprefix(PLATFORM_PREFIX)}"
    return text if use.cx.unit.options.target.utf8 else use.at.op(op, STRING, text)


@builtin(PLATFORM_PREFIX + "left_encoded", 0)
def _left_encoded(use: Use) -> ir.Expr:
    """The encoding in which a file of UTF-8 is read as, or written from, an `encoded` string."""
    return ir.Constant("utf-8" if use.cx.unit.options.target.utf8 else "encoded", STRING)


def _in_place(op: str, kind: type[Type], result: Type, second: Type | None = None) -> None:
    """Its first operand is a container, and its second by default an element or a key of that."""

    @builtin(PLATFORM_PREFIX + op.replace(".", "_"), 2)
    def rule(use: Use) -> ir.Expr:
        container = use.operand(0)
        if container.type is ANY and use.cx.origin.template is None:
            # A module's generic functions are checked once with `any` for each type.
            container = use.typed(0, ty.map_of(ANY, ANY))
        if not isinstance(container.type, kind):
            raise use.needs(0, f"a {op.partition('.')[0]} of known type", container.type)
        return use.at.op(op, result, container, use.typed(1, second or container.type.parts[0]))


_in_place("list.push", ty.ListType, UNIT)
_in_place("list.truncate", ty.ListType, UNIT, INT)
_in_place("map.remove", ty.MapType, BOOL)
_in_place("set.remove", ty.SetType, BOOL)
