"""Names as values."""

from __future__ import annotations

from itertools import chain

from transpiler.check.model import advice
from transpiler.check.model.context import BUILTINS, Body, Refusal
from transpiler.check.model.host import ForeignSymbol
from transpiler.check.model.symbols import Broken, Local, Namespace, Symbol, VariantSymbol
from transpiler.check.typing import resolution
from transpiler.ir import nodes as ir
from transpiler.syntax import tree


def symbol_of(cx: Body, node: tree.Expr) -> Symbol | None:
    """What `name`, `library.name` or `Union.Variant` stands for, if the expression is one."""
    if type(node) is tree.Name:
        symbol = cx.scope.value(node.name)
        if cx.notes and symbol:
            cx.notes.named(cx.origin, node, symbol, None)
        if type(symbol) is Broken:
            raise Refusal
        return symbol
    if type(node) is not tree.Field or not (type(node.target) is tree.Name or cx.unit.host_types):
        return None
    owner = symbol_of(cx, node.target)
    symbol = _member_of(cx, owner, node)
    if cx.notes and symbol:
        cx.notes.named(cx.origin, node, symbol, owner)
    return symbol


def _member_of(cx: Body, owner: Symbol | None, node: tree.Field) -> Symbol | None:
    if isinstance(owner, ForeignSymbol):
        return owner.member(cx, node)
    if type(node.target) is not tree.Name:
        return None
    if isinstance(owner, Namespace):
        member = owner.members.value(node.name)
        if member is None:
            known = [*owner.members.value_names()]
            raise resolution.missing_member(cx.unit, cx.origin, node, owner, node.name, known)
        return member
    if owner is not None:
        return None
    union = cx.scope.type(node.target.name)
    if union is None:
        raise unknown_name(cx, node.target, "import")
    if cx.notes:
        cx.notes.member(cx.origin, node.target.start, union)
    variant = union.scope.value(node.name)
    if isinstance(variant, VariantSymbol):
        return next((v for v in (variant, *variant.others) if v.union is union), None)
    return None


def variable_of(cx: Body, local: Local, node: tree.Node) -> ir.Variable:
    if local.owner is not cx.attempt and local.owner is not None:
        if not local.top_level:
            message = f"`{local.variable.name}` is a local variable of another function"
            raise cx.refuse(node, message, "pass it as an argument")
        cx.unit.make_global(local.variable)
        cx.attempt.uses.append(local)
    return local.variable


def unknown_name(cx: Body, node: tree.Name, kind: str = "variable") -> Refusal:
    name = node.name
    if name in cx.unit.lost_names:
        return Refusal()
    if name in cx.unit.awaited:
        instance = cx.attempt.instance
        hint = "move its declaration up"
        if instance is not None:
            hint += f", or give `{instance.symbol.name}` a result type"
        return cx.refuse(node, f"`{name}` is used before its declaration", hint)
    if cx.scope.type(name) is not None:
        return cx.refuse(node, f"`{name}` is a type, not a value", f"write `{name} {{ ... }}`")
    if cx.unit.is_explained(name):
        return Refusal()
    if kind == "import":
        hint = advice.on_importing(cx.unit, cx.scope, name)
        return cx.refuse(node, f"nothing named `{name}` is imported or declared", hint)
    near = advice.on_qualifying(cx.scope, name, is_type=False) or cx.unit.near_miss(
        name, chain(cx.scope.value_names(), filter(str.isidentifier, BUILTINS))
    )
    how = f"declare it with `{'fun' if kind == 'function' else 'let` or `var'}`"
    return cx.refuse(node, f"there is no {kind} named `{name}`", near or how)
