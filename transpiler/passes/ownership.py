"""Decides what is borrowed, what is moved and what is shared. `nodes.Share` has the rules.

A variable borrows if it is not kept and its source outlasts it. A local's last use moves. Any other
value that is kept, or whose place may be written while it is in use, is shared.
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import VIEWS, is_borrowed, keeps, root_of
from transpiler.ir.program import Function, Library
from transpiler.ir.types import ANY, PRIMITIVES, STRING, ListType, SetType, Type
from transpiler.passes.records import LastUse, confirm_field_moves, movable_fields, shown_records
from transpiler.passes.usage import Keeping, Summary, Usage


def decide_ownership(
    library: Library, functions: list[Function], effects: Effects, collected: bool
) -> None:
    """`functions` includes the closures. On a `collected` target, temporaries can be borrowed."""
    keeping = Keeping()
    usages = [Usage(function, effects, keeping) for function in functions]
    for function in library.functions:
        for param in function.params:
            param.borrowed = _can_borrow(param) and param not in keeping.kept
    emptied: set[Type] = set()
    for function, usage in zip(functions, usages, strict=True):
        _Owner(usage, effects, keeping.kept, collected, emptied).block(function.body)
    if emptied:
        confirm_field_moves(functions, emptied, effects.places.public)


def _can_borrow(variable: ir.Variable) -> bool:
    return not (variable.reassigned or variable.captured or variable.type in PRIMITIVES)


def _field_bit(record_bits: int, value: ir.GetField) -> int:
    fields = movable_fields(value.operands[0].type)
    lowest = record_bits & -record_bits
    return lowest << 1 + fields.index(value.field) if value.field in fields else 0


class _Owner:
    """Goes through a function backwards, so that it knows what is still to be used."""

    __slots__ = (
        "_after",
        "_bits",
        "_collected",
        "_effects",
        "_emptied",
        "_handled",
        "_heads",
        "_kept",
        "_live",
        "_passed",
        "_pinned",
        "_summaries",
    )

    def __init__(
        self,
        usage: Usage,
        effects: Effects,
        kept: set[ir.Variable],
        collected: bool,
        emptied: set[Type],
    ) -> None:
        # The types of the records that have had a field moved out at its last use.
        self._emptied = emptied
        self._bits = usage.bits
        self._summaries = usage.summaries
        self._effects = effects
        self._kept = kept
        self._collected = collected
        self._live = 0
        # Locals that must not move: something borrows from them, or a handler reads them.
        self._pinned = 0
        # Those that a handler reads, where a guarded move may still take them.
        self._handled = 0
        # What is live where a `Break`, and where a `Continue`, arrives at each enclosing label.
        self._after: dict[ir.Label, int] = {}
        self._heads: dict[ir.Label, int] = {}
        # The effects of the expression that was last visited.
        self._passed = 0

    def block(self, statements: list[ir.Stmt]) -> None:
        if not statements:
            return
        outer = self._pinned
        pins = self._borrow_locals(statements)
        for node in reversed(statements):
            self._pinned = outer | pins.get(node, 0)
            self._statement(node)
        self._pinned = outer

    def _borrow_locals(self, statements: list[ir.Stmt]) -> dict[ir.Stmt, int]:
        """Marks the block's variables that borrow. Gives the lenders during each statement."""
        pins: dict[ir.Stmt, int] = {}
        for index in reversed(range(len(statements))):
            node = statements[index]
            if type(node) is not ir.Declare or not node.operands or not _can_borrow(node.variable):
                continue
            if node.variable in self._kept or not self._is_path(node.operands[0]):
                continue
            bit, span = self._bits[node.variable], statements[index + 1 :]
            while span and not (self._summaries[span[-1]].uses | pins.get(span[-1], 0)) & bit:
                span.pop()
            if all(self._outlasts(node.operands[0], self._summaries[later]) for later in span):
                node.variable.borrowed = True
                lender = self._root(node.operands[0])
                for later in span:
                    pins[later] = pins.get(later, 0) | lender
        return pins

    def _is_path(self, value: ir.Expr) -> bool:
        """Whether it is part of a variable's value. An absent key's default is part of nothing."""
        while type(value) is ir.GetField or (type(value) is ir.Intrinsic and value.op in VIEWS):
            if len(value.operands) == 3 and not self._collected:
                return False
            value = value.operands[0]
        return type(value) is ir.Read

    def _outlasts(self, path: ir.Expr, user: Summary) -> bool:
        return not (
            user.assigns & self._root(path) or user.effects & self._effects.places.path(path)
        )

    def _root(self, value: ir.Expr) -> int:
        if type(value) is ir.Read:
            return self._bits.get(value.variable, 0)
        if type(value) is ir.Conditional:
            return self._root(value.operands[1]) | self._root(value.operands[2])
        root = root_of(value)
        return 0 if root is None else self._bits.get(root, 0)

    def _statement(self, node: ir.Stmt) -> None:
        if type(node) is ir.Declare or type(node) is ir.Assign:
            self._live &= ~self._bits.get(node.variable, 0)
        elif type(node) is ir.Return:
            self._live = 0
        elif isinstance(node, ir.Jump):
            self._live = (self._after if type(node) is ir.Break else self._heads)[node.label]
        elif type(node) is ir.ForEach or type(node) is ir.Match:
            self._take_apart(node)
            return
        elif type(node) is ir.Try:
            self._try(node)
        elif node.blocks:
            self._blocks(node)
        self._operands(node)

    def _blocks(self, node: ir.Stmt) -> None:
        if isinstance(node, ir.Labelled):
            self._labelled(node)
            return
        after, before = self._live, 0
        for block in node.blocks:
            self._live = after
            self.block(block)
            before |= self._live
        self._live = before

    def _labelled(self, node: ir.Labelled) -> None:
        self._after[node.label] = self._live
        if type(node) is ir.Block:
            self.block(node.blocks[0])
        else:
            summary = self._summaries[node]
            head = self._live | (summary.exposed if type(node) is ir.While else summary.repeated)
            for label, after in self._after.items():
                if head & self._bits[label]:
                    head |= after | self._heads.get(label, 0)
            self._live = self._heads[node.label] = head
            self.block(node.blocks[0])
            self._live |= head
        del self._after[node.label]

    def _try(self, node: ir.Try) -> None:
        after = self._live
        self.block(node.blocks[1])
        handled, self._live = self._live, after
        outer = self._handled
        if self._collected:
            self._pinned |= handled
        else:
            self._handled |= handled
        self.block(node.blocks[0])
        self._handled = outer
        summary = self._summaries[node]
        self._live |= handled | summary.exposed & summary.assigns

    def _take_apart(self, node: ir.ForEach | ir.Match) -> None:
        """The statement's variables are parts of its operand, which it holds throughout."""
        whole, summary = node.operands[0], self._summaries[node]
        borrows = self._is_path(whole) and self._outlasts(whole, summary)
        steady = type(node) is ir.Match or (
            whole.type is not STRING
            and not summary.effects & self._effects.places.elements(whole.type)
        )
        variables = declared_by(node)
        for variable in variables:
            variable.borrowed = steady and _can_borrow(variable)
        outer = self._pinned
        if borrows:
            self._pinned |= self._root(whole)
        self._blocks(node)
        self._pinned = outer
        for variable in variables:
            self._live &= ~self._bits.get(variable, 0)
        node.operands[0] = self._expression(whole, not borrows, 0)

    def _operands(self, node: ir.Stmt | ir.Expr) -> None:
        """Operands that are only looked at stay borrowed until the node itself is done."""
        operands = node.operands
        outer = lent = self._pinned
        reused = INTRINSICS[node.op].reuses if type(node) is ir.Intrinsic else -1
        kept: set[int] = set()
        index, boxes = 0, False
        for operand in operands:
            if operand.type not in PRIMITIVES:
                if keeps(node, index):
                    kept.add(index)
                elif index != reused:
                    lent |= self._root(operand)
                boxes = boxes or operand.type is ANY
            index += 1
        for record in shown_records(node) if boxes else ():
            lent |= self._root(record)
        self._pinned = lent if reused < 0 else lent | self._root(operands[reused])
        later = self._effects.of(node)
        while index:
            index -= 1
            operand = operands[index]
            if type(operand) is ir.Constant:
                continue
            if index == reused:
                self._pinned = lent
                keep = self._is_last_use(operand)
            elif type(operand) is ir.Read and operand.type in PRIMITIVES:
                continue
            else:
                keep = index in kept
            operands[index] = self._expression(operand, keep, later)
            later |= self._passed
        self._pinned, self._passed = outer, later

    def _is_last_use(self, value: ir.Expr) -> bool:
        """Of a local that owns its value, or of a movable field of one."""
        whole = value.operands[0] if type(value) is ir.GetField else value
        if type(whole) is not ir.Read or whole.variable.borrowed:
            return False
        bits = self._bits.get(whole.variable, 0)
        if type(value) is ir.GetField:
            bits = _field_bit(bits, value)
        can_guard = whole is value and (
            type(value.type) in (ListType, SetType) or value.type is ANY
        )
        needed = self._live | self._pinned | (0 if can_guard else self._handled)
        return bool(bits) and not bits & needed

    def _expression(self, node: ir.Expr, keep: bool, later: int) -> ir.Expr:
        """`later` has the effects that come while the value is in use."""
        if type(node) is ir.Read:
            self._passed = 0
            if node.type in PRIMITIVES:
                return node
            moves = keep and self._is_last_use(node)
            self._live |= self._bits.get(node.variable, 0)
            if moves:
                return ir.Move(node, guarded=bool(self._bits[node.variable] & self._handled))
        elif type(node) is ir.GetField and type(record := node.operands[0]) is ir.Read:
            self._passed = self._effects.of(node)
            moves = keep and self._is_last_use(node)
            bits = self._bits.get(record.variable, 0)
            self._live |= bits & -bits | _field_bit(bits, node)
            if moves:
                self._emptied.add(record.type)
                return LastUse(node)
            if node.type in PRIMITIVES:
                return node
        elif type(node) is ir.Conditional or type(node) is ir.Logic:
            self._choice(node, keep, later)
            return node
        elif type(node) is ir.Move:
            self._expression(node.operands[0], False, 0)
            self._passed |= self._effects.of(node)
            return node
        else:
            self._operands(node)
            if node.type in PRIMITIVES or not is_borrowed(node):
                return node
        return ir.Share(node) if keep or later & self._effects.places.path(node) else node

    def _choice(self, node: ir.Expr, keep: bool, later: int) -> None:
        test, *branches = node.operands
        places = self._effects.places
        keep = keep or not all(root_of(each) and not later & places.path(each) for each in branches)
        after, before, passed = self._live, self._live, 0
        for index, branch in enumerate(branches, 1):
            self._live = after
            node.operands[index] = self._expression(branch, keep, later)
            before |= self._live
            passed |= self._passed
        self._live = before
        node.operands[0] = self._expression(test, False, 0)
        self._passed |= passed
