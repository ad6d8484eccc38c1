"""Finds each `Result` that is dropped, and each function that can end without its result."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from transpiler.check.model.findings import Findings
from transpiler.check.model.lattice import present
from transpiler.diagnostics import Diagnostic
from transpiler.ir import types as ty
from transpiler.source import SourceFile
from transpiler.syntax import tree


def lost_results(findings: Findings, sources: Mapping[str, SourceFile]) -> list[Diagnostic]:
    found = []
    for (path, _, _), statement in findings.discarded.items():
        for node in _outcomes(statement):
            if _is_result(findings.types.get((path, node.start, node.end))):
                message = "this `Result` is discarded, so a failure would go unnoticed"
                hint = "`match` on it, pass it up with `try`, or drop it with `let _ = ...`"
                found.append(
                    Diagnostic(sources[path], node.start, node.end, message, hint, "warning")
                )
    for (path, _, end), result in findings.open_ends.items():
        if result is not None:
            message = f"the function can end here without its `{result}`, and would panic"
            hint = "`return` a value on every path, or `panic` where none can be reached"
            found.append(Diagnostic(sources[path], end - 1, end, message, hint, "warning"))
    return found


def _outcomes(statement: tree.Expr) -> Iterator[tree.Expr]:
    """The expressions whose values would be the statement's."""
    pending = [statement]
    while pending:
        match node := pending.pop():
            case tree.Match():
                pending += (arm.body for arm in node.arms)
            case tree.IfExpr():
                pending += filter(None, (node.then, node.otherwise))
            case tree.BlockExpr(statements=[*_, tree.ExprStatement(value=last)]):
                pending.append(last)
            case _:
                yield node


def _is_result(type_: ty.Type | None) -> bool:
    """The prelude's, or a program's own of that name."""
    union = type_ and present(type_)
    return isinstance(union, ty.UnionType) and union.name == "Result"
