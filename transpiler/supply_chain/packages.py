"""Third-party packages, as Maven lockfiles and Cargo.lock files list them."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from transpiler.maven.lockfile import LockedJar
from transpiler.maven.parser_pins import PINS

# OSV's names.
MAVEN = "Maven"
CRATES = "crates.io"
# A repository, by its address. Its versions are its tags.
GIT = "GIT"
# C libraries, which are built from source.
SOURCES = ""


class Package(NamedTuple):
    ecosystem: str
    name: str
    version: str
    classifier: str = ""

    @property
    def purl(self) -> str:
        kind = {MAVEN: "maven", CRATES: "cargo", SOURCES: "generic"}[self.ecosystem]
        path = "/".join(quote(part, safe="") for part in self.name.split(":"))
        suffix = f"?classifier={quote(self.classifier, safe='')}" if self.classifier else ""
        return f"pkg:{kind}/{path}@{quote(self.version, safe='')}{suffix}"


class Component(NamedTuple):
    package: Package
    sha256: str
    needs: Sequence[Package]


def of_jars(jars: Sequence[LockedJar]) -> list[Component]:
    """Edges to jars that are not among these were excluded, and are left out."""
    packages = {
        c.name: Package(MAVEN, c.module, c.version, c.classifier)
        for c in (jar.coordinate for jar in jars)
    }
    return [
        Component(
            packages[jar.coordinate.name],
            jar.sha256,
            [packages[name] for name in jar.direct if name in packages],
        )
        for jar in jars
    ]


def of_parser(name: str) -> Component:
    """The library inside the JVM runtime's parser of a format."""
    coordinate, sha256 = PINS[name]
    module, _, version = coordinate.rpartition(":")
    return Component(Package(MAVEN, module, version), sha256, ())


def of_sources(name: str, version: str, sha256: str) -> Component:
    return Component(Package(SOURCES, name, version), sha256, ())


def of_cargo_lock(text: str) -> list[Component]:
    """The crates that come from a registry. The program's and the runtime's have no checksum."""
    entries = [entry for entry in tomllib.loads(text)["package"] if "checksum" in entry]
    packages = [Package(CRATES, entry["name"], entry["version"]) for entry in entries]
    # Cargo adds the version to an edge only where the name alone is ambiguous.
    by_edge = {edge: p for p in packages for edge in ((p.name,), (p.name, p.version))}
    return [
        Component(
            package,
            entry["checksum"],
            [
                by_edge[edge]
                for edge in (tuple(each.split()[:2]) for each in entry.get("dependencies", ()))
                if edge in by_edge
            ],
        )
        for package, entry in zip(packages, entries, strict=True)
    ]
