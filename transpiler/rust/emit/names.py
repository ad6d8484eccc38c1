"""Rust names for Mochi's. A name that Rust or the runtime has taken gets an underscore."""

from __future__ import annotations

KEYWORDS = frozenset(
    """
    _ abstract as async await become box break const continue crate do dyn else enum extern false
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
    Self static struct super trait true try type typeof unsafe unsized use virtual where while yield
    """.split()  # noqa: SIM905
)
# What generated code and the runtime's macros name without a path.
RESERVED_VALUES = KEYWORDS | {"Some", "None", "Ok", "Err", "drop"}
RESERVED_TYPES = KEYWORDS | frozenset(
    """
    Any Captured Fun List Map OrderedMap Ref Set Site Slot Str Option String Vec Box Clone From
    Iterator
    bool f64 i64 str u32 u64 compiled core mochi_runtime rt runtime std text
    """.split()  # noqa: SIM905
)


def identifier(name: str) -> str:
    """In ASCII, which no lint finds confusable and every file system keeps."""
    if not (name.isascii() and name.isidentifier()):
        name = "".join(map(_spell, name))
    # The runtime's macros keep names with two leading underscores for themselves.
    if not name or name[0].isdigit() or name.startswith("__"):
        return "v" + name
    return name


def _spell(char: str) -> str:
    if not char.isascii():
        return f"u{ord(char):04x}"
    return char if char.isalnum() else "_"


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in identifier(name).split("_"))


class Namespace:
    """Hands out names that differ from each other and from those of the enclosing namespace."""

    __slots__ = ("_counts", "_outer", "_reserved", "_taken")

    def __init__(self, reserved: frozenset[str], outer: Namespace | None = None) -> None:
        self._reserved = reserved
        self._outer = outer
        # In the order of their claims.
        self._taken: dict[str, None] = {}
        self._counts: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        if name in self._taken or name in self._reserved:
            return True
        return self._outer is not None and name in self._outer

    def claim(self, wanted: str) -> str:
        stem = identifier(wanted)
        name = stem
        if stem in self._reserved:
            name = "unused" if stem == "_" else stem + "_"
        while name in self:
            count = self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem.rstrip('_')}_{count}"
        self._taken[name] = None
        return name

    def mark(self) -> int:
        return len(self._taken)

    def release(self, mark: int) -> None:
        """Frees the names that were claimed since `mark`, at the end of their block."""
        while len(self._taken) > mark:
            self._taken.popitem()
        self._counts.clear()
