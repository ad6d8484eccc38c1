"""Finds which variables are reassigned, and which each closure captures."""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.program import Function, Library


def mark_variables(library: Library) -> list[Function]:
    """Gives the functions that have closures in them."""
    assignments: dict[ir.Variable, int] = {}
    owners = [f for f in library.all_functions() if _mark(f, assignments)[1]]
    initialised = {
        statement.variable
        for function in library.top_level
        for statement in function.body
        if type(statement) is ir.Assign
    }
    for variable in library.globals:
        # Another library's instance of a generic function may assign an exported one.
        variable.reassigned = (
            variable.exported or variable not in initialised or assignments[variable] > 1
        )
    return owners


def mark_locals(function: Function) -> None:
    _mark(function, {})


def _mark(
    function: Function, assignments: dict[ir.Variable, int]
) -> tuple[list[ir.Variable], bool]:
    """Counts assignments to globals. Gives the locals that the function uses and does not declare,
    and whether it makes a closure."""
    has_closure = False
    declared = set(function.params)
    used: dict[ir.Variable, None] = {}
    nodes: list[ir.Stmt | ir.Expr] = [*function.body]
    for node in nodes:
        if type(node) is ir.Read:
            used[node.variable] = None
        elif type(node) is ir.Intrinsic:
            nodes += node.operands
        elif type(node) is ir.Constant:
            pass
        elif type(node) is ir.Declare:
            nodes += node.operands
            declared.add(node.variable)
        elif isinstance(node, ir.Stmt):
            nodes += node.operands
            for block in node.blocks:
                nodes += block
            if type(node) is not ir.Assign:
                declared.update(declared_by(node))
                continue
            used[node.variable] = None
            if node.variable.library is None:
                node.variable.reassigned = True
            else:
                assignments[node.variable] = assignments.get(node.variable, 0) + 1
        elif type(node) is ir.Sequence:
            nodes += node.operands + node.statements
        elif type(node) is ir.Closure:
            node.captures, has_closure = _mark(node.function, assignments)[0], True
            for variable in node.captures:
                variable.captured = True
                used[variable] = None
        else:
            nodes += node.operands
    for variable in used:
        if variable.library not in (None, function.library):
            variable.exported = variable.reassigned = True
    return [v for v in used if v.library is None and v not in declared], has_closure


def declared_by(statement: ir.Stmt) -> list[ir.Variable]:
    if isinstance(statement, (ir.Declare, ir.ForRange, ir.ForEach, ir.Try)):
        return [statement.variable]
    if type(statement) is ir.Match:
        return [binding for case in statement.cases for binding in case.bindings if binding]
    return []
