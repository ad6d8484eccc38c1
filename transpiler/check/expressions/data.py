"""`load` and `save`."""

from __future__ import annotations

from transpiler.check.expressions.options import as_map, checked_options, written_options
from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.typing import collections, resolution
from transpiler.check.typing.conversions import typed
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, INT, STRING, UNIT, Type
from transpiler.syntax import tree

_FORMATS = ("csv", "tsv", "json", "jsonl", "yaml")
_CHOICES = {
    "format": _FORMATS,
    "encoding": ("utf-8", "utf-16", "windows-1252"),
    "decimal": (".", ","),
}
_FILE_OPTIONS: dict[str, Type] = {"header": BOOL, "spreadsheet": BOOL, "delimiter": STRING}
_FILE_OPTIONS |= dict.fromkeys(_CHOICES, STRING)
# For `std/data`: a `text` in place of the file's, which may be one `whole` value and not rows; a
# function to give `each` batch of values to; and a batch of `values` to make rows of.
_STANDARD_OPTIONS = _FILE_OPTIONS | {
    "text": STRING,
    "whole": BOOL,
    "each": ANY,
    "values": ty.list_of(ANY),
}
_TABLE = ty.list_of(ty.list_of(STRING))


class _File:
    """`format` is empty if only the path will tell, as the program runs."""

    def __init__(self, cx: Body, node: tree.Load | tree.Save) -> None:
        self.path = typed(cx, node.path, STRING, "the path") if node.path else build.text("-")
        known = _STANDARD_OPTIONS if cx.origin.is_standard else _FILE_OPTIONS
        self.options = checked_options(cx, written_options(cx, node.options), known)
        for name, choices in _CHOICES.items():
            if name in self.options and _constant(self.options[name]) not in choices:
                listed = ", ".join(f'"{each}"' for each in choices)
                message = f"this is not a `{name}` that can be read or written"
                raise cx.refuse(node.options or node, message, f"write one of {listed}")
        written = _constant(self.path)
        if written == "-":
            self.options.setdefault("format", build.text("csv"))
        extension = written.rpartition(".")[2].lower().replace("yml", "yaml")
        given = self.options.get("format")
        self.format = _constant(given) if given else extension if extension in _FORMATS else ""

    def operands(self, at: build.Builder, needs: set[str]) -> list[ir.Expr]:
        needs = needs | ({"encodings"} if "encoding" in self.options else set())
        at.statements += (at.run("requires", build.text(each)) for each in sorted(needs))
        return [self.path, as_map(at, self.options)]


def _constant(value: ir.Expr) -> str:
    return str(value.value) if type(value) is ir.Constant else ""


def load(cx: Body, node: tree.Load, want: Type | None) -> ir.Expr:
    row = resolution.resolve(cx.unit, cx.origin, cx.scope, node.type)
    types = list(ty.reachable([row]))
    if any(isinstance(part, ty.FunctionType | ty.HandleType) for part in types):
        raise cx.refuse(node.type, f"`{row}` holds what a file cannot", "load plain data")
    at, file = cx.at(node), _File(cx, node)
    given, visit = file.options.pop("values", None), file.options.pop("each", None)
    if given is None:
        operands = [*file.operands(at, _needs(file.format, types)), _table(types)]
        if visit:
            return at.result(at.op("data.each", UNIT, *operands, visit))
        given = at.op("data.load", ty.list_of(ANY), *operands)
    values = at.declare("values", given)
    rows, index = at.new_list("rows", row), ir.Variable("index", INT)

    def value(position: ir.Expr, type_: Type) -> ir.Expr:
        found = at.element(values, position)
        return found if type_ is ANY else at.op("any.cast", type_, found)

    if isinstance(row, ty.RecordType) and _kind(row) == "record":
        width = len(row.fields)

        def field(number: int) -> ir.Expr:
            first = at.op("multiply", INT, ir.Read(index), build.integer(width))
            return value(at.op("add", INT, first, build.integer(number)), row.fields[number].type)

        count: ir.Expr = at.op("divide", INT, at.length(values), build.integer(width))
        made: ir.Expr = ir.New(row, [field(number) for number in range(width)])
    else:
        count, made = at.length(values), value(ir.Read(index), row)
    at.statements.append(at.count_up(index, count, [at.push(rows, made)]))
    return at.result(ir.Read(rows))


def _needs(format_: str, types: list[Type]) -> set[str]:
    """Known at compile time, the format lets a program do without the others' readers."""
    # A cell holds a list, a map or a record as JSON.
    inner = (part for each in types for part in ty.contents(each))
    nests = any(_inner(each) and _kind(each) != "optional" for each in inner)
    needs = {"json"} if format_ in ("json", "jsonl", "") or (nests and format_ != "yaml") else set()
    needs |= {"yaml"} if format_ in ("yaml", "") else set()
    return needs | ({"bigint"} if ANY in types else set())


def _table(types: list[Type]) -> ir.Expr:
    """A variant has a row too, as a record."""
    variants = [v for each in types if isinstance(each, ty.UnionType) for v in each.variants]
    described: list[Type | ty.Variant] = [*types, *variants]
    numbers = {each: str(number) for number, each in enumerate(described)}
    rows: list[ir.Expr] = []
    for each in described:
        cells = (
            ["record", each.name] if isinstance(each, ty.Variant) else [_kind(each), _title(each)]
        )
        cells += (cell for name, part in _inner(each) for cell in (name, numbers[part]))
        rows.append(ir.New(ty.list_of(STRING), [build.text(cell) for cell in cells]))
    return ir.New(_TABLE, rows)


def _inner(whole: Type | ty.Variant) -> list[tuple[str, Type | ty.Variant]]:
    if isinstance(whole, ty.UnionType):
        return [(variant.name, variant) for variant in whole.variants]
    if isinstance(whole, ty.Variant) or (
        isinstance(whole, ty.RecordType) and _kind(whole) == "record"
    ):
        return [(field.name, field.type) for field in whole.fields]
    return [("", part) for part in whole.parts]


def _kind(type_: Type) -> str:
    if isinstance(type_, ty.RecordType):
        return ty.TEXTUAL_RECORDS.get(type_.key) or ("record" if type_.fields else "other")
    if isinstance(type_, ty.UnionType | ty.ForeignType):
        return "union" if isinstance(type_, ty.UnionType) else "other"
    return type_.key.partition("<")[0]


def _title(type_: Type) -> str:
    if isinstance(type_, ty.RecordType) and not type_.name:
        return "{" + ", ".join(field.name for field in type_.fields) + "}"
    return str(type_)


def save(cx: Body, node: tree.Save, want: Type | None) -> ir.Expr:
    at = cx.at(node)
    rows = collections.list_argument(cx, node.value, "`save`")
    boxed = at.new_list("rows", ANY)
    at.each(rows, lambda row: [at.push(boxed, at.box(ir.Read(row)))])
    operands = _File(cx, node).operands(at, set())
    return at.result(at.op("data.save", UNIT, *operands, ir.Read(boxed)))
