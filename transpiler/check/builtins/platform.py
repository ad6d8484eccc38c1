"""What the standard library, and no program, can ask of the platform."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import PLATFORM_PREFIX, plain
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BIGINT, BIGRAT, BOOL, FLOAT, INT, STRING, TYPE, UNIT, Type

_STRINGS, _BYTES, _VALUES = ty.list_of(STRING), ty.list_of(INT), ty.list_of(ANY)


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
_primitive(
    "http_exchange",
    "http.exchange",
    ty.map_of(STRING, ANY),
    *(STRING, STRING, ty.map_of(STRING, STRING), ty.optional_of(STRING), FLOAT),
)
