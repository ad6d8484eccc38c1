"""Records in the OSV schema, and whether one applies to a package."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

from transpiler.driver.errors import BuildError
from transpiler.supply_chain.packages import Package
from transpiler.supply_chain.versions import version_key

Advisory: TypeAlias = dict[str, Any]
Findings: TypeAlias = dict[Package, list[Advisory]]

# Where events name the same version: an interval closes before the next one opens.
_EVENTS = ("fixed", "introduced", "last_affected")


class AuditError(BuildError):
    """The audit could not be done, which is never the same as finding nothing."""


def affects(advisory: Advisory, package: Package) -> bool:
    return any(
        package.version in entry.get("versions", ())
        or any(_in_range(package, events) for events in _ranges(entry))
        for entry in _entries(advisory, package)
    )


def first_fix(advisory: Advisory, package: Package) -> str | None:
    """The lowest version above the package's that the advisory calls fixed."""

    def key(version: str) -> Any:
        return version_key(package.ecosystem, version)

    fixes: list[str] = [
        event["fixed"]
        for entry in _entries(advisory, package)
        for events in _ranges(entry)
        for event in events
        if "fixed" in event and key(event["fixed"]) > key(package.version)
    ]
    return min(fixes, key=key, default=None)


def _entries(advisory: Advisory, package: Package) -> Iterator[dict[str, Any]]:
    for entry in advisory.get("affected") or ():
        named = entry.get("package", {})
        # An ecosystem may be followed by `:` and a repository.
        ecosystem = named.get("ecosystem", "").partition(":")[0]
        if (ecosystem, named.get("name")) == (package.ecosystem, package.name):
            yield entry


def _ranges(entry: dict[str, Any]) -> list[list[dict[str, str]]]:
    return [each["events"] for each in entry.get("ranges", ()) if each["type"] != "GIT"]


def _in_range(package: Package, events: list[dict[str, str]]) -> bool:
    def key(version: str) -> tuple[Any, ...]:
        # "0" comes before every version, also before 0-alpha.
        return () if version == "0" else (version_key(package.ecosystem, version),)

    own = key(package.version)
    limits = [event["limit"] for event in events if "limit" in event]
    if limits and not any("*" in limit or own < key(limit) for limit in limits):
        return False
    points = [
        (key(e[kind]), n, kind) for e in events for n, kind in enumerate(_EVENTS) if kind in e
    ]
    passed = [
        kind
        for at, _, kind in sorted(points)
        if (own > at if kind == "last_affected" else own >= at)
    ]
    return passed[-1:] == ["introduced"]
