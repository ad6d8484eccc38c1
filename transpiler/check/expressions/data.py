"""`load`, `save`, `fetch` and `generate`."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.typing import collections, resolution
from transpiler.check.typing.conversions import coerce, typed
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, BOOL, FLOAT, INT, STRING, UNIT, Type
from transpiler.syntax import tree

_FORMATS = ("csv", "tsv", "json", "jsonl", "yaml")
_OPTIONS = ty.map_of(STRING, ANY)
_FILE_OPTIONS: dict[str, Type] = {"format": STRING, "header": BOOL, "delimiter": STRING}
_FETCH_OPTIONS: dict[str, Type] = {
    "method": STRING,
    "headers": _OPTIONS,
    "query": _OPTIONS,
    "body": ANY,
    "timeout": FLOAT,
}
_GENERATE_FIELDS: dict[str, Type] = {
    "prompt": STRING,
    "model": STRING,
    "system": STRING,
    "temperature": FLOAT,
    "max_tokens": INT,
}


def _written_options(cx: Body, node: tree.Expr | None) -> list[tree.FieldInit]:
    if node is None:
        return []
    if not isinstance(node, tree.MapLiteral):
        raise cx.refuse(
            node, "these options must be written here", 'as in `with { format: "csv" }`'
        )
    inits = []
    for entry in node.entries:
        key = entry.key
        if not isinstance(key, tree.Name | tree.StringLiteral):
            raise cx.refuse(key, "the name of an option cannot be computed")
        name = key.name if isinstance(key, tree.Name) else key.value
        inits.append(tree.FieldInit(entry.start, entry.end, name, entry.value))
    return inits


def _options(cx: Body, inits: list[tree.FieldInit], known: dict[str, Type]) -> dict[str, ir.Expr]:
    values = {}
    for init in inits:
        if init.name not in known:
            hint = did_you_mean(init.name, known) or f"the options are {', '.join(known)}"
            raise cx.refuse(init, f"there is no option `{init.name}` here", hint)
        values[init.name] = typed(cx, init.value, known[init.name], f"`{init.name}`")
    return values


def _as_map(at: build.Builder, values: dict[str, ir.Expr]) -> ir.Expr:
    return ir.New(
        _OPTIONS, [p for name, v in values.items() for p in (build.text(name), at.box(v))]
    )


def _file_operands(cx: Body, node: tree.Load | tree.Save) -> list[ir.Expr]:
    path = typed(cx, node.path, STRING, "the path") if node.path else build.text("-")
    options = _options(cx, _written_options(cx, node.options), _FILE_OPTIONS)
    chosen = options.get("format")
    if chosen is None:
        # Known at compile time, the format lets a program do without the others' readers.
        written = str(path.value) if type(path) is ir.Constant else ""
        extension = written.rpartition(".")[2].lower().replace("yml", "yaml")
        chosen = build.text("csv" if written == "-" else extension if extension in _FORMATS else "")
    elif type(chosen) is not ir.Constant or chosen.value not in _FORMATS:
        hint = f"write one of {', '.join(_FORMATS)}, in quotes"
        raise cx.refuse(
            node.options or node, "this is not a format that can be read or written", hint
        )
    header = options.get("header", build.boolean(True))
    return [path, chosen, header, options.get("delimiter", build.text(""))]


def load(cx: Body, node: tree.Load, want: Type | None) -> ir.Expr:
    row = resolution.resolve(cx.unit, cx.origin, cx.scope, node.type)
    if any(isinstance(part, ty.FunctionType | ty.HandleType) for part in ty.reachable([row])):
        raise cx.refuse(node.type, f"`{row}` holds what a file cannot", "load plain data")
    return cx.at(node).op("data.load", ty.list_of(row), *_file_operands(cx, node))


def save(cx: Body, node: tree.Save, want: Type | None) -> ir.Expr:
    at = cx.at(node)
    rows = collections.list_argument(cx, node.value, "`save`")
    boxed = at.new_list("rows", ANY)
    at.each(rows, lambda row: [at.push(boxed, at.box(ir.Read(row)))])
    return at.result(at.op("data.save", UNIT, *_file_operands(cx, node), ir.Read(boxed)))


def _require_sockets(cx: Body, node: tree.Node, word: str) -> None:
    target = cx.unit.options.target
    if not target.sockets:
        message = f"`{word}` is not available on {target.title}, which has no sockets"
        raise cx.refuse(node, message, "build for another platform")


def fetch(cx: Body, node: tree.Fetch, want: Type | None) -> ir.Expr:
    """The body as text, or, where anything else is wanted, read as JSON."""
    _require_sockets(cx, node, "fetch")
    at = cx.at(node)
    url = typed(cx, node.url, STRING, "the URL")
    if node.options is None or isinstance(node.options, tree.MapLiteral):
        options = _as_map(at, _options(cx, _written_options(cx, node.options), _FETCH_OPTIONS))
    else:
        options = coerce(cx, cx.raw(node.options), _OPTIONS, node.options, "the options")
    body = at.op("http.fetch", STRING, url, options)
    as_text = want is None or want in (STRING, UNIT, ty.optional_of(STRING))
    return body if as_text else at.op("json.parse", ANY, body)


def generate(cx: Body, node: tree.Generate, want: Type | None) -> ir.Expr:
    _require_sockets(cx, node, "generate")
    at, fields = cx.at(node), _options(cx, node.fields, _GENERATE_FIELDS)
    if "prompt" not in fields:
        raise cx.refuse(node, "`generate` needs a `prompt`", 'add `prompt: "..."`')
    return at.op("llm.generate", STRING, build.text(node.provider), _as_map(at, fields))
