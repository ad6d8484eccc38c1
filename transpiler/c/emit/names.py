"""C's names for a program's own."""

from __future__ import annotations

import re
from hashlib import sha256

_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static static_assert struct switch thread_local true typedef typeof
    typeof_unqual union unsigned void volatile while
"""
# Of the compilers, of the headers that libmochi includes, and of generated code.
_TAKEN = """
    AT NULL WIN32 WIN64 WINNT errno free i386 jmp_buf linux longjmp main offsetof setjmp sigjmp_buf
    siglongjmp sigsetjmp unix unreachable
"""
_RESERVED = frozenset((_KEYWORDS + _TAKEN).split())
_RESERVED_PATTERN = re.compile(r"(?i:mochi_.*)|\w+_t|[A-Z][A-Z0-9_]*_(MAX|MIN|WIDTH|C)")
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
_LONGEST = 60
# A symbol also names files, which may have 255 bytes.
_LONGEST_SYMBOL = 160


def _stem(name: str) -> str:
    """Its letters and digits. With no two underscores in a row, it is no `symbol`."""
    coded = re.sub(r"[^\x00-\x7f]", lambda match: f"u{ord(match[0]):04x}", name[:_LONGEST])
    return "_".join(re.findall(r"[A-Za-z0-9]+", coded[:_LONGEST])) or "unnamed"


def identifier(name: str) -> str:
    stem = _stem(name)
    is_taken = stem[0].isdigit() or stem.lower().startswith("mochi_")
    stem = f"n_{stem}" if is_taken else stem
    return f"{stem}_" if stem in _RESERVED or _RESERVED_PATTERN.fullmatch(stem) else stem


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def symbol(library: str, *names: str) -> str:
    """What every file calls a part of a library. It follows from the names, and no two meet."""
    parts = [*library.split("/"), *names]
    plain = "__".join(map(_stem, parts))
    are_plain = all(_PLAIN.fullmatch(part) and len(part) <= _LONGEST for part in parts)
    if are_plain and len(plain) <= _LONGEST_SYMBOL:
        return plain
    plain = plain[-_LONGEST_SYMBOL:].lstrip("_")
    return f"{'n_' * plain[0].isdigit()}{plain}___{digest(repr((library, names)))[:12]}"


class Namespace:
    __slots__ = ("_counts", "taken")

    def __init__(self, *taken: str) -> None:
        self.taken = set(taken)
        self._counts: dict[str, int] = {}

    def claim(self, name: str, *others: set[str]) -> str:
        """It is also in none of the `others`."""
        stem = candidate = identifier(name)
        while candidate in self.taken or any(candidate in each for each in others):
            self._counts[stem] = self._counts.get(stem, 1) + 1
            candidate = f"{stem.rstrip('_')}_{self._counts[stem]}"
        self.taken.add(candidate)
        return candidate
