"""Finds the classes of the runtime that a program cannot reach."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from transpiler.jvm.jar.entries import Entry


def unreachable_classes(optional: Mapping[str, Entry], roots: Iterable[Entry]) -> set[str]:
    """The class files of `optional` that no chain of mentions from `roots` arrives at.

    The constant pool spells out every class that a class file uses, in a reference, a descriptor
    or a string for `Class.forName`, and what follows such a name is never a letter. So a search
    of the bytes finds them all, and is much faster in Python than a walk over the pool.
    """
    unreached = {name for name in optional if name.endswith(".class")}
    if not unreached:
        return unreached
    first_parts = sorted({re.split(r"[/.]", name)[0] for name in unreached})
    starts = b"|".join(re.escape(part.encode()) for part in first_parts)
    mention = re.compile(rb"(?:%s)[\w$/.\x80-\xff]*" % starts)
    pending = list(roots)
    while pending:
        for found in set(mention.findall(pending.pop().read())):
            name = found.decode(errors="replace").replace(".", "/") + ".class"
            if name in unreached:
                unreached.remove(name)
                pending.append(optional[name])
    return unreached
