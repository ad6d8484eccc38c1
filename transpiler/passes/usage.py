"""What each statement does with its function's locals, and which variables are worth owning."""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.analysis.variables import declared_by
from transpiler.ir import nodes as ir
from transpiler.ir.intrinsics import INTRINSICS
from transpiler.ir.ownership import keeps
from transpiler.ir.program import Function
from transpiler.ir.types import PRIMITIVES, RecordType, Type
from transpiler.passes.records import movable_fields

# A function that gives something else back only looks at the list that it applies these to.
_REARRANGE = frozenset(("list.slice", "list.reverse", "list.sort", "list.order"))


class Summary:
    """Of a statement with all that is inside it. Sets of locals and labels are `Usage.bits`."""

    __slots__ = ("assigns", "effects", "exposed", "repeated", "uses")

    def __init__(self) -> None:
        self.effects = 0
        self.uses = 0
        self.assigns = 0
        # The locals that it may read before it assigns them, and the outer labels it jumps to.
        self.exposed = 0
        # The same, without what only its operands read.
        self.repeated = 0


class Keeping:
    """The variables whose value, at what may be its last use, is stored, returned or extended."""

    __slots__ = ("_givers", "kept")

    def __init__(self) -> None:
        self.kept: set[ir.Variable] = set()
        self._givers: dict[ir.Variable, list[ir.Variable]] = {}

    def keep(self, variable: ir.Variable) -> None:
        pending = [variable]
        for variable in pending:
            self.kept.add(variable)
            pending += self._givers.pop(variable, ())

    def give(self, giver: ir.Variable, taker: ir.Variable) -> None:
        if taker in self.kept or taker.reassigned or taker.captured:
            self.keep(giver)
        else:
            self._givers.setdefault(taker, []).append(giver)


class Usage:
    """`bits` has one for each label, and each local that is neither primitive nor captured.

    Above its own, a record has one more for each field that `movable_fields` gives.
    """

    __slots__ = (
        "_effects",
        "_in_this_round",
        "_keeping",
        "_library",
        "_next_bit",
        "_result",
        "_returning",
        "_summary",
        "bits",
        "summaries",
    )

    def __init__(self, function: Function, effects: Effects, keeping: Keeping) -> None:
        self.bits: dict[ir.Variable | ir.Label, int] = {}
        self.summaries: dict[ir.Stmt, Summary] = {}
        self._effects = effects
        self._keeping = keeping
        self._library = function.library
        self._next_bit = 1
        self._result = function.result
        self._summary = Summary()
        # Locals with a lower bit come from outside the innermost loop, so it uses them again.
        self._in_this_round = 1
        self._returning = False
        for param in function.params:
            self._declare(param)
        self._block(function.body, Summary())

    def _declare(self, variable: ir.Variable) -> int:
        if variable.captured or variable.type in PRIMITIVES:
            return 0
        return self._allocate(variable, 1 + len(movable_fields(variable.type)))

    def _allocate(self, holder: ir.Variable | ir.Label, count: int) -> int:
        if holder not in self.bits:
            self.bits[holder] = (self._next_bit << count) - self._next_bit
            self._next_bit <<= count
        return self.bits[holder]

    def _block(self, statements: list[ir.Stmt], outer: Summary) -> None:
        assigned = 0
        for node in statements:
            summary = self._statement(node)
            outer.effects |= summary.effects
            outer.uses |= summary.uses
            outer.assigns |= summary.assigns
            outer.exposed |= summary.exposed & ~assigned
            if type(node) is ir.Assign or type(node) is ir.Declare:
                assigned |= self.bits.get(node.variable, 0)

    def _statement(self, node: ir.Stmt) -> Summary:
        summary = self._summary = self.summaries[node] = Summary()
        self._returning = type(node) is ir.Return
        self._visit(node)
        first = summary.uses
        if type(node) is ir.Assign:
            summary.assigns |= self.bits.get(node.variable, 0)
        elif type(node) is ir.Declare:
            self._declare(node.variable)
        elif isinstance(node, ir.Jump):
            summary.exposed = self.bits[node.label]
        elif node.blocks:
            self._blocks(node, summary)
        summary.repeated = summary.exposed
        summary.exposed |= first
        return summary

    def _blocks(self, node: ir.Stmt, summary: Summary) -> None:
        in_outer_round, own, outer = self._in_this_round, 0, self._next_bit - 1
        if isinstance(node, ir.Labelled):
            own = self._allocate(node.label, 1)
            if type(node) is not ir.Block:
                self._in_this_round = own
        for variable in declared_by(node):
            own |= self._declare(variable)
        for block in node.blocks:
            self._block(block, summary)
        summary.exposed &= ~own
        if type(node) is ir.Try:
            # On Rust it is a closure, which can assign only to a variable that has a value.
            summary.exposed |= summary.assigns & outer
        self._in_this_round = in_outer_round

    def _visit(self, node: ir.Stmt | ir.Expr) -> None:
        summary = self._summary
        if effects := self._effects.of(node):
            summary.effects |= effects
        for index, operand in enumerate(node.operands):
            if type(operand) is ir.Read:
                bit = self.bits.get(operand.variable)
                if bit:
                    summary.uses |= bit
                    if type(node) is ir.Move:
                        summary.assigns |= bit
                    if bit >= self._in_this_round or self._returning:
                        self._note_use(operand.variable, node, index)
            elif type(operand) is not ir.Constant:
                self._visit(operand)
                if type(operand) is ir.GetField and type(self._result) is RecordType:
                    self._note_field(operand, node, index)

    def _note_field(self, value: ir.GetField, user: ir.Stmt | ir.Expr, index: int) -> None:
        """A function that makes one record out of another's list does best to own that other."""
        record = value.operands[0]
        if type(record) is ir.Read and value.field in movable_fields(record.type):
            bit = self.bits.get(record.variable, 0)
            if bit >= self._in_this_round or (bit and self._returning):
                self._note_use(record.variable, user, index)

    def _note_use(self, variable: ir.Variable, user: ir.Stmt | ir.Expr, index: int) -> None:
        if type(user) is ir.Declare:
            self._keeping.give(variable, user.variable)
        elif type(user) is ir.Call and user.function.library == self._library:
            self._keeping.give(variable, user.function.params[index])
        elif type(user) is ir.Intrinsic:
            if self._gains_by_owning(user, index, variable.type):
                self._keeping.keep(variable)
        elif type(user) is ir.Conditional or keeps(user, index):
            self._keeping.keep(variable)

    def _gains_by_owning(self, user: ir.Intrinsic, index: int, operand: Type) -> bool:
        if user.op in _REARRANGE:
            return index == 0 and (self._result is operand or type(self._result) is RecordType)
        # Most boxes are made to be printed, often on a path that is seldom taken.
        return user.op != "any.box" and (keeps(user, index) or INTRINSICS[user.op].reuses == index)
