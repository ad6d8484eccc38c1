"""Holds a list as a bare array wherever nothing would make a longer or a shorter one of it.

An array is shared and assigned to just as a list is, and saves a load and a test for each element.
`flows.py` groups the values that can meet, and each group is of arrays or of lists as a whole.
A list that a loop builds becomes an array once it is complete: see `building.py`.
"""

from __future__ import annotations

from transpiler.analysis.effects import Effects
from transpiler.ir.program import Library
from transpiler.passes.arrays.flows import Flows


def use_arrays(library: Library, effects: Effects) -> None:
    flows = Flows(library, effects)
    for function in library.all_functions():
        flows.follow(function)
    flows.rewrite()
