"""The options that follow `with`."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.typing.conversions import typed
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, STRING, Type
from transpiler.syntax import tree

OPTIONS = ty.map_of(STRING, ANY)


def written_options(cx: Body, node: tree.Expr | None) -> list[tree.FieldInit]:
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


def checked_options(
    cx: Body, inits: list[tree.FieldInit], known: dict[str, Type]
) -> dict[str, ir.Expr]:
    values = {}
    for init in inits:
        if init.name not in known:
            hint = did_you_mean(init.name, known) or f"the options are {', '.join(known)}"
            raise cx.refuse(init, f"there is no option `{init.name}` here", hint)
        values[init.name] = typed(cx, init.value, known[init.name], f"`{init.name}`")
    return values


def as_map(at: build.Builder, values: dict[str, ir.Expr]) -> ir.Expr:
    return ir.New(OPTIONS, [p for name, v in values.items() for p in (build.text(name), at.box(v))])
