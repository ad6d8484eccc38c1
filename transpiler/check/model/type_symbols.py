"""Gives a library's types the symbols that a back end may name files after."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


class TypeSymbols:
    """No two differ only in case, and none is spelled like a package that it could hide."""

    __slots__ = ("_counts", "_inner")

    def __init__(self, inner_names: Iterable[str]) -> None:
        self._inner = {name.replace("-", "_") for name in inner_names}
        # By each symbol in lower case: how many types have wanted it.
        self._counts: dict[str, int] = {}

    def avoid(self, packages: Iterable[str]) -> None:
        self._inner.update(packages)

    def claim(self, name: str) -> str:
        symbol, wanted = name, name.lower()
        while not self._take(symbol):
            self._counts[wanted] = self._counts.get(wanted, 1) + 1
            symbol = f"{name}_{self._counts[wanted]}"
        return symbol

    def claim_all(self, names: Sequence[str]) -> list[str]:
        """Earlier names have the better claim, and none loses its own to a made-up one."""
        kept = [self._take(name) for name in names]
        return [name if own else self.claim(name) for name, own in zip(names, kept, strict=True)]

    def _take(self, symbol: str) -> bool:
        if symbol in self._inner or symbol.lower() in self._counts:
            return False
        self._counts[symbol.lower()] = 1
        return True
