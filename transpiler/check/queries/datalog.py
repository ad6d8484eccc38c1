"""Checks facts and rules. A `query` is answered while compiling, from those that precede it."""

from __future__ import annotations

from transpiler.check.model import build, fixpoint
from transpiler.check.model.context import Body
from transpiler.check.typing.resolution import plural
from transpiler.diagnostics import did_you_mean
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree


def clause(cx: Body, node: tree.Fact | tree.Rule, out: list[ir.Stmt]) -> None:
    if cx.logic is None:
        cx.logic = fixpoint.Program()
    program = cx.logic
    if isinstance(node, tree.Fact):
        fact = _atom(cx, program, node.atom)
        _require_bound(cx, node.atom.args, set(), "a fact holds only constants")
        program.add_fact(fact)
        return
    atoms = [part for part in node.body if isinstance(part, tree.Atom)]
    tests = [part for part in node.body if isinstance(part, tree.Comparison)]
    positive = [atom for atom in atoms if not atom.negated]
    bound = {arg.name for atom in positive for arg in atom.args if isinstance(arg, tree.Name)}
    hint = "use it in a condition that is not negated"
    _require_bound(cx, node.head.args, bound - {"_"}, hint)
    for atom in atoms:
        _require_bound(cx, atom.args, bound | {"_"}, hint)
    for test in tests:
        _require_bound(cx, [test.left, test.right], bound - {"_"}, hint)
    rule = fixpoint.Rule(
        _atom(cx, program, node.head),
        [_atom(cx, program, atom) for atom in positive],
        [_atom(cx, program, atom) for atom in atoms if atom.negated],
        [(_term(cx, test.left), _term(cx, test.right), test.op == "==") for test in tests],
    )
    if not program.add_rule(rule):
        message = f"with this rule `{node.head.name}` depends on its own negation"
        raise cx.refuse(node, message, "negate only what can be worked out in full first")


def _require_bound(cx: Body, args: list[tree.Expr], bound: set[str], hint: str) -> None:
    for arg in args:
        if isinstance(arg, tree.Name) and arg.name not in bound:
            raise cx.refuse(arg, f"nothing gives the variable `{arg.name}` a value", hint)


def _term(cx: Body, node: tree.Expr) -> fixpoint.Term:
    if isinstance(node, tree.Name):
        return fixpoint.Term(node.name, True)
    constant = cx.raw(node)
    value = constant.value if isinstance(constant, ir.Constant) else None
    if not isinstance(value, str | int):
        raise cx.refuse(node, "a constant in Datalog is a string, an int or a bool")
    return fixpoint.Term(str(value).lower() if isinstance(value, bool) else str(value), False)


def _atom(cx: Body, program: fixpoint.Program, node: tree.Atom) -> fixpoint.Atom:
    arity = program.arities.setdefault(node.name, len(node.args))
    if arity != len(node.args):
        message = f"`{node.name}` has {plural(arity, 'argument')} elsewhere, not {len(node.args)}"
        raise cx.refuse(node, message)
    return fixpoint.Atom(node.name, [_term(cx, arg) for arg in node.args])


def logic_query(cx: Body, node: tree.LogicQuery, want: ty.Type | None) -> ir.Expr:
    program, name = cx.logic or fixpoint.Program(), node.atom.name
    if name not in program.arities:
        hint = did_you_mean(name, program.arities) or "put its facts and rules above, in this body"
        raise cx.refuse(node.atom, f"there is no fact or rule named `{name}`", hint)
    try:
        answers = program.answer(_atom(cx, program, node.atom))
    except fixpoint.TooLarge:
        message = f"this query takes over {fixpoint.MAX_STEPS:,} steps to answer"
        raise cx.refuse(
            node, message, "narrow its rules, or compute it with a `from` query"
        ) from None
    return ir.New(ty.list_of(ty.STRING), [build.text(answer) for answer in answers])
