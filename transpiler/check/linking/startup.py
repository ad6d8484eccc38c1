"""The order in which a library's top level runs."""

from __future__ import annotations

from transpiler.check.model.context import Unit
from transpiler.check.model.symbols import Instance, Local
from transpiler.check.scoping.nested import mentioned_names
from transpiler.check.typing.zero import zero_value
from transpiler.ir import nodes as ir
from transpiler.syntax import tree


def in_running_order(files: list[tree.File]) -> list[tree.File]:
    """By path, except that a file follows those whose variables its top level needs."""
    files = sorted(files, key=lambda file: file.source.path)
    if len(files) == 1:
        return files
    owners: dict[str, tree.File] = {}
    bodies: dict[str, tree.FunDecl] = {}
    for file in files:
        for node in file.statements:
            if isinstance(node, tree.Let):
                owners.setdefault(node.name, file)
            elif isinstance(node, tree.FunDecl):
                bodies[node.name] = node
    ordered: dict[tree.File, None] = {}
    started: set[tree.File] = set()

    def visit(file: tree.File) -> None:
        if file in started:
            return
        started.add(file)
        pending: list[tree.Node] = [
            node for node in file.statements if not isinstance(node, tree.FunDecl | tree.Test)
        ]
        while pending:
            for name in sorted(mentioned_names(pending.pop())):
                if name in owners:
                    visit(owners[name])
                elif name in bodies:
                    pending.append(bodies.pop(name))
        ordered[file] = None

    for file in files:
        visit(file)
    return list(ordered)


def initialise_globals(unit: Unit, top_level_uses: list[Instance | Local]) -> None:
    """Gives a zero value first to each global that a function may read before its declaration."""
    reached: set[Instance | Local] = set()
    done = 0
    for local, node, cx, uses in unit.initialised:
        pending = top_level_uses[done:uses]
        done = uses
        while pending:
            used = pending.pop()
            if used not in reached:
                reached.add(used)
                pending += used.uses if isinstance(used, Instance) else ()
        if local in reached:
            zero = zero_value(cx, local.variable.type, node)
            if zero is None:
                message = "a function that uses this variable may run before it has its value"
                unit.report(cx.refuse(node, message, "move the declaration up"))
            else:
                local.variable.constant = False
                unit.prologue.append(cx.at(node).assign(local.variable, zero))
    for function in unit.library.top_level:
        function.body = [_as_global(statement) for statement in function.body]
    unit.library.top_level[0].body[:0] = unit.prologue


def _as_global(statement: ir.Stmt) -> ir.Stmt:
    if type(statement) is ir.Declare and statement.variable.library is not None:
        return ir.Assign(statement.variable, statement.operands[0], statement.line)
    return statement
