"""`match`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from transpiler.check.expressions import exhaustiveness, records
from transpiler.check.expressions.branches import merge
from transpiler.check.expressions.patterns import Equals, Parts, Test, check_pattern
from transpiler.check.model import build, lattice
from transpiler.check.model.context import Body
from transpiler.check.typing import resolution
from transpiler.check.typing.conversions import coerce, condition, maybe_absent, value_of
from transpiler.diagnostics import Fix
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, UNIT, Type
from transpiler.syntax import tree

_MOST_ARMS_ADDED = 200


class Arm:
    def __init__(self, test: Test, guard: ir.Expr | None) -> None:
        self.test = test
        self.guard = guard
        self.body: list[ir.Stmt] = []


def match(cx: Body, node: tree.Match, want: Type | None) -> ir.Expr:
    at = cx.at(node)
    subject = _subject(cx, node)
    arms, values = [], []
    for arm in node.arms:
        cx.enter()
        test = check_pattern(cx, arm.pattern, subject.type)
        guard = condition(cx, arm.guard, "a guard") if arm.guard else None
        arms.append(Arm(test, guard))
        values.append(cx.raw(arm.body, want))
        cx.leave()
    values = merge(cx, values, [arm.body for arm in node.arms], want)
    type_ = values[0].type if values else UNIT
    if not cx.provisional and lattice.is_open(type_):
        values = merge(cx, values, [arm.body for arm in node.arms], lattice.settled(type_))
        type_ = values[0].type
    exhaustive = _check_coverage(cx, node, subject.type, arms, type_ is UNIT)
    result = ir.Variable("result", type_)
    for arm_code, value, written in zip(arms, values, node.arms, strict=True):
        inner = cx.at(written)
        arm_code.body = [inner.discard(value) if type_ is UNIT else inner.assign(result, value)]
    statements = _dispatch(at, subject, arms) or _in_turn(at, subject, arms, exhaustive)
    if type_ is UNIT:
        return build.Action(ir.Block(ir.Label(), statements, at.line))
    return ir.Sequence([ir.Declare(result, None, at.line), *statements], ir.Read(result))


def _subject(cx: Body, node: tree.Match) -> ir.Expr:
    patterns = [arm.pattern for arm in node.arms]
    literals = [p.value for p in patterns if isinstance(p, tree.LiteralPattern)]
    if any(isinstance(literal, tree.NoneLiteral) for literal in literals):
        return maybe_absent(cx, node.subject, flag=False)
    subject = value_of(cx, node.subject)
    if subject.type is ANY:
        for pattern in patterns:
            named = isinstance(pattern, tree.VariantPattern | tree.RecordPattern)
            symbol = records.find_variant(cx, pattern.type) if named else None  # type: ignore[attr-defined]
            if symbol is not None and not symbol.union.type_params:
                union = resolution.instantiate(cx.unit, symbol.union, [])
                return coerce(cx, subject, union, node.subject, "the subject")
    return subject


def _check_coverage(
    cx: Body, node: tree.Match, type_: Type, arms: list[Arm], is_statement: bool
) -> bool:
    """Only a statement on numbers or strings may leave values out."""
    keyword = tree.Node(node.start, node.subject.end)
    cases = exhaustiveness.missing_cases(type_, [a.test.shape for a in arms if a.guard is None])
    try:
        missing = next(cases, None)
    except exhaustiveness.TooComplex:
        if arms[-1].guard is None and arms[-1].test.shape is None:
            return True
        message = "these patterns are too many to prove that they cover every value"
        raise cx.refuse(keyword, message, "end them with `_ => ...`") from None
    if missing is None:
        return True
    if is_statement and not isinstance(lattice.present(type_), ty.UnionType):
        return False
    hint = f"add an arm `{missing} => ...`"
    if any(arm.guard for arm in arms):
        hint += "; one with a guard covers nothing for certain"
    what = "every value" if missing == "_" else f"`{missing}`"
    refused = cx.refuse(keyword, f"this `match` does not cover {what}", hint)
    if cx.notes and refused.diagnostic:
        refused.diagnostic.fix = _adding_arms(cx, node, _patterns_for(type_, missing, cases))
    raise refused


def _patterns_for(type_: Type, first: str, others: Iterator[str]) -> list[str]:
    if first == "_" and isinstance(type_, ty.UnionType):
        blanks = {each.name: ", ".join("_" * len(each.fields)) for each in type_.variants}
        return [f"{name}({inner})" if inner else name for name, inner in blanks.items()]
    try:
        patterns = [first, *islice(others, _MOST_ARMS_ADDED)]
    except exhaustiveness.TooComplex:
        return [first, "_"]
    return patterns + ["_"] * (len(patterns) > _MOST_ARMS_ADDED)


def _adding_arms(cx: Body, node: tree.Match, patterns: list[str]) -> Fix:
    source = cx.origin.source
    line = source.line_text(source.line(node.start))
    indent = line[: len(line) - len(line.lstrip())]
    arms = "".join(f'\n{indent}  {each} => panic("not written yet")' for each in patterns)
    closer = node.end - 1
    start = node.start + len(source.text[node.start : closer].rstrip())
    return Fix("Add the missing arms", [(start, closer, f"{arms}\n{indent}")])


def _dispatch(at: build.Builder, subject: ir.Expr, arms: list[Arm]) -> list[ir.Stmt] | None:
    """One `Match`, if each arm takes a whole variant."""
    union = subject.type
    if not isinstance(union, ty.UnionType) or any(arm.guard for arm in arms):
        return None
    cases: dict[ty.Variant, ir.Case] = {}
    blocks = []
    for arm in arms:
        test = arm.test
        if len(cases) == len(union.variants):
            break
        if type(test) is Test and test.variable is None:
            blocks.append(arm.body)
            break
        if not (isinstance(test, Parts) and isinstance(test.owner, ty.Variant) and test.only_binds):
            return None
        if test.owner not in cases:
            cases[test.owner] = ir.Case(test.owner, [part.variable for part in test.parts])
            blocks.append(arm.body)
    return [ir.Match(subject, list(cases.values()), blocks, at.line)] if cases else None


def _in_turn(
    at: build.Builder, subject: ir.Expr, arms: list[Arm], exhaustive: bool
) -> list[ir.Stmt]:
    held, label = at.declare("subject", subject), ir.Label()
    statements: list[ir.Stmt] = []
    for arm in arms:
        if arm.guard is None and type(arm.test) is Test:
            statements += arm.test.around(at, held, arm.body)
            break
        body = [*arm.body, ir.Break(label, at.line)]
        if arm.guard is not None:
            body = [at.when(arm.guard, *body)]
        tried = arm.test.around(at, held, body)
        scoped = isinstance(arm.test, Equals) or len(tried) == 1
        statements += tried if scoped else [ir.Block(ir.Label(), tried, at.line)]
    else:
        if exhaustive:
            statements.append(at.discard(at.panic(1, "no pattern matches")))
    return [*at.statements, ir.Block(label, statements, at.line)]
