"""Writes a POM, and the list of an artifact's versions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from transpiler.maven.requirement import SNAPSHOT, Coordinate
from transpiler.maven.versions import version_order

# An element's name, and its text or its children. One with neither is left out.
_Node = tuple[str, "str | Sequence[_Node] | None"]
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Dependency(NamedTuple):
    coordinate: Coordinate
    # Each is `group:artifact`.
    exclude: Sequence[str] = ()


class About(NamedTuple):
    """Maven Central asks for all of these."""

    description: str | None = None
    url: str | None = None
    license: str | None = None
    scm: str | None = None
    developers: Sequence[str] = ()


def render_pom(
    own: Coordinate,
    about: About,
    dependencies: Sequence[Dependency],
    boms: Sequence[Coordinate] = (),
) -> bytes:
    imported = [("dependency", [*_names(b), ("type", "pom"), ("scope", "import")]) for b in boms]
    nodes: list[_Node] = [
        ("modelVersion", "4.0.0"),
        *_names(own),
        ("name", own.module),
        ("description", about.description),
        ("url", about.url),
        ("licenses", [("license", [("name", about.license)])]),
        ("developers", [("developer", [("name", name)]) for name in about.developers]),
        ("scm", [("url", about.scm), ("connection", about.scm and f"scm:git:{about.scm}")]),
        ("dependencyManagement", [("dependencies", imported)]),
        ("dependencies", [*map(_dependency, dependencies)]),
    ]
    return _render(ElementTree.Element("project", xmlns="http://maven.apache.org/POM/4.0.0"), nodes)


def render_versions(own: Coordinate, versions: Iterable[str], updated: str | None = None) -> bytes:
    ordered = sorted(set(versions), key=lambda each: (version_order(each), each))
    releases = [each for each in ordered if not each.endswith(SNAPSHOT)]
    versioning: list[_Node] = [
        ("latest", ordered[-1]),
        ("release", releases[-1] if releases else None),
        ("versions", [("version", each) for each in ordered]),
        ("lastUpdated", updated),
    ]
    return _render(ElementTree.Element("metadata"), [*_names(own)[:2], ("versioning", versioning)])


def _names(coordinate: Coordinate) -> list[_Node]:
    return [*zip(("groupId", "artifactId", "version"), coordinate, strict=False)]


def _dependency(dependency: Dependency) -> _Node:
    coordinate = dependency.coordinate
    exclusions = [
        ("exclusion", [*zip(("groupId", "artifactId"), each.split(":"), strict=True)])
        for each in dependency.exclude
    ]
    return "dependency", [
        *_names(coordinate),
        ("classifier", coordinate.classifier),
        ("exclusions", exclusions),
    ]


def _render(root: ElementTree.Element, nodes: Sequence[_Node]) -> bytes:
    _fill(root, nodes)
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, "UTF-8", xml_declaration=True)
    return text + b"\n"


def _fill(parent: ElementTree.Element, nodes: Sequence[_Node]) -> None:
    for name, content in nodes:
        element = ElementTree.Element(name)
        if isinstance(content, str):
            element.text = _NOT_IN_XML.sub(" ", content)
        elif content:
            _fill(element, content)
        if element.text or len(element):
            parent.append(element)
