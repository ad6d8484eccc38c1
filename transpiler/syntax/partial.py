"""A file with its syntax errors, and with what they have cost its tree."""

from __future__ import annotations

from transpiler.diagnostics import Diagnostic
from transpiler.syntax import tree


class Partial:
    """A statement that did not parse is left out of the tree.

    `damaged` has the top-level statements that lack some part for that reason, and `lost_names` the
    words of all that was left out, any of which it may have declared.
    """

    __slots__ = ("damaged", "errors", "file", "lost_names")

    def __init__(
        self,
        file: tree.File,
        errors: list[Diagnostic],
        damaged: list[tree.Stmt],
        lost_names: set[str],
    ) -> None:
        self.file = file
        self.errors = errors
        self.damaged = damaged
        self.lost_names = lost_names
