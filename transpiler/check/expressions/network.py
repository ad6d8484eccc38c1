"""`fetch` and `generate`."""

from __future__ import annotations

from transpiler.check.expressions.options import OPTIONS, as_map, checked_options, written_options
from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.model.symbols import Local
from transpiler.check.typing.conversions import coerce, typed
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, FLOAT, INT, STRING, UNIT, Type
from transpiler.syntax import tree

_FETCH_OPTIONS: dict[str, Type] = {
    "method": STRING,
    "headers": OPTIONS,
    "query": OPTIONS,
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


def _require_sockets(cx: Body, node: tree.Node, word: str) -> None:
    target = cx.unit.options.target
    if not target.sockets:
        message = f"`{word}` is not available on {target.title}, which has no sockets"
        raise cx.refuse(node, message, "build for another platform")


def _names_a_file(cx: Body, node: tree.Expr) -> bool:
    """Whether the program's own text starts the URL with `file:`, here or in a `let`."""
    node = _first_piece(node)
    local = cx.scope.value(node.name) if isinstance(node, tree.Name) else None
    if isinstance(local, Local) and local.declaration and not (local.mutable or local.assigned):
        node = _first_piece(local.declaration.value or node)
    return isinstance(node, tree.StringLiteral) and node.value.strip().lower().startswith("file:")


def _first_piece(node: tree.Expr) -> tree.Expr:
    while isinstance(node, tree.Binary) and node.op == "+":
        node = node.left
    return node


def fetch(cx: Body, node: tree.Fetch, want: Type | None) -> ir.Expr:
    """The body as text, or, where anything else is wanted, read as JSON."""
    _require_sockets(cx, node, "fetch")
    at = cx.at(node)
    url = typed(cx, node.url, STRING, "the URL")
    if node.options is None or isinstance(node.options, tree.MapLiteral):
        options = as_map(at, checked_options(cx, written_options(cx, node.options), _FETCH_OPTIONS))
    else:
        options = coerce(cx, cx.raw(node.options), OPTIONS, node.options, "the options")
    body = at.op("http.fetch", STRING, url, options, build.boolean(_names_a_file(cx, node.url)))
    as_text = want is None or want in (STRING, UNIT, ty.optional_of(STRING))
    return body if as_text else at.op("json.parse", ANY, body)


def generate(cx: Body, node: tree.Generate, want: Type | None) -> ir.Expr:
    _require_sockets(cx, node, "generate")
    at, fields = cx.at(node), checked_options(cx, node.fields, _GENERATE_FIELDS)
    if "prompt" not in fields:
        raise cx.refuse(node, "`generate` needs a `prompt`", 'add `prompt: "..."`')
    return at.op("llm.generate", STRING, build.text(node.provider), as_map(at, fields))
