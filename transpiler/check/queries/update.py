"""`update rows set { ... } where ...`."""

from __future__ import annotations

from transpiler.check.model import build
from transpiler.check.model.context import Body
from transpiler.check.model.symbols import Local
from transpiler.check.scoping.functions import bind_members
from transpiler.check.typing import collections
from transpiler.check.typing.conversions import condition, typed
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree


def update(cx: Body, node: tree.Update, out: list[ir.Stmt]) -> None:
    """Every new value is computed from the old ones."""
    at = cx.at(node)
    rows = collections.list_argument(cx, node.target, "`update`")
    record = rows.type.parts[0]
    if not isinstance(record, ty.RecordType):
        raise collections.wrong_kind(cx, node.target, "`update` needs a list of records", rows.type)
    if cx.notes:
        cx.notes.fields(cx.origin, node.fields, record)
    row = ir.Variable("row", record)
    outer = cx.scope
    cx.enter()
    bind_members(cx, Local(row, False, cx.attempt))
    test = condition(cx, node.where, "a `where` clause") if node.where else build.boolean(True)
    writes = []
    for init in node.fields:
        field = record.field(init.name)
        if field is None:
            raise cx.refuse(init, f"`{record}` has no field `{init.name}`")
        value = at.declare(init.name, typed(cx, init.value, field.type, f"the field `{init.name}`"))
        writes.append(ir.SetField(ir.Read(row), field, ir.Read(value), at.line))
    cx.scope = outer
    out.append(at.loop(row, rows, [at.when(test, *at.statements, *writes)]))
