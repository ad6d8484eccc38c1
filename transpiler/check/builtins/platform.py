"""What the standard library, and no program, can ask of the platform."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import PLATFORM_PREFIX, plain
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, FLOAT, INT, STRING, UNIT, Type

_STRINGS, _BYTES, _VALUES = ty.list_of(STRING), ty.list_of(INT), ty.list_of(ANY)


def _primitive(name: str, op: str, result: Type, *params: Type) -> None:
    plain(PLATFORM_PREFIX + name, op, result, *params)


_primitive("kind_of", "any.kind", STRING, ANY)
_primitive("name_of", "any.name", STRING, ANY)
_primitive("fields_of", "any.fields", _STRINGS, ANY)
_primitive("show", "show", STRING, ANY)
_primitive("parsed", "string.parsed", ANY, STRING, STRING)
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
