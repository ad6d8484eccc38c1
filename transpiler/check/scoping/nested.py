"""Functions declared inside other code.

One that uses no local variable becomes a function of the library. Any other is a closure.
"""

from __future__ import annotations

from transpiler.check.model.context import Body
from transpiler.check.model.lattice import UNKNOWN
from transpiler.check.model.symbols import Broken, FunSymbol, Local, Member, Scope
from transpiler.check.scoping import functions
from transpiler.check.typing.zero import zero_value
from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.syntax import tree


def mentioned_names(node: tree.Node) -> set[str]:
    return {part.name for part in tree.walk(node) if type(part) is tree.Name}


def function_statement(cx: Body, node: tree.FunDecl, out: list[ir.Stmt]) -> None:
    if cx.scope is cx.file_level:
        return
    if node.exported:
        raise cx.refuse(node, "only a function at the top level can be exported")
    names = mentioned_names(node.body) - {param.name for param in node.params}
    visible = {name: cx.scope.value(name) for name in sorted(names - {node.name})}
    cx.scope.values[node.name] = Broken()
    if any(
        isinstance(symbol, Member) or (isinstance(symbol, Local) and not symbol.top_level)
        for symbol in visible.values()
    ):
        _closure(cx, node, node.name in names, out)
        return
    # Its body is checked later, when the block may have given these names to something else.
    scope = Scope(cx.scope)
    scope.values = {name: symbol for name, symbol in visible.items() if symbol is not None}
    symbol = scope.values[node.name] = FunSymbol(node.name, node, scope, cx.origin)
    if not node.type_params:
        cx.attempt.uses.append(functions.instance_of(cx.unit, symbol, []))
    cx.scope.values[node.name] = symbol


def _closure(cx: Body, node: tree.FunDecl, recursive: bool, out: list[ir.Stmt]) -> None:
    if node.type_params:
        message = "a generic function cannot use the variables around it"
        raise cx.refuse(node, message, "pass them as arguments")
    at = cx.at(node)
    params = functions.parameters(cx.unit, cx.origin, cx.scope, node.params)
    result: ty.Type | None = functions.written_result(cx.unit, cx.origin, cx.scope, node)
    if result is UNKNOWN:
        result = ty.ANY if recursive else None
    if result is None or not recursive:
        closure = functions.closure_of(cx, node.name, params, result, node.body)
        out.append(ir.Declare(cx.bind(node.name, node, closure.type).variable, closure, at.line))
        return
    variable = cx.bind(node.name, node, ty.function_of([p.type for p in params], result)).variable
    closure = functions.closure_of(cx, node.name, params, result, node.body)
    closure.function.itself = variable
    out.append(ir.Declare(variable, zero_value(cx, variable.type, node), at.line))
    out.append(at.assign(variable, closure))
