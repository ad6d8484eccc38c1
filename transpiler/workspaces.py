"""Opens a workspace for code that any back end may come to compile."""

from __future__ import annotations

import os
from collections.abc import Sequence
from copy import copy

from transpiler.back_ends import BACK_ENDS
from transpiler.workspace.checking import Workspace


def open_workspace(
    roots: Sequence[str] = (), programs: Sequence[str] = (), java: bool = True
) -> Workspace:
    """Without `java` it needs no JDK. `programs` are files that nothing may import."""
    usual = next(iter(BACK_ENDS.values()))
    target = copy(usual.target)
    target.foreign = target.foreign.union(*(each.target.foreign for each in BACK_ENDS.values()))
    classes = usual.classes_at_hand if java else None
    return Workspace(target, classes, roots, set(map(os.path.abspath, programs)))
