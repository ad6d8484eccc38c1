"""Records in the OSV schema, and whether one applies to a package."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

from transpiler.driver.errors import BuildError
from transpiler.supply_chain.packages import GIT, Package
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
        # Commits have no order here, so OSV lists every tag that is affected.
        or (package.ecosystem != GIT and any(_in_range(package, it) for it in _ranges(entry)))
        for entry in _entries(advisory, package)
    )


def first_fix(advisory: Advisory, package: Package) -> str | None:
    """The lowest version above the package's that the advisory calls fixed, or else a commit."""
    if package.ecosystem == GIT:
        ranges = (each for entry in _entries(advisory, package) for each in entry.get("ranges", ()))
        events = (event for each in ranges if each["type"] == GIT for event in each["events"])
        return next((f"commit {event['fixed']}" for event in events if "fixed" in event), None)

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
    own = package.ecosystem, package.name
    return (entry for entry in advisory.get("affected") or () if own in subjects(entry))


def subjects(entry: dict[str, Any]) -> set[tuple[str, str]]:
    """The ecosystem and name of its package, and of each repository that its ranges are in."""
    named = entry.get("package", {})
    repositories = (each["repo"] for each in entry.get("ranges", ()) if "repo" in each)
    return {
        # An ecosystem may be followed by `:` and a repository.
        (named.get("ecosystem", "").partition(":")[0], named.get("name", "")),
        *((GIT, f"{each.rstrip('/').removesuffix('.git').lower()}.git") for each in repositories),
    }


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
