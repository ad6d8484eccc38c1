"""Python names for Mochi's. A name that Python or the package has taken gets an underscore."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from transpiler.driver.errors import BuildError
from transpiler.source import MODULE_LIBRARIES

# What the package itself offers, beside its modules.
SUPPORT = ("Exit", "Handle", "Panic", "StackOverflow")


def identifier(name: str) -> str:
    """Generated code keeps the names that start with an underscore for itself."""
    name = "".join(
        c if f"a{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name)
    )
    if not name.isidentifier() or name.startswith("_"):
        return f"v{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


class Names:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)

    def claim(self, wanted: str) -> str:
        name = identifier(wanted)
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name


def module_names(packages: Mapping[str, str]) -> dict[str, str]:
    """What an import calls each library, or its whole name where two are called alike.

    `packages` has each library's `package` clause, or an empty text, by the library's name.
    """
    own = sorted(name for name in packages if not name.startswith(MODULE_LIBRARIES))
    last = {name: identifier(packages[name] or name.rpartition("/")[2]) for name in own}
    # So that importing `std/text` does not rename a library that is called `text` too.
    last |= {name: identifier(name) for name in sorted(packages) if name not in last}
    counts = Counter(name.lower() for name in last.values())
    claim = Names([*SUPPORT, "Option", "Some", "None_", "Result", "Ok", "Err"]).claim
    return {name: claim(part if counts[part.lower()] == 1 else name) for name, part in last.items()}


def check_package(name: str) -> None:
    parts = name.split(".")
    is_plain = all(re.fullmatch(r"[A-Za-z]\w*(?<!_)", part, re.ASCII) for part in parts)
    if not is_plain or any(map(keyword.iskeyword, parts)):
        raise BuildError(
            f"{name!r} cannot be the `module` of a Python extension. Use ASCII letters, digits and "
            "inner underscores, as in `acme` or `acme.rules`, and no keyword of Python's."
        )
