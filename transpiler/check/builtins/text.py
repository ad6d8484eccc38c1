"""Strings and the text forms of values."""

from __future__ import annotations

from transpiler.check.expressions.builtin_table import Use, builtin, plain
from transpiler.check.model import build
from transpiler.check.typing.conversions import coerce, value_of
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import BOOL, INT, STRING, UNIT

_STRINGS = ty.list_of(STRING)
_BYTES = ty.list_of(INT)

plain("upper", "string.upper", STRING, STRING)
plain("lower", "string.lower", STRING, STRING)
plain("trim", "string.trim", STRING, STRING)
plain("split", "string.split", _STRINGS, STRING, STRING)
plain("json_decode", "json.fields", ty.map_of(STRING, STRING), STRING)
plain("json_parse", "json.parse", ty.ANY, STRING)


def text_of(at: build.Builder, value: ir.Expr) -> ir.Expr:
    return value if value.type is STRING else at.op("str", STRING, at.printable(value))


@builtin("str string", 1)
def to_text(use: Use) -> ir.Expr:
    return text_of(use.at, value_of(use.cx, use.args[0]))


@builtin("print eprint", 0, None)
def printed(use: Use) -> ir.Expr:
    values = [use.at.printable(value_of(use.cx, arg)) for arg in use.args]
    return use.at.op(use.name, UNIT, *values)


@builtin("json to_json", 1)
def to_json(use: Use) -> ir.Expr:
    at, prints = use.at, use.name == "json"
    value = at.box(value_of(use.cx, use.args[0]))
    encoded = at.op("json.encode", STRING, value, build.boolean(prints))
    return at.op("print", UNIT, encoded) if prints else encoded


@builtin("join", 2)
def joined(use: Use) -> ir.Expr:
    at, items = use.at, use.items(0, _STRINGS)
    if items.type is not _STRINGS:
        texts = at.new_list("texts", STRING)
        at.each(items, lambda item: [at.push(texts, text_of(at, ir.Read(item)))])
        items = ir.Read(texts)
    return at.result(at.op("string.join", STRING, items, use.typed(1, STRING)))


@builtin("padStart", 2, 3)
def pad_start(use: Use) -> ir.Expr:
    """Pads to a width with the first code point of the padding, or with spaces."""
    at = use.at
    text = at.declare("text", text_of(at, use.operand(0)))
    width = at.declare("width", use.typed(1, INT))
    padding = use.typed(2, STRING) if use.args[2:] else build.text(" ")
    first = at.op("string.slice", STRING, padding, build.integer(0), build.integer(1))
    short = at.op("subtract", INT, ir.Read(width), at.op("string.length", INT, ir.Read(text)))
    filler = at.op("string.repeat", STRING, first, short)
    return at.result(at.op("string.concat", STRING, filler, ir.Read(text)))


@builtin("startsWith endsWith", 2)
def has_affix(use: Use) -> ir.Expr:
    at = use.at
    text, affix = (
        at.declare("text", use.typed(0, STRING)),
        at.declare("affix", use.typed(1, STRING)),
    )
    size = at.op("string.length", INT, ir.Read(affix))
    bounds = [build.integer(0), size]
    if use.name == "endsWith":
        length = at.op("string.length", INT, ir.Read(text))
        bounds = [at.op("subtract", INT, length, size), build.integer(build.MAX_INT)]
    part = at.op("string.slice", STRING, ir.Read(text), *bounds)
    return at.result(at.op("equal", BOOL, part, ir.Read(affix)))


@builtin("sha256", 1)
def sha256(use: Use) -> ir.Expr:
    data = use.operand(0, _BYTES)
    if data.type is STRING:
        data = use.at.op("string.utf8", _BYTES, data)
    return use.at.op("sha256", _BYTES, coerce(use.cx, data, _BYTES, use.args[0], "what is hashed"))
