"""Gives libraries names that stay apart as packages, modules and directories, on any disk."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from transpiler.driver.project.libraries import FoundLibrary

_Importers = dict[FoundLibrary, list[FoundLibrary]]


def distinct_names(wanted: Mapping[FoundLibrary, str]) -> dict[FoundLibrary, str]:
    """Of `a-b`, `a_b` and `A_b`, one keeps its name and the others get a number.

    A file and a directory may want the very same name, and so may files under two source roots.
    They share it if no program can have both.
    """
    importers: _Importers = {each: [] for each in wanted}
    for library in wanted:
        for imported in library.imports.values():
            importers[imported].append(library)
    spoken_for = set(map(_folded, wanted.values()))
    holders: dict[str, list[FoundLibrary]] = {}
    names: dict[FoundLibrary, str] = {}
    # What other languages spell as it stands has the best claim.
    for library in sorted(wanted, key=lambda each: _awkwardness(wanted[each])):
        name, number = wanted[library], 1
        others = holders.get(_folded(name))
        if others and (wanted[others[0]] != name or _meet(library, others, importers)):
            while _folded(name) in spoken_for:
                number += 1
                name = f"{wanted[library]}_{number}"
            spoken_for.add(_folded(name))
        holders.setdefault(_folded(name), []).append(library)
        names[library] = name
    return names


def inner_names(names: Iterable[str]) -> dict[str, list[str]]:
    """For `shop`, it has `cart` if there is a `shop/cart` or a `shop/cart/line`."""
    names = list(names)
    # `a-b/c` lies inside the package of `a_b`.
    inside: dict[str, set[str]] = {_as_package(name): set() for name in names}
    for name in names:
        while "/" in name:
            name, _, last = name.rpartition("/")
            inside.get(_as_package(name), set()).add(last)
    return {name: sorted(inside[_as_package(name)]) for name in names}


def _as_package(name: str) -> str:
    return name.replace("-", "_")


def _folded(name: str) -> str:
    """A back end may add underscores to a word that its language reserves."""
    return "/".join(part.rstrip("_") for part in _as_package(name).lower().split("/"))


def _awkwardness(name: str) -> tuple[bool, bool, str]:
    return name != name.lower(), "-" in name, name


def _meet(library: FoundLibrary, others: list[FoundLibrary], importers: _Importers) -> bool:
    return not _users([library], importers).isdisjoint(_users(others, importers))


def _users(libraries: list[FoundLibrary], importers: _Importers) -> set[FoundLibrary]:
    """The libraries, and all that import them directly or not."""
    found, pending = set(libraries), list(libraries)
    while pending:
        fresh = set(importers[pending.pop()]) - found
        found |= fresh
        pending += fresh
    return found
