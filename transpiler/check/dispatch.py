"""Which rule checks each kind of node."""

from __future__ import annotations

from transpiler.check import builtins  # noqa: F401
from transpiler.check.expressions import (
    access,
    branches,
    calls,
    casts,
    literals,
    named_values,
    operators,
    records,
)
from transpiler.check.model import host, synthetic
from transpiler.check.model.context import EXPRESSION_RULES, RECORD_RULES, STATEMENT_RULES
from transpiler.check.scoping import functions, nested
from transpiler.check.statements import control, declarations, variables
from transpiler.syntax import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _on_demand(module: str, rule: str) -> Callable[..., Any]:
    """Most programs use few of these, and loading the rest would slow the compiler's start."""

    def run(*arguments: object) -> Any:
        loaded = __import__(f"transpiler.check.{module}", fromlist=[rule])
        return getattr(loaded, rule)(*arguments)

    return run


def _java() -> host.Host:
    from transpiler.check.java import rules

    return rules


def install() -> None:
    host.install(_java)
    RECORD_RULES[tree.AgentDecl] = _on_demand("concurrency.agents", "declare_agent")
    RECORD_RULES[tree.StreamDecl] = _on_demand("concurrency.events", "declare_stream")
    EXPRESSION_RULES.update(
        {
            tree.Name: named_values.name_value,
            tree.IntLiteral: literals.int_literal,
            tree.FloatLiteral: literals.float_literal,
            tree.StringLiteral: literals.string_literal,
            tree.BoolLiteral: literals.bool_literal,
            tree.NoneLiteral: literals.none_literal,
            tree.ListLiteral: literals.list_literal,
            tree.SetLiteral: literals.set_literal,
            tree.MapLiteral: literals.map_literal,
            tree.Range: control.range_value,
            tree.RecordLiteral: records.record_literal,
            tree.Unary: operators.unary,
            tree.Binary: operators.binary,
            tree.Call: calls.call,
            synthetic.Checked: synthetic.checked,
            synthetic.Generated: synthetic.generated,
            synthetic.AgentLiteral: _on_demand("concurrency.agents", "agent_literal"),
            tree.Index: access.index,
            tree.Slice: access.slice_value,
            tree.Field: named_values.field,
            tree.Cast: casts.cast_value,
            tree.BlockExpr: branches.block_value,
            tree.IfExpr: branches.if_value,
            tree.Lambda: functions.lambda_value,
            tree.Match: _on_demand("expressions.matching", "match"),
            tree.PassUp: _on_demand("statements.passing_up", "pass_up"),
            tree.Query: _on_demand("queries.query", "query"),
            tree.LogicQuery: _on_demand("queries.datalog", "logic_query"),
            tree.Spawn: _on_demand("concurrency.tasks", "spawn"),
            tree.Async: _on_demand("concurrency.tasks", "async_value"),
            tree.Await: _on_demand("concurrency.tasks", "await_value"),
            tree.Receive: _on_demand("concurrency.tasks", "receive"),
            tree.Load: _on_demand("expressions.data", "load"),
            tree.Save: _on_demand("expressions.data", "save"),
            tree.Fetch: _on_demand("expressions.network", "fetch"),
            tree.Generate: _on_demand("expressions.network", "generate"),
        }
    )
    STATEMENT_RULES.update(
        {
            tree.Let: variables.let,
            tree.Assign: variables.assign,
            tree.Update: _on_demand("queries.update", "update"),
            tree.ExprStatement: control.expression_statement,
            tree.If: control.if_statement,
            tree.While: control.while_loop,
            tree.For: control.for_loop,
            tree.ForRange: control.range_loop,
            tree.Break: control.jump,
            tree.Continue: control.jump,
            tree.Try: control.try_statement,
            tree.Expect: control.expect,
            tree.Return: functions.return_statement,
            tree.FunDecl: nested.function_statement,
            tree.RecordDecl: declarations.type_statement,
            tree.UnionDecl: declarations.type_statement,
            tree.AliasDecl: declarations.type_statement,
            tree.StreamDecl: declarations.type_statement,
            tree.AgentDecl: declarations.type_statement,
            tree.ExternFun: declarations.extern_statement,
            tree.ExternJavaFun: declarations.extern_statement,
            tree.ExternOther: declarations.extern_statement,
            tree.Test: declarations.test_statement,
            tree.Fact: _on_demand("queries.datalog", "clause"),
            tree.Rule: _on_demand("queries.datalog", "clause"),
            tree.Send: _on_demand("concurrency.tasks", "send"),
            tree.Scope: _on_demand("concurrency.tasks", "scope"),
            tree.Emit: _on_demand("concurrency.events", "emit"),
            tree.On: _on_demand("concurrency.events", "on"),
            tree.SupervisorDecl: _on_demand("concurrency.agents", "supervisor"),
        }
    )
