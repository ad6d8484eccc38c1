"""`try e`, which gives what `e` holds, or returns its `Err`, `None` or `none` to the caller."""

from __future__ import annotations

from transpiler.check.model.context import Body, Refusal
from transpiler.check.statements.declarations import PRELUDE
from transpiler.check.typing.conversions import coerce, maybe_absent
from transpiler.check.typing.zero import zero_value
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree

# The variant that goes on, and the one that is returned.
_OUTCOMES = {"Result": ("Ok", "Err"), "Option": ("Some", "None")}


def pass_up(cx: Body, node: tree.PassUp, want: ty.Type | None) -> ir.Expr:
    if cx.barrier:
        hint = "use it in a function, or handle the failure with `match` or `??`"
        raise cx.refuse(node, f"`try` cannot return from {cx.barrier}", hint)
    value = maybe_absent(cx, node.value, flag=False)
    if isinstance(value.type, ty.OptionalType):
        return _present(cx, node, value)
    if not _is_outcome(value.type):
        message = f"`try` needs a `Result`, an `Option` or a `T?`, but this is `{value.type}`"
        raise cx.refuse(node.value, message, "to catch a panic, write `try { } catch { }`")
    return _successful(cx, node, value)


def _is_outcome(type_: ty.Type | None) -> bool:
    return isinstance(type_, ty.UnionType) and type_.library == PRELUDE


def _present(cx: Body, node: tree.PassUp, value: ir.Expr) -> ir.Expr:
    if not isinstance(cx.result, ty.OptionalType):
        raise _cannot_return(cx, node, "none", "T?")
    at = cx.at(node)
    held = at.declare("optional", value)
    leave = ir.Return(zero_value(cx, cx.result, node), at.line)
    at.statements.append(at.when(at.op("is_none", ty.BOOL, ir.Read(held)), leave))
    return at.result(at.op("optional.unwrap", value.type.parts[0], ir.Read(held)))


def _successful(cx: Body, node: tree.PassUp, value: ir.Expr) -> ir.Expr:
    given, result, at = value.type, cx.result, cx.at(node)
    assert isinstance(given, ty.UnionType)
    good, bad = (_variant(given, name) for name in _OUTCOMES[given.name])
    if not (isinstance(result, ty.UnionType) and _is_outcome(result) and result.name == given.name):
        wanted = f"Result<T, {given.parts[1]}>" if bad.fields else "Option<T>"
        raise _cannot_return(cx, node, bad.name, wanted)
    returned = _variant(result, bad.name)
    errors = [ir.Variable(field.name, field.type) for field in bad.fields]
    passed = [
        coerce(cx, ir.Read(error), field.type, node, "the error that `try` returns")
        for error, field in zip(errors, returned.fields, strict=True)
    ]
    content, kept = (ir.Variable(name, given.parts[0]) for name in ("value", "result"))
    cases = [ir.Case(good, [content]), ir.Case(bad, [*errors])]
    blocks = [[at.assign(kept, ir.Read(content))], at.give(ir.NewVariant(returned, passed))]
    statements = [ir.Declare(kept, None, at.line), ir.Match(value, cases, blocks, at.line)]
    return ir.Sequence(statements, ir.Read(kept))


def _variant(union: ty.UnionType, name: str) -> ty.Variant:
    return next(each for each in union.variants if each.name == name)


def _cannot_return(cx: Body, node: tree.PassUp, failure: str, wanted: str) -> Refusal:
    result = "is not written" if cx.result is None else f"is `{cx.result}`"
    message = f"`try` may return `{failure}`, but the function's result type {result}"
    return cx.refuse(node, message, f"make that a `{wanted}`, or handle the failure here")
