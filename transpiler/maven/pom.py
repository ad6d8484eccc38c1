"""What a POM says once its parents, profiles, properties and imported BOMs are applied."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from transpiler.maven.profiles import SYSTEM_PROPERTIES, active_profiles
from transpiler.maven.ranges import Range
from transpiler.maven.repositories import Repositories
from transpiler.maven.requirement import Coordinate, MavenError
from transpiler.maven.versions import version_order
from transpiler.maven.xml_files import read_xml, text_of

_NAME_TAGS = ("groupId", "artifactId", "version")
_KEY_TAGS = ("groupId", "artifactId", "type", "classifier")
# The types that are jars, with the classifier that each implies.
_JAR_TYPES = {"test-jar": "tests", "ejb-client": "client"} | dict.fromkeys(
    ("", "jar", "bundle", "ejb", "maven-plugin"), ""
)
_NOT_AT_RUN_TIME = ("provided", "system", "test")
_MAX_NESTING = 50
_MAX_VALUE_LENGTH = 1000


class Dependency(NamedTuple):
    # Its version may be a range, or empty.
    coordinate: Coordinate
    # Each is `group:artifact`, where either may be `*`.
    exclude: frozenset[str] = frozenset()
    scope: str = ""

    @property
    def key(self) -> Coordinate:
        """What `dependencyManagement` goes by."""
        return self.coordinate._replace(version="")


class Pom(NamedTuple):
    packaging: str
    # Those that a user of the artifact needs at run time.
    dependencies: tuple[Dependency, ...]
    managed: Mapping[Coordinate, Dependency]
    moved_to: Coordinate | None
    has_gradle_metadata: bool


class Poms:
    def __init__(self, repositories: Repositories) -> None:
        self._repositories = repositories
        self._projects: dict[Coordinate, Element] = {}
        self._poms: dict[Coordinate, Pom] = {}

    def get(self, coordinate: Coordinate, importers: tuple[Coordinate, ...] = ()) -> Pom:
        coordinate = coordinate.plain
        if coordinate in importers:
            raise MavenError(f"the BOM {coordinate} imports itself")
        if coordinate not in self._poms:
            self._poms[coordinate] = self._build(coordinate, (*importers, coordinate))
        return self._poms[coordinate]

    def _build(self, coordinate: Coordinate, importers: tuple[Coordinate, ...]) -> Pom:
        lineage = self._lineage(coordinate)
        project = lineage[0]
        # Where two layers say the same thing, the earlier one wins.
        layers = [layer for each in lineage for layer in (*active_profiles(each)[::-1], each)]
        value = _interpolator(coordinate, project, layers)

        managed: dict[Coordinate, Dependency] = {}
        declared = _declared(layers, "dependencyManagement/dependencies/dependency")
        entries = [_dependency(each, value) for each in declared]
        for entry in sorted(entries, key=lambda each: each.scope == "import"):
            if entry.scope == "import":
                imported = self.get(self.exact(entry.coordinate), importers).managed
                managed = {**imported, **managed}
            else:
                managed.setdefault(entry.key, entry)

        dependencies = (
            _with_defaults(_dependency(each, value), managed)
            for each in _declared(layers, "dependencies/dependency")
            if value(each, "optional").lower() != "true"
        )
        moved_to = None
        if (move := project.find("distributionManagement/relocation")) is not None:
            parts = zip(_NAME_TAGS, coordinate, strict=False)
            moved_to = Coordinate(*(value(move, tag) or kept for tag, kept in parts))
        return Pom(
            value(project, "packaging") or "jar",
            tuple(each for each in dependencies if each.scope not in _NOT_AT_RUN_TIME),
            managed,
            moved_to if moved_to != coordinate else None,
            b"published-with-gradle-metadata" in self._repositories.pom(coordinate).read_bytes(),
        )

    def _lineage(self, coordinate: Coordinate) -> list[Element]:
        """The project, then its parents."""
        lineage: list[Element] = []
        while len(lineage) < _MAX_NESTING:
            if coordinate not in self._projects:
                self._projects[coordinate] = read_xml(self._repositories.pom(coordinate))
            lineage.append(self._projects[coordinate])
            parent = lineage[-1].find("parent")
            if parent is None:
                return lineage
            value = _interpolator(coordinate, lineage[-1], lineage[-1:])
            coordinate = self.exact(Coordinate(*(value(parent, tag) for tag in _NAME_TAGS)))
        raise MavenError(f"the parents of {coordinate} never end")

    def exact(self, coordinate: Coordinate) -> Coordinate:
        """A parent or a BOM may be named with a range."""
        if versions := Range.parse(coordinate.version):
            offered = filter(versions.offers, self._repositories.versions(coordinate))
            newest = max(offered, key=version_order, default=coordinate.version)
            return coordinate._replace(version=newest)
        return coordinate


_Value = Callable[[Element, str], str]


def _interpolator(coordinate: Coordinate, project: Element, layers: list[Element]) -> _Value:
    """Gives an element's text, with values in place of `${names}`."""
    model = dict(zip(_NAME_TAGS, coordinate, strict=False))
    model["version"] = text_of(project, "version") or text_of(project, "parent/version")
    model |= {f"parent.{tag}": text_of(project, f"parent/{tag}") for tag in _NAME_TAGS}
    properties = {**model, **SYSTEM_PROPERTIES}
    for layer in reversed(layers):
        properties |= {each.tag: text_of(each, ".") for each in layer.findall("properties/*")}
    for name, text in model.items():
        properties[f"project.{name}"] = properties[f"pom.{name}"] = text

    def value(element: Element, path: str) -> str:
        text = text_of(element, path)
        for _ in range(_MAX_NESTING):
            if "${" not in text or len(text) > _MAX_VALUE_LENGTH:
                break
            text = re.sub(r"\$\{([^{}]+)\}", lambda name: properties.get(name[1], name[0]), text)
        return text

    return value


def _declared(layers: Iterable[Element], path: str) -> list[Element]:
    found: dict[tuple[str, ...], Element] = {}
    for layer in layers:
        own = {_written_key(each): each for each in layer.findall(path)}
        found |= {key: each for key, each in own.items() if key not in found}
    return list(found.values())


def _written_key(element: Element) -> tuple[str, ...]:
    group, artifact, kind, classifier = (text_of(element, tag) for tag in _KEY_TAGS)
    return group, artifact, kind or "jar", classifier


def _dependency(element: Element, value: _Value) -> Dependency:
    group, artifact, kind, classifier = (value(element, tag) for tag in _KEY_TAGS)
    if kind in _JAR_TYPES:
        kind, classifier = "jar", classifier or _JAR_TYPES[kind]
    exclude = frozenset(
        f"{value(each, 'groupId')}:{value(each, 'artifactId')}"
        for each in element.findall("exclusions/exclusion")
    )
    coordinate = Coordinate(group, artifact, value(element, "version"), classifier, kind)
    return Dependency(coordinate, exclude, value(element, "scope"))


def _with_defaults(own: Dependency, managed: Mapping[Coordinate, Dependency]) -> Dependency:
    default = managed.get(own.key, own)
    version = own.coordinate.version or default.coordinate.version
    return Dependency(
        own.coordinate._replace(version=version),
        own.exclude or default.exclude,
        own.scope or default.scope,
    )
