"""Gathers the rows of a nested list, ahead of two loops that walk down its columns.

    for j in 0..n { for k in 0..n { t = t + m[k][j] } }

Each element would otherwise cost a load of its row's list, and that list's checks. See `Rows` in
the runtime, which declines when the outer loop is too short to repay it.
"""

from __future__ import annotations

from transpiler.ir import nodes as ir
from transpiler.ir import types as ty
from transpiler.ir.intrinsics import CALLS, INTRINSICS
from transpiler.ir.walk import blocks_in, walk
from transpiler.jvm import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from transpiler.jvm.expressions import Expressions

_CLASSES: dict[ty.Type, str] = {ty.INT: "OfLong", ty.FLOAT: "OfDouble"}
_ARITHMETIC = frozenset(("add", "subtract", "multiply", "list.length"))

# A variable, and then the fields that lead from it to a list.
_Path = tuple[ir.Variable | ty.Field, ...]


def gather_rows(lowering: Expressions, loop: ir.ForRange) -> list[tree.Stmt]:
    """The locals that go ahead of the loop. `element` then lowers the reads that use them."""
    reads = _column_reads(loop)
    changed = _changed_in(loop) if reads and all(map(_is_plain, loop.operands)) else None
    if changed is None:
        return []
    names: dict[_Path, str] = {}
    ahead: list[tree.Stmt] = []
    for read in reads:
        row = read.operands[0]
        whole = row.operands[0]
        path = _path(whole)
        if not path or not {*path, whole.type, row.type}.isdisjoint(changed):
            continue
        if path not in names:
            names[path] = lowering.scope.fresh(f"{path[-1].name}_rows")
            java_type = f"{lowering.unit.runtime('Rows')}.{_CLASSES[read.type]}"
            gathered = tree.New(java_type, lowering.values([whole, *loop.operands]))
            ahead.append(tree.Local(java_type, names[path], gathered, lowering.line(loop)))
        lowering.scope.rows[read] = names[path]
    return ahead


def element(lowering: Expressions, read: ir.Intrinsic) -> tree.Expr:
    row, column = read.operands
    indexes = [lowering.index(row.operands[1]), lowering.index(column)]
    return tree.Call(tree.Atom(lowering.scope.rows[read]), "get", indexes, lowering.line(read))


def _column_reads(loop: ir.ForRange) -> list[ir.Intrinsic]:
    """Each `m[a][b]` in an innermost loop just inside this one, where `a` uses its counter."""
    return [
        node
        for inner in _next_loops(loop.blocks[0])
        if type(inner) is ir.ForRange and not _next_loops(inner.blocks[0])
        for node in walk(inner.blocks[0], closures=False)
        if type(node) is ir.Intrinsic and _reads_column(node, inner.variable)
    ]


def _next_loops(block: list[ir.Stmt]) -> list[ir.Stmt]:
    loops: list[ir.Stmt] = []
    for node in block:
        if isinstance(node, ir.LOOPS):
            loops.append(node)
        else:
            for inner in node.blocks:
                loops += _next_loops(inner)
    return loops


def _reads_column(node: ir.Intrinsic, counter: ir.Variable) -> bool:
    if node.op != "list.get" or node.type not in _CLASSES:
        return False
    row, column = node.operands
    if type(row) is not ir.Intrinsic or row.op != "list.get" or row.line != node.line:
        return False
    # The column is now evaluated before the row is looked for, which may panic.
    return _is_plain(column) and any(
        type(part) is ir.Read and part.variable is counter for part in walk(row.operands[1:])
    )


def _is_plain(value: ir.Expr) -> bool:
    """Whether it has no effect, cannot panic, and is cheap to repeat."""
    return all(
        isinstance(node, (ir.Constant, ir.Read, ir.GetField))
        or (type(node) is ir.Intrinsic and node.op in _ARITHMETIC and node.type is ty.INT)
        for node in walk([value])
    )


def _path(whole: ir.Expr) -> _Path | None:
    if type(whole) is ir.GetField:
        start = _path(whole.operands[0])
        return start and (*start, whole.field)
    return (whole.variable,) if type(whole) is ir.Read else None


def _changed_in(loop: ir.ForRange) -> set[object] | None:
    """The variables and fields that it gives values, and the list types that it may replace a row
    of, lengthen or slice. None if it may do anything, or may end early."""
    body = loop.blocks[0]
    labels = {n.label for block in blocks_in(body) for n in block if isinstance(n, ir.Labelled)}
    changed: set[object] = set()
    for node in walk(body, closures=False):
        if isinstance(node, (ir.Call, ir.CallValue, ir.ForeignCall, ir.Return)):
            return None
        if isinstance(node, ir.Jump):
            if node.label not in labels and (type(node), node.label) != (ir.Continue, loop.label):
                return None
        elif type(node) is ir.Intrinsic:
            operation, types = INTRINSICS[node.op], [operand.type for operand in node.operands]
            if operation.flags & CALLS or ty.ANY in types:
                return None
            if operation.reuses >= 0 or (node.op == "list.set" and types[2] not in _CLASSES):
                changed.add(types[0])
        elif type(node) is ir.SetField:
            changed.add(node.field)
        elif isinstance(node, (ir.Declare, ir.Assign, ir.ForEach)):
            changed.add(node.variable)
        elif type(node) is ir.Match:
            changed.update(variable for case in node.cases for variable in case.bindings)
    return changed
