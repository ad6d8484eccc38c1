"""`load` and `save`."""

from __future__ import annotations

from transpiler.check.expressions.options import as_map, checked_options, written_options
from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.typing import collections, resolution
from transpiler.check.typing.conversions import typed
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, STRING, UNIT, Type
from transpiler.syntax import tree

_FORMATS = ("csv", "tsv", "json", "jsonl", "yaml")
_CHOICES = {
    "format": _FORMATS,
    "encoding": ("utf-8", "utf-16", "windows-1252"),
    "decimal": (".", ","),
}
_FILE_OPTIONS: dict[str, Type] = {"header": BOOL, "spreadsheet": BOOL, "delimiter": STRING}
_FILE_OPTIONS |= dict.fromkeys(_CHOICES, STRING)
# For `std/data`: a `text` in place of the file's, which may be one `whole` value and not rows, and
# a function to give `each` batch of rows to.
_STANDARD_OPTIONS = _FILE_OPTIONS | {"text": STRING, "whole": BOOL, "each": ANY}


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
    visit, rows = file.options.pop("each", None), ty.list_of(row)
    operands = [*file.operands(at, _needs(file.format, types)), at.box(ir.New(rows, []))]
    if visit:
        return at.result(at.op("data.each", UNIT, *operands, visit))
    return at.result(at.op("any.cast", rows, at.op("data.load", ANY, *operands)))


def _needs(format_: str, types: list[Type]) -> set[str]:
    """Known at compile time, the format lets a program do without the others' readers."""
    # A cell holds a list, a map or a record as JSON.
    nests = any(_has_parts(part) for each in types for part in ty.contents(each))
    needs = {"json"} if format_ in ("json", "jsonl", "") or (nests and format_ != "yaml") else set()
    needs |= {"yaml"} if format_ in ("yaml", "") else set()
    return needs | ({"bigint"} if ANY in types else set())


def _has_parts(type_: Type) -> bool:
    if isinstance(type_, ty.RecordType):
        return type_.key not in ty.TEXTUAL_RECORDS
    return isinstance(type_, ty.UnionType | ty.ListType | ty.SetType | ty.MapType)


def save(cx: Body, node: tree.Save, want: Type | None) -> ir.Expr:
    at = cx.at(node)
    rows = collections.list_argument(cx, node.value, "`save`")
    boxed = at.new_list("rows", ANY)
    at.each(rows, lambda row: [at.push(boxed, at.box(ir.Read(row)))])
    operands = _File(cx, node).operands(at, set())
    return at.result(at.op("data.save", UNIT, *operands, ir.Read(boxed)))
