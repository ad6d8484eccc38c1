"""Gets the jar of each artifact of a graph, and says who needs one that is not to be had."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from transpiler.maven.gradle import jvm_variant
from transpiler.maven.graph import Graph
from transpiler.maven.need import Need
from transpiler.maven.repositories import Repositories
from transpiler.maven.requirement import Coordinate, MavenError, Requirement

# Other kinds of packaging need not have a jar.
_ALWAYS_A_JAR = ("jar", "bundle")


class Jars:
    def __init__(
        self, graph: Graph, repositories: Repositories, requirements: Sequence[Requirement]
    ) -> None:
        self._graph = graph
        self._repositories = repositories
        self._urls = {each.parsed(): each.url for each in requirements if each.url}
        self._files: dict[Coordinate, Path | None] = {
            each.parsed(): Path(each.jar) for each in requirements if each.jar
        }
        self._not_for_the_jvm: set[Coordinate] = set()

    def fetch(self, needs: Sequence[Need]) -> bool:
        """Returns whether the graph has grown, by what Gradle's metadata adds to an empty jar."""
        wanted = {a: need for a, need in self._wanted(needs).items() if a not in self._files}
        if not wanted:
            return False
        if malformed := [each for each in wanted if not each.is_well_formed]:
            raise self._missing("this is not a Maven coordinate:", malformed, wanted)
        try:
            files = self._repositories.jars({each: self._urls.get(each, "") for each in wanted})
        except MavenError as error:
            said = unquote(str(error))
            named = [a for a in wanted if (self._urls.get(a) or a.path("jar")) in said]
            raise self._missing(str(error), named, wanted) from None
        self._files |= {each: files.get(each.name) for each in wanted}
        empty = [each for each in wanted if self._is_empty_and_from_gradle(each)]
        metadata = self._repositories.gradle_metadata(empty)
        grown = [each for each in empty if self._follow_gradle(each, metadata.get(each.name))]
        absent = [
            each
            for each in wanted
            if not (self._files[each] or each in grown)
            and (each.classifier or self._graph.pom(each).packaging in _ALWAYS_A_JAR)
        ]
        if absent:
            paths = ", ".join(each.path("jar") for each in absent)
            raise self._missing(f"not found: {paths}", absent, wanted)
        return bool(grown)

    def files(self, needs: Sequence[Need]) -> dict[Coordinate, Path]:
        return {each: file for each in self._wanted(needs) if (file := self._files[each])}

    def notices(self, needs: Sequence[Need]) -> Iterator[str]:
        for artifact, need in self._wanted(needs).items():
            packaging = self._graph.pom(artifact).packaging
            if artifact in self._not_for_the_jvm and not need.way:
                yield f"{need.story()}, which has no classes, and no variant for the JVM."
            elif not self._files[artifact] and packaging not in ("pom", *_ALWAYS_A_JAR):
                yield f"{need.story()}, which is left out: it is no jar, but `{packaging}`."

    def _wanted(self, needs: Sequence[Need]) -> dict[Coordinate, Need]:
        """With the nearest need of each."""
        wanted: dict[Coordinate, Need] = {}
        for need in needs:
            artifact = self._graph.chosen(need)
            if artifact.type == "jar" and not self._graph.pom(artifact).moved_to:
                wanted.setdefault(artifact, need)
        return wanted

    def _is_empty_and_from_gradle(self, artifact: Coordinate) -> bool:
        is_from_gradle = not artifact.classifier and self._graph.pom(artifact).has_gradle_metadata
        return is_from_gradle and not _has_classes(self._files[artifact])

    def _follow_gradle(self, artifact: Coordinate, metadata: Path | None) -> bool:
        variant = jvm_variant(metadata, artifact) if metadata else []
        if variant is None:
            self._not_for_the_jvm.add(artifact)
        known = {each.key for each in self._graph.pom(artifact).dependencies}
        self._graph.additions[artifact] = [e for e in variant or () if e.key not in known]
        return bool(self._graph.additions[artifact])

    def _missing(
        self, cause: str, artifacts: Sequence[Coordinate], wanted: dict[Coordinate, Need]
    ) -> MavenError:
        lines = [cause]
        # A classifier that one version of a module has, another may lack.
        outvoted = [
            each
            for each in artifacts
            if each.classifier and "not found" in cause and wanted[each].asked != each.version
        ]
        lines += (
            f"{wanted[each].asker} needs the classifier `{each.classifier}` of {each.module}, "
            f"but the resolve has version {each.version}, which lacks it."
            for each in outvoted
        )
        lines += (wanted[each].advice() for each in artifacts)
        if not outvoted:
            lines.append("Check the coordinates and `[coursier].repos`.")
        return MavenError("\n".join(lines))


def _has_classes(jar: Path | None) -> bool:
    if jar is None:
        return False
    try:
        with ZipFile(jar) as archive:
            names = archive.namelist()
    except (BadZipFile, ValueError, NotImplementedError):
        return True  # Packaging it says that it is damaged.
    return any(each.endswith(".class") and not each.endswith("module-info.class") for each in names)
