"""Gradle's module metadata, for artifacts whose POM and jar lead to no classes.

Kotlin Multiplatform publishes such a one for each library. Only the metadata says which other
artifact is the JVM's.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from transpiler.java_api import RELEASE
from transpiler.maven.pom import Dependency
from transpiler.maven.requirement import Coordinate, MavenError

# An attribute that a variant leaves out fits too.
_WANTED = {
    "org.gradle.category": "library",
    "org.gradle.libraryelements": "jar",
    "org.gradle.jvm.environment": "standard-jvm",
    "org.jetbrains.kotlin.platform.type": "jvm",
}


def jvm_variant(metadata: Path, owner: Coordinate) -> list[Dependency] | None:
    """What Gradle adds to a JVM program for the artifact. None if that is for other platforms."""
    try:
        variants = json.loads(metadata.read_bytes()).get("variants", ())
        best = max((each for each in variants if _fits(each, owner)), key=_merit, default=None)
        return None if best is None else _needs(best, owner)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise MavenError(
            f"the Gradle metadata of {owner} is damaged ({error!r}). Use another version."
        ) from None


def _fits(variant: dict[str, Any], owner: Coordinate) -> bool:
    attributes = variant.get("attributes", {})
    # Test fixtures and optional features have capabilities of other names.
    capabilities = [each["name"] for each in variant.get("capabilities", ())]
    return (
        attributes.get("org.gradle.usage", "").startswith("java-runtime")
        and all(attributes.get(name, value) == value for name, value in _WANTED.items())
        and _merit(variant)[1] <= RELEASE
        and (not capabilities or owner.artifact in capabilities)
    )


def _merit(variant: dict[str, Any]) -> tuple[bool, int]:
    attributes = variant.get("attributes", {})
    is_plain = attributes.get("org.gradle.dependency.bundling", "external") == "external"
    return is_plain, int(attributes.get("org.gradle.jvm.version", 0))


def _needs(variant: dict[str, Any], owner: Coordinate) -> list[Dependency]:
    if place := variant.get("available-at"):
        return [Dependency(Coordinate(*(str(place[k]) for k in ("group", "module", "version"))))]
    stem = f"{owner.artifact}-{owner.version}-"
    needs = [
        Dependency(owner._replace(classifier=name.removeprefix(stem).removesuffix(".jar")))
        for name in (each["url"] for each in variant.get("files", ()))
        if name.startswith(stem) and name.endswith(".jar")
    ]
    for each in variant.get("dependencies", ()):
        limits = each.get("version", {})
        version = limits.get("strictly") or limits.get("requires") or limits.get("prefers")
        if version and "platform" not in each.get("attributes", {}).get("org.gradle.category", ""):
            exclude = frozenset(f"{e['group']}:{e['module']}" for e in each.get("excludes", ()))
            coordinate = Coordinate(str(each["group"]), str(each["module"]), str(version))
            needs.append(Dependency(coordinate, exclude))
    return needs
