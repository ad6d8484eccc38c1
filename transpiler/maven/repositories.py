"""The files of the configured repositories, as locking reads them.

Coursier downloads them into its cache, where they are read. A repository that is a folder is read
in place.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit

from transpiler.maven.coursier import Coursier, without_logins
from transpiler.maven.requirement import SNAPSHOT, Coordinate, MavenError
from transpiler.maven.xml_files import read_xml, text_of

_METADATA = "maven-metadata.xml"
# Makes Coursier read a module's list of versions, from every repository.
_ANY_VERSION = "latest.integration"


class MissingPomError(MavenError):
    def __init__(self, coordinate: Coordinate) -> None:
        is_any = coordinate.version == _ANY_VERSION
        super().__init__(f"no repository gives {coordinate.module if is_any else coordinate}")
        self.coordinate = coordinate


class Repositories:
    def __init__(self, coursier: Coursier, cache: Path) -> None:
        self._coursier = coursier
        # With a cache for each list, a file that is there came from the first that had it.
        listed = without_logins("\n".join(coursier.repositories))
        self._cache = cache / hashlib.sha256(listed.encode()).hexdigest()[:16]
        self._folders = [self._folder(each) for each in coursier.repositories]
        self._asked: set[Coordinate] = set()
        self._poms: dict[Coordinate, Path | None] = {}
        self._index_cache()

    def _folder(self, repository: str) -> Path | None:
        if repository.lower() == "m2local":
            return Path(self._coursier.environment.get("HOME", "/"), ".m2/repository")
        is_folder = repository.startswith(("file:", "/"))
        return Path(unquote(urlsplit(repository).path)) if is_folder else None

    def _index_cache(self) -> None:
        self._cached: dict[str, list[Path]] = {}
        for directory, _, _ in sorted(os.walk(self._cache)):
            self._cached.setdefault(os.path.basename(directory), []).append(Path(directory))

    def request(self, coordinates: Iterable[Coordinate]) -> None:
        """Downloads the POMs that are not here yet, of distinct modules, in one run of Coursier.

        It also brings what it thinks that they need, which saves most later runs. Whether it finds
        all those, or likes their versions, is of no concern.
        """
        missing = [
            each
            for each in coordinates
            if each not in self._asked
            and each.is_well_formed
            and (each.version.endswith((SNAPSHOT, _ANY_VERSION)) or not self._find_pom(each))
        ]
        self._asked.update(missing)
        if missing and not all(self._folders):
            self._coursier.resolve(missing, self._cache, transitive=True)
            self._index_cache()

    def pom(self, coordinate: Coordinate) -> Path:
        if not coordinate.is_well_formed:
            raise MavenError(f"{str(coordinate)!r} is not a Maven coordinate")
        self.request([coordinate])
        if found := self._find_pom(coordinate):
            return found
        raise MissingPomError(coordinate)

    def why_missing(self, coordinates: Iterable[Coordinate]) -> str:
        return self._coursier.resolve(coordinates, self._cache, transitive=False)

    def request_versions(self, coordinates: Iterable[Coordinate]) -> None:
        self.request({each.plain._replace(version=_ANY_VERSION) for each in coordinates})

    def versions(self, coordinate: Coordinate) -> list[str]:
        """All that any repository has of its module."""
        self.request_versions([coordinate])
        module = coordinate.module_path
        found = {
            each.parent.name
            for folder in filter(None, self._folders)
            for each in (folder / module).glob("*/*.pom")
        }
        for listing in self._own(coordinate, (d / _METADATA for d in self._in_cache(module))):
            found.update(text_of(each, ".") for each in read_xml(listing).iterfind("*/*/version"))
        if not found:
            raise MissingPomError(coordinate.plain._replace(version=_ANY_VERSION))
        return sorted(found)

    def jars(self, urls: Mapping[Coordinate, str]) -> dict[str, Path]:
        return self._coursier.fetch(urls, self._cache)

    def gradle_metadata(self, coordinates: Sequence[Coordinate]) -> dict[str, Path]:
        """By name. Gradle makes do with the POM where a repository has none."""
        modules = {each._replace(type="module"): "" for each in coordinates}
        try:
            return self._coursier.fetch(modules, self._cache) if modules else {}
        except MavenError as error:
            said = unquote(str(error))
            others = [each for each in coordinates if f"/{each.directory}/" not in said]
            if "not found" not in said or len(others) == len(coordinates):
                raise
            return self.gradle_metadata(others)

    def _find_pom(self, coordinate: Coordinate) -> Path | None:
        self._poms[coordinate] = self._poms.get(coordinate) or self._search(coordinate)
        return self._poms[coordinate]

    def _search(self, coordinate: Coordinate) -> Path | None:
        directory = coordinate.directory
        first = list(takewhile(bool, self._folders))
        # A folder that comes after a server counts only once that server has been asked.
        later = self._folders[len(first) :] if coordinate in self._asked else []

        def poms_in(folders: Iterable[Path | None]) -> Iterator[Path]:
            paths = (_pom_in(each / directory, coordinate) for each in folders if each)
            return filter(Path.is_file, paths)

        cached = self._own(coordinate, (_pom_in(d, coordinate) for d in self._in_cache(directory)))
        return next(poms_in(first), None) or next(cached, None) or next(poms_in(later), None)

    def _in_cache(self, directory: str) -> list[Path]:
        """Coursier names a file after its URL, in which it escapes a `+` or not, by release."""
        name = directory.rpartition("/")[2]
        spellings = dict.fromkeys([name, name.replace("+", "%2B")])
        found = (each for spelling in spellings for each in self._cached.get(spelling, ()))
        return [each for each in found if unquote(str(each)).endswith(f"/{directory}")]

    def _own(self, coordinate: Coordinate, files: Iterable[Path]) -> Iterator[Path]:
        """The path of `org.apache.ant:ant` ends like that of `ant:ant`."""
        for file in filter(Path.is_file, files):
            group = ""
            with suppress(MavenError):  # Whoever reads the file says what is wrong with it.
                root = read_xml(file)
                group = text_of(root, "groupId") or text_of(root, "parent/groupId")
            named = f"/{group.replace('.', '/')}/{coordinate.artifact}/"
            if not (group.endswith(f".{coordinate.group}") and named in str(file)):
                yield file


def _pom_in(directory: Path, coordinate: Coordinate) -> Path:
    """A snapshot's metadata tells the time and number of its latest build."""
    version = coordinate.version
    if version.endswith(SNAPSHOT) and (directory / _METADATA).is_file():
        metadata = read_xml(directory / _METADATA)
        time, number = (text_of(metadata, f"*/snapshot/{t}") for t in ("timestamp", "buildNumber"))
        build = coordinate._replace(version=f"{version.removesuffix(SNAPSHOT)}-{time}-{number}")
        if build.base_version == version:
            version = build.version
    name = f"{coordinate.artifact}-{version}.pom"
    return directory / (name.replace("+", "%2B") if "%2B" in directory.name else name)
