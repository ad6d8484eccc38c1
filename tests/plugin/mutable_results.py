"""Prints each way in which a result of the plugin's rules could be changed. Run in Pants' Python.

Pants keeps a result for later runs, and hands the same object to every rule that asks.
"""

import dataclasses
import re
import sys
from enum import Enum

from pants.option.subsystem import Subsystem

from mochi import register


class Loose:
    pass


@dataclasses.dataclass(frozen=True)
class Planted:
    """Shows that each kind of fault is found."""

    entries: "tuple[list[int], ...]"
    inner: "Loose | None"


def faults(kind, seen):
    if kind in seen or not kind.__module__.startswith(("mochi.", __name__)):
        return
    if issubclass(kind, Subsystem):
        return  # Pants makes these.
    seen.add(kind)
    is_frozen = dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen
    if not (is_frozen or issubclass(kind, (tuple, Enum))):
        yield f"{kind.__name__} is not frozen"
        return
    for owner in kind.__mro__:
        for field, annotation in vars(owner).get("__annotations__", {}).items():
            # A class that is held as such has no instance to change.
            for name in re.findall(r"\w+", re.sub(r"type\[\w+\]", "", str(annotation))):
                named = vars(sys.modules[owner.__module__]).get(name)
                if name in ("list", "dict", "set", "bytearray"):
                    yield f"{kind.__name__}.{field} is a {name}"
                elif isinstance(named, type) and not named.__module__.endswith("target_types"):
                    yield from faults(named, seen)


results = [rule.output_type for rule in register.rules() if hasattr(rule, "output_type")]
assert any(each.__name__ == "Journal" for each in results)
checked = set()
for result in (Planted, *results):
    for fault in faults(result, checked):
        print(fault)
