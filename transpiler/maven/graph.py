"""All that the requirements of a resolve lead to, with one version of each module.

POMs mean what they mean to Maven 3. Of two versions the higher one wins, where Maven takes the
nearer, because the result must serve every program of the resolve. Coursier's own answer is not
used: it differs from release to release, and its report loses edges.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from transpiler.maven.choice import Choice
from transpiler.maven.need import Need, is_excluded
from transpiler.maven.pom import Dependency, Pom, Poms
from transpiler.maven.repositories import MissingPomError, Repositories
from transpiler.maven.requirement import Coordinate, MavenError, Requirement

_MAX_ROUNDS = 200
# What stands for the POM of a jar that is in no repository.
_LOOSE_JAR = Pom("jar", (), {}, None, False)


class Graph:
    def __init__(self, requirements: Sequence[Requirement], repositories: Repositories) -> None:
        self._repositories = repositories
        self._poms = Poms(repositories)
        self._requirements = [each for each in requirements if not each.bom]
        self._loose = {each.parsed().module for each in requirements if each.jar or each.url}
        self._forced = {
            each.parsed().module: each.parsed().version
            for each in requirements
            if each.force or each.jar or each.url
        }
        self._managed = self._read_boms([each for each in requirements if each.bom])
        self._versions: dict[str, str] = {}
        # By module, of the last round. Earlier ones may be of versions that then lost.
        self._problems: dict[str, MavenError] = {}
        # What an artifact needs beyond its POM's dependencies.
        self.additions: dict[Coordinate, list[Dependency]] = {}

    def _read_boms(
        self, boms: Sequence[Requirement]
    ) -> dict[Coordinate, tuple[Dependency, Requirement]]:
        managed: dict[Coordinate, tuple[Dependency, Requirement]] = {}
        self._repositories.request(each.parsed() for each in boms)
        for bom in boms:
            try:
                entries = self._poms.get(self._poms.exact(bom.parsed())).managed
            except MavenError as error:
                need = Need(bom, bom.parsed(), frozenset(), "")
                raise self._failure([(need, error)]) from None
            managed = {key: (entry, bom) for key, entry in entries.items()} | managed
        return managed

    def settle(self) -> list[Need]:
        """Chooses versions until what they need agrees with the choice. Returns all needs."""
        self._versions = {}
        earlier: list[dict[str, str]] = []
        only_rises = False
        for _ in range(_MAX_ROUNDS):
            self._problems = {}
            needs = list(self.walk(self._requirements))
            by_module: dict[str, list[Need]] = {}
            for need in needs:
                by_module.setdefault(need.wanted.module, []).append(need)
            versions = self._choose(by_module, self._versions if only_rises else {})
            if versions == self._versions:
                if self._problems:
                    raise self._failure((by_module[m][0], e) for m, e in self._problems.items())
                return needs
            # A version can be needed only by the one that it replaces.
            only_rises |= versions in earlier
            earlier.append(versions)
            self._versions = versions
            in_repositories = (e for m, e in by_module.items() if m not in self._loose)
            chosen = (self.chosen(each[0]) for each in in_repositories)
            self._repositories.request(each.plain for each in chosen if each.version)
        raise MavenError("the versions never settle. Name exact ones in place of ranges.")

    def _choose(self, by_module: dict[str, list[Need]], floors: dict[str, str]) -> dict[str, str]:
        versions = floors | self._forced
        choices = {
            needs[0].wanted: Choice(needs, floors.get(module))
            for module, needs in by_module.items()
            if module not in self._forced
        }
        self._repositories.request_versions(c for c, each in choices.items() if each.takes_newest)
        for wanted, choice in choices.items():
            try:
                versions[wanted.module] = choice.make(partial(self._repositories.versions, wanted))
            except MavenError as error:
                self._problems[wanted.module] = error
        return versions

    def chosen(self, need: Need) -> Coordinate:
        return need.wanted._replace(version=self._versions.get(need.wanted.module, ""))

    def is_forced(self, need: Need) -> bool:
        return need.wanted.module in self._forced

    def pom(self, coordinate: Coordinate) -> Pom:
        return _LOOSE_JAR if coordinate.module in self._loose else self._poms.get(coordinate)

    def walk(self, requirements: Iterable[Requirement]) -> Iterator[Need]:
        """Nearest first. An artifact comes once for each other that needs it."""
        pending = deque(
            self._need(each, Dependency(each.parsed(), frozenset(each.exclude)), ())
            for each in requirements
        )
        followed: dict[Coordinate, list[frozenset[str]]] = {}
        while pending:
            need = pending.popleft()
            yield need
            artifact = self.chosen(need)
            before = followed.setdefault(artifact, [])
            # A way that leaves out more than an earlier one leads to nothing new.
            if not artifact.version or any(each <= need.exclude for each in before):
                continue
            before.append(need.exclude)
            way = (*need.way, artifact)
            pending.extend(
                self._need(need.requirement, each, way, need.exclude)
                for each in self._dependencies(artifact)
                if not is_excluded(each.coordinate, need.exclude)
            )

    def _dependencies(self, artifact: Coordinate) -> Sequence[Dependency]:
        try:
            pom = self.pom(artifact)
        except MavenError as error:
            self._problems[artifact.module] = error
            return ()
        if pom.moved_to:
            return [Dependency(Coordinate(*pom.moved_to[:3], *artifact[3:]))]
        return [*pom.dependencies, *self.additions.get(artifact, ())]

    def _need(
        self,
        requirement: Requirement,
        dependency: Dependency,
        way: tuple[Coordinate, ...],
        excluded: frozenset[str] = frozenset(),
    ) -> Need:
        wanted, asked = dependency.coordinate, dependency.coordinate.version
        exclude = excluded | dependency.exclude
        # A module has one version, so what a BOM says of its jar goes for its classifiers too.
        entry = self._managed.get(dependency.key) or self._managed.get(dependency.key.plain)
        if entry is None:
            return Need(requirement, wanted, exclude, asked, None, way)
        managed, bom = entry
        exclude |= managed.exclude
        if (asked and not way) or not managed.coordinate.version:
            return Need(requirement, wanted, exclude, asked, None, way)
        wanted = wanted._replace(version=managed.coordinate.version)
        return Need(requirement, wanted, exclude, asked, bom, way)

    def _failure(self, problems: Iterable[tuple[Need, MavenError]]) -> MavenError:
        lines, missing = [], []
        for need, error in problems:
            if isinstance(error, MissingPomError):
                missing.append(error.coordinate)
            lines += [str(error), need.advice()]
        if missing:
            lines.insert(0, self._repositories.why_missing(missing))
            lines.append("Check the coordinates and `[coursier].repos`.")
        return MavenError("\n".join(filter(None, lines)))
