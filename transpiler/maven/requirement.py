"""What a source file or a `jvm_artifact` asks for, and the names of Maven artifacts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from transpiler.driver.errors import BuildError

if TYPE_CHECKING:
    from transpiler.source import SourceFile
    from transpiler.syntax.tree.declarations import Maven

_NAME = r"\w[\w.+-]*"
_EXACT_VERSION = r"\w[\w.+~-]*"
_VERSION = rf"{_EXACT_VERSION}|[\[(][\w.+~,()\[\]-]*[\])]"
SNAPSHOT = "-SNAPSHOT"
# What stands for `-SNAPSHOT` in the version of one build: its time and its number.
_BUILD = r"-\d{8}\.\d{6}-\d+"


class MavenError(BuildError):
    """Locking or fetching failed; the message says why and what to do."""


class Coordinate(NamedTuple):
    group: str
    artifact: str
    version: str
    classifier: str = ""
    type: str = "jar"

    @property
    def module(self) -> str:
        return f"{self.group}:{self.artifact}"

    @property
    def name(self) -> str:
        """Names one jar of a lockfile, which has a single version of each module."""
        return f"{self.module}:{self.classifier}" if self.classifier else self.module

    @property
    def plain(self) -> Coordinate:
        """The module's own jar, which shares its POM with all the others."""
        return Coordinate(*self[:3])

    @property
    def is_well_formed(self) -> bool:
        """Whether it names one version, and is safe in a path and on Coursier's command line."""
        form = rf"{_NAME}:{_NAME}:{_EXACT_VERSION}(:{_NAME})?"
        return bool(re.fullmatch(form, str(self), re.ASCII))

    @property
    def base_version(self) -> str:
        return re.sub(f"{_BUILD}$", SNAPSHOT, self.version)

    def built_as(self, file_name: str) -> Coordinate:
        """For a snapshot, the one build that the file is. That name never moves."""
        build = self.version.endswith(SNAPSHOT) and re.search(_BUILD, file_name)
        return (
            self._replace(version=self.version.removesuffix(SNAPSHOT) + build[0]) if build else self
        )

    @property
    def module_path(self) -> str:
        return f"{self.group.replace('.', '/')}/{self.artifact}"

    @property
    def directory(self) -> str:
        return f"{self.module_path}/{self.base_version}"

    def path(self, extension: str) -> str:
        """Where a Maven repository keeps it."""
        suffix = f"-{self.classifier}" if self.classifier and extension != "pom" else ""
        file = f"{self.artifact}-{self.version}{suffix}.{extension}"
        return f"{self.directory}/{file}"

    def __str__(self) -> str:
        suffix = f":{self.classifier}" if self.classifier else ""
        return f"{self.module}:{self.version}{suffix}"


class Requirement(NamedTuple):
    # What the lockfile records. A lock is stale for a requirement whose text it lacks.
    text: str
    # `path:line`, or a target's address.
    place: str
    # `group:artifact:version`. A BOM may supply the version.
    coordinate: str
    classifier: str = ""
    exclude: Sequence[str] = ()
    bom: bool = False
    # The rest is only set by `jvm_artifact`.
    force: bool = False
    url: str = ""
    jar: str = ""

    @classmethod
    def from_pragma(cls, source: SourceFile, pragma: Maven) -> Requirement:
        exclude = sorted(set(pragma.exclude))
        parts = [pragma.coordinate]
        if pragma.classifier:
            parts.append(f"classifier={pragma.classifier}")
        parts += (f"exclude={each}" for each in exclude)
        if pragma.bom:
            parts.append("bom")
        place = f"{source.path}:{source.line(pragma.start)}"
        classifier = pragma.classifier or ""
        return cls(" ".join(parts), place, pragma.coordinate, classifier, exclude, pragma.bom)

    def parsed(self) -> Coordinate:
        """The coordinate, once every part of the requirement is known to be well formed."""
        match = re.fullmatch(rf"({_NAME}):({_NAME})(?::({_VERSION}))?", self.coordinate, re.ASCII)
        if not match or (self.bom and not match[3]):
            raise self._malformed("a Maven coordinate", self.coordinate, "group:artifact:version")
        if self.classifier and not re.fullmatch(_NAME, self.classifier, re.ASCII):
            raise self._malformed("a classifier", self.classifier, "linux-x86_64")
        for each in self.exclude:
            if not re.fullmatch(rf"({_NAME}|\*):({_NAME}|\*)", each, re.ASCII):
                raise self._malformed("an exclusion", each, "group:artifact` or `group:*")
        return Coordinate(match[1], match[2], match[3] or "", self.classifier)

    def _malformed(self, kind: str, text: str, form: str) -> MavenError:
        return MavenError(f"{self.place}: {text!r} is not {kind}. Write it like `{form}`.")
