"""Everything that a few nodes do, for deciding whether they can change places with others."""

from __future__ import annotations

from collections.abc import Iterable

from transpiler.analysis.effects import Effects
from transpiler.analysis.places import RESIZES, WRITES, WRITES_BOXED, WRITES_PUBLIC
from transpiler.ir import nodes as ir
from transpiler.ir.ownership import is_borrowed
from transpiler.ir.walk import walk

# These may be writes to any class, and what is read through them may be of any.
_UNSEEN = WRITES_BOXED | WRITES_PUBLIC


class Footprint:
    __slots__ = ("assigns", "effects", "exits", "has_statements", "reads", "watches")

    def __init__(self, roots: Iterable[ir.Stmt | ir.Expr], effects: Effects) -> None:
        self.effects = 0
        # The writes that could change what the nodes read.
        self.watches = 0
        self.reads: set[ir.Variable] = set()
        self.assigns: set[ir.Variable] = set()
        self.has_statements = False
        # How many returns and jumps leave the nodes.
        self.exits = 0
        labels = set()
        for node in walk(roots, closures=False):
            own = effects.of(node)
            self.effects |= own
            if isinstance(node, (ir.Read, ir.GetField, ir.Intrinsic)) and is_borrowed(node):
                self.watches |= effects.places.slot(node) | own << 1 & WRITES
            elif read := own << 1 & WRITES:
                unseen = _UNSEEN if read & ~RESIZES else 0
                self.watches |= WRITES if read & _UNSEEN else read | unseen
            if type(node) is ir.Read:
                self.reads.add(node.variable)
            elif isinstance(node, ir.Stmt):
                self.has_statements = True
                if type(node) is ir.Assign:
                    self.assigns.add(node.variable)
                elif isinstance(node, ir.Labelled):
                    labels.add(node.label)
                elif isinstance(node, ir.Jump):
                    self.exits += node.label not in labels
                else:
                    self.exits += type(node) is ir.Return

    def disturbs(self, other: Footprint) -> bool:
        """Whether running these nodes could change what the others compute."""
        return bool(self.effects & other.watches) or not self.assigns.isdisjoint(other.reads)
