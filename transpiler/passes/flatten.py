"""Moves statements out of expressions, and cuts up expressions that are too deep or too large.

    f(g(), do { s } then x)    becomes    let value = g(); s; f(value, x)

Whatever was to be evaluated before the statements is put in a variable ahead of them.
"""

from __future__ import annotations

from transpiler.analysis.measure import is_table
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_local
from transpiler.ir.program import Function
from transpiler.ir.types import BOOL, STRING, UNIT, ListType, MapType, SetType
from transpiler.ir.walk import is_endless, walk
from transpiler.passes.build import endless, mutable, negation, spill, unreachable

# javac and rustc recurse on operands, and some of their analyses are quadratic in the depth.
MAX_DEPTH = 40
MAX_NODES = 300


def flatten(function: Function) -> list[Function]:
    """Gives the function and every closure inside it."""
    flattener = _Flattener()
    flattener.function(function)
    return flattener.functions


class _Flattener:
    __slots__ = ("_chosen", "_depth", "_line", "_nodes", "functions")

    def __init__(self) -> None:
        self.functions: list[Function] = []
        self._line = 0
        # The result of the last choice to become an `If`, which follows its declaration.
        self._chosen: ir.Variable | None = None
        # The measures of the expression that was last returned.
        self._depth = self._nodes = 0

    def function(self, function: Function) -> None:
        self.functions.append(function)
        function.body = self._block(function.body)

    def _block(self, statements: list[ir.Stmt]) -> list[ir.Stmt]:
        out: list[ir.Stmt] = []
        for statement in statements:
            self._statement(statement, out)
        return out

    def _statement(self, node: ir.Stmt, out: list[ir.Stmt]) -> None:
        self._line = node.line
        if type(node) is ir.Evaluate:
            self._evaluate(node, out)
        elif type(node) is ir.While:
            out.append(self._while(node))
        else:
            self._operands(node.operands, out)
            if node.blocks:
                node.blocks = [self._block(block) for block in node.blocks]
            out.append(node)

    def _evaluate(self, node: ir.Evaluate, out: list[ir.Stmt]) -> None:
        value, line = node.operands[0], node.line
        if type(value) is ir.Sequence:
            out += self._block([*value.statements, ir.Evaluate(value.operands[0], line)])
        elif type(value) is ir.Conditional:
            test, then, otherwise = value.operands
            branch = ir.If(test, [ir.Evaluate(then, line)], [ir.Evaluate(otherwise, line)], line)
            self._statement(branch, out)
        else:
            value = node.operands[0] = self._expression(value, out)
            if type(value) is not ir.Read and type(value) is not ir.Constant:
                out.append(node)

    def _while(self, node: ir.While) -> ir.While:
        first: list[ir.Stmt] = []
        condition = node.operands[0] = self._expression(node.operands[0], first)
        body = node.blocks[0] = self._block(node.blocks[0])
        # Java judges reachability by the value of a constant condition, however it is written.
        if not first and (is_endless(node) or not _is_constant(condition)):
            return node
        line = node.line
        first.append(ir.If(negation(condition, line), [ir.Break(node.label, line)], [], line))
        return endless(node.label, first + body, line)

    def _expression(self, node: ir.Expr, out: list[ir.Stmt]) -> ir.Expr:
        if not node.operands:
            self._depth = self._nodes = 1
            if type(node) is ir.Closure:
                line = self._line
                self.function(node.function)
                self._line, self._depth, self._nodes = line, 1, 1 + len(node.captures)
            return node
        if type(node) is ir.Sequence:
            line = self._line
            for statement in node.statements:
                self._statement(statement, out)
            self._line = line
            return self._expression(node.operands[0], out)
        if type(node) is ir.Conditional or type(node) is ir.Logic:
            node = self._choice(node, out)
        elif type(node) is ir.Intrinsic and node.op == "map.get_or":
            node = self._lookup(node, out)
        elif len(node.operands) > 2 and _is_joinable(node) and _is_large(node):
            if type(node) is not ir.New or not is_table(node):
                return self._in_pieces(node, out)
            self._depth = self._nodes = 1
        else:
            self._operands(node.operands, out)
        if (self._depth > MAX_DEPTH or self._nodes > MAX_NODES) and node.type is not UNIT:
            self._depth = self._nodes = 1
            return spill(node, out, self._line)
        return node

    def _operands(self, operands: list[ir.Expr], out: list[ir.Stmt]) -> None:
        depth = nodes = settled = 0
        for index, operand in enumerate(operands):
            if type(operand) is ir.Read or type(operand) is ir.Constant:
                continue
            start = len(out)
            operands[index] = self._expression(operand, out)
            if index and (len(out) > start or nodes > MAX_NODES):
                settled = self._settle(operands, settled, index, out, start)
                depth = nodes = 0
            nodes += self._nodes - 1
            if self._depth > depth:
                depth = self._depth
        self._depth, self._nodes = depth + 1, nodes + len(operands) + 1

    def _settle(
        self, operands: list[ir.Expr], first: int, end: int, out: list[ir.Stmt], start: int
    ) -> int:
        """Evaluates `operands[first:end]` ahead of `out[start:]`, unless it makes no difference.

        Gives the index of the first operand that later statements could still change.
        """
        earlier: list[ir.Stmt] = []
        assigned: set[ir.Variable] | None = None
        unsettled = end
        for index in range(first, end):
            operand = operands[index]
            if type(operand) is ir.Constant:
                continue
            if type(operand) is ir.Read:
                if not operand.variable.reassigned:
                    continue
                if assigned is None:
                    nodes = walk(out[start:], closures=False)
                    assigned = {node.variable for node in nodes if type(node) is ir.Assign}
                if is_local(operand.variable) and operand.variable not in assigned:
                    unsettled = min(unsettled, index)
                    continue
            operands[index] = spill(operand, earlier, self._line)
        out[start:start] = earlier
        return unsettled

    def _choice(self, node: ir.Conditional | ir.Logic, out: list[ir.Stmt]) -> ir.Expr:
        operands = node.operands
        test = operands[0] = self._expression(operands[0], out)
        depth, nodes = self._depth, self._nodes
        blocks: list[list[ir.Stmt]] = [[] for _ in operands[1:]]
        for index, block in enumerate(blocks, 1):
            operands[index] = self._expression(operands[index], block)
            depth, nodes = max(depth, self._depth), nodes + self._nodes
        if not any(blocks):
            self._depth, self._nodes = depth + 1, nodes + 1
            return node
        result, line = mutable("result", node.type), self._line
        for block, value in zip(blocks, operands[1:], strict=True):
            # A chain of choices has one result, so that it becomes a chain of `else if`.
            if block and type(value) is ir.Read and value.variable is self._chosen:
                result = value.variable
                del block[-2]
                break
        for block, value in zip(blocks, operands[1:], strict=True):
            if type(value) is not ir.Read or value.variable is not result:
                block.append(ir.Assign(result, value, line))
        self._chosen = result
        if isinstance(node, ir.Logic):
            decided: list[ir.Stmt] = [ir.Assign(result, ir.Constant(node.op == "||", BOOL), line)]
            blocks.insert(0 if node.op == "||" else 1, decided)
        out += [ir.Declare(result, None, line), ir.If(test, blocks[0], blocks[1], line)]
        self._depth = self._nodes = 1
        return ir.Read(result)

    def _lookup(self, node: ir.Intrinsic, out: list[ir.Stmt]) -> ir.Expr:
        """The default of `map.get_or` is evaluated only for an absent key."""
        absent: list[ir.Stmt] = []
        default = self._expression(node.operands.pop(), absent)
        depth, nodes = self._depth, self._nodes
        self._operands(node.operands, out)
        if not absent:
            node.operands.append(default)
            self._depth, self._nodes = max(depth + 1, self._depth), nodes + self._nodes
            return node
        line = self._line
        node.operands = [spill(operand, out, line) for operand in node.operands]
        again: list[ir.Expr] = [ir.Read(o.variable) for o in node.operands if type(o) is ir.Read]
        node.operands.append(unreachable(node.type, line))
        present = ir.Intrinsic("map.contains", again, BOOL, line)
        result = mutable("result", node.type)
        absent.append(ir.Assign(result, default, line))
        out.append(ir.Declare(result, None, line))
        out.append(ir.If(present, [ir.Assign(result, node, line)], absent, line))
        self._depth = self._nodes = 1
        return ir.Read(result)

    def _in_pieces(self, node: ir.Expr, out: list[ir.Stmt]) -> ir.Expr:
        """Builds a long literal or concatenation with a statement for each piece."""
        whole, line = mutable("whole", node.type), self._line

        def extend(op: str, *operands: ir.Expr) -> ir.Stmt:
            return ir.Assign(
                whole, ir.Intrinsic(op, [ir.Read(whole), *operands], node.type, line), line
            )

        first = node.operands.pop(0) if node.type is STRING else ir.New(node.type, [])
        steps: list[ir.Stmt] = [ir.Declare(whole, first, line)]
        if isinstance(node.type, MapType):
            for entry in zip(node.operands[::2], node.operands[1::2], strict=True):
                store = ir.Intrinsic("map.set", [ir.Read(whole), *entry], UNIT, line)
                steps.append(ir.Evaluate(store, line))
        elif isinstance(node.type, SetType):
            steps += [extend("set.add", element) for element in node.operands]
        elif node.type is STRING:
            steps += [extend("string.concat", *piece) for piece in _pieces(node.operands)]
        else:
            steps += [extend("list.concat", ir.New(node.type, p)) for p in _pieces(node.operands)]
        out += self._block(steps)
        self._line = line
        self._depth = self._nodes = 1
        return ir.Read(whole)


def _is_constant(value: ir.Expr) -> bool:
    if isinstance(value, (ir.Intrinsic, ir.Logic, ir.Conditional)):
        return all(_is_constant(operand) for operand in value.operands)
    return type(value) is ir.Constant


def _is_joinable(node: ir.Expr) -> bool:
    if type(node) is ir.New:
        return isinstance(node.type, (ListType, SetType, MapType))
    return type(node) is ir.Intrinsic and node.op == "string.concat"


def _count(value: ir.Expr, limit: int) -> int:
    """The number of nodes in the expression, or some number above the limit."""
    nodes = [value]
    for node in nodes:
        if len(nodes) + len(node.operands) > limit:
            return limit + 1
        nodes += node.operands
    return len(nodes)


def _is_large(node: ir.Expr) -> bool:
    return _count(node, MAX_NODES) > MAX_NODES


def _pieces(values: list[ir.Expr]) -> list[list[ir.Expr]]:
    """Runs of the values, each a single one or small enough to stay whole."""
    limit = MAX_NODES - 4
    pieces: list[list[ir.Expr]] = []
    room = 0
    for value in values:
        size = _count(value, limit)
        if size > room:
            pieces.append([])
            room = limit
        pieces[-1].append(value)
        room -= size
    return pieces
