"""What holds what, during one call of a function, whatever the order of its statements.

A value is known by its origins. Each is a root, or a site: the node that made the value.
"""

from __future__ import annotations

from collections.abc import Iterable, Set

from transpiler.analysis.sharing.summary import OUTSIDE, Root, inside
from transpiler.ir import types as ty

Origins = Set[object]
NOTHING: Origins = frozenset()
ANYWHERE: Origins = frozenset((OUTSIDE,))


def _kind(type_: ty.Type) -> ty.Type:
    return type_.inner if isinstance(type_, ty.OptionalType) else type_


class Heap:
    __slots__ = ("_contents", "_owners", "grew")

    def __init__(self) -> None:
        # By the type that each value was stored as. What was stored as `any` may be of any.
        self._contents: dict[object, dict[ty.Type, set[object]]] = {}
        # The roots that a site has been put inside. Others can then reach it, and store in it.
        self._owners: dict[object, set[Root]] = {}
        self.grew = False

    def add(self, known: set[object], more: Origins) -> None:
        if not more <= known:
            known.update(more)
            self.grew = True

    def store(self, targets: Iterable[object], values: Origins, type_: ty.Type = ty.ANY) -> None:
        if values:
            for target in targets:
                by_type = self._contents.setdefault(target, {})
                self.add(by_type.setdefault(_kind(type_), set()), values)

    def load(self, sources: Iterable[object], type_: ty.Type = ty.ANY) -> set[object]:
        found: set[object] = set()
        wanted = _kind(type_)
        for source in sources:
            if isinstance(source, Root):
                found.add(inside(source))
                continue
            found.update(self._owners.get(source, ()))
            for kind, held in self._contents.get(source, {}).items():
                if kind is wanted or kind is ty.ANY or wanted is ty.ANY:
                    found |= held
        return found

    def reach(self, origins: Origins) -> set[object]:
        """The values, and all that is inside them."""
        found = set(origins)
        fresh = found
        while fresh:
            fresh = self.load(fresh) - found
            found |= fresh
        return found

    def stored_in_roots(self) -> dict[Root, set[object]]:
        return {
            root: self.reach(set().union(*by_type.values()))
            for root, by_type in self._contents.items()
            if isinstance(root, Root)
        }

    def find_owners(self) -> None:
        for root, stored in self.stored_in_roots().items():
            for site in stored:
                if not isinstance(site, Root):
                    owners = self._owners.setdefault(site, set())
                    self.grew |= inside(root) not in owners
                    owners.add(inside(root))

    def roots(self, origins: Origins) -> set[Root]:
        """As a caller knows them. It does not know a site that nothing else can reach."""
        found: set[Root] = set()
        for origin in origins:
            found.update((origin,) if isinstance(origin, Root) else self._owners.get(origin, ()))
        return found
