"""Finds the elements of lists that are only matched on, which can stay an `Object`.

Java casts an element to its union's interface as it is read. HotSpot checks that by a search of the
class's interfaces, which costs more than the tests for the variants that follow.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir.walk import walk
from transpiler.jvm.emit.types import bare


def is_element(value: ir.Expr) -> bool:
    value = bare(value)
    return type(value) is ir.Intrinsic and value.op == "list.get"


def only_matched(body: list[ir.Stmt]) -> set[ir.Variable]:
    subjects: set[ir.Expr] = set()
    matched: set[ir.Variable] = set()
    used: set[ir.Variable] = set()
    for node in walk(body):
        if type(node) is ir.Match:
            subjects.add(bare(node.operands[0]))
        elif type(node) is ir.Read:
            (matched if node in subjects else used).add(node.variable)
    return {variable for variable in matched - used if not variable.reassigned}
