"""Turns the requirements of a resolve into a lock."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from transpiler.maven import notices
from transpiler.maven.coursier import Coursier
from transpiler.maven.graph import Graph
from transpiler.maven.jars import Jars
from transpiler.maven.lockfile import Lock, LockedJar, reachable
from transpiler.maven.need import Need
from transpiler.maven.repositories import Repositories
from transpiler.maven.requirement import SNAPSHOT, Coordinate, MavenError, Requirement
from transpiler.maven.store import Store


class Resolution(NamedTuple):
    lock: Lock
    notices: list[str]


def resolve(
    requirements: Sequence[Requirement], coursier: Coursier, store: Store, previous: Lock | None
) -> Resolution:
    """Also puts every jar in the store, so that the next build needs no network."""
    _refuse_conflicts(requirements)
    distinct = sorted({each.text: each for each in reversed(requirements)}.values())
    repositories = Repositories(coursier, store.coursier_cache)
    try:
        graph = Graph(distinct, repositories)
        jars = Jars(graph, repositories, distinct)
        needs = graph.settle()
        while jars.fetch(needs):
            needs = graph.settle()
        said = [
            *notices.relocations(graph, needs),
            *notices.raised_versions(graph, needs),
            *notices.lowered_versions(graph, needs),
            *jars.notices(needs),
        ]
    except MavenError as error:
        raise MavenError(f"{error}\nThe lockfile is unchanged.") from None
    lock = _lock(graph, needs, distinct, jars.files(needs), store)
    if previous:
        _refuse_changed_bytes(previous, lock)
    return Resolution(lock, list(dict.fromkeys(said)))


def _refuse_conflicts(requirements: Sequence[Requirement]) -> None:
    has_bom = any(each.bom for each in requirements)
    exact: dict[str, list[Requirement]] = {}
    for each in requirements:
        coordinate = each.parsed()
        if not coordinate.version and not has_bom:
            raise MavenError(
                f"{each.place}: {coordinate.module} has no version. Add one, or name a BOM "
                'that supplies it: @maven("group:artifact:version", bom: true).'
            )
        if coordinate.version[:1].isalnum():
            exact.setdefault(coordinate.module, []).append(each)
    reports = [
        f"{module} is wanted in more than one version:\n"
        + "".join(f"  {each.place} asks for {each.parsed().version}\n" for each in askers)
        for module, askers in exact.items()
        if len({each.coordinate for each in askers}) > 1
    ]
    if reports:
        raise MavenError(
            "".join(reports) + "A resolve has one version of each artifact. Agree on one, or "
            "give the targets different values of `resolve`."
        )


def _lock(
    graph: Graph,
    needs: Sequence[Need],
    requirements: Sequence[Requirement],
    files: Mapping[Coordinate, Path],
    store: Store,
) -> Lock:
    edges: dict[Coordinate, set[Coordinate]] = {graph.chosen(each): set() for each in needs}
    for need in needs:
        if need.way:
            edges[need.way[-1]].add(graph.chosen(need))

    def nearest_jars(artifacts: set[Coordinate]) -> set[str]:
        """Whatever an artifact without a jar leads to takes its place."""
        found = reachable(artifacts, lambda each: () if each in files else edges[each])
        return {each.name for each in found if each in files}

    direct = {each.name: nearest_jars(edges[each]) - {each.name} for each in files}
    jars = {
        each.name: LockedJar(
            each.built_as(file.name),
            *store.add(file),
            sorted(direct[each.name]),
            sorted(reachable(direct[each.name], direct.__getitem__) - {each.name}),
        )
        for each, file in files.items()
    }
    required: dict[str, list[str]] = {each.text: [] for each in requirements}
    for each in (each for each in requirements if not each.bom):
        artifacts = [graph.chosen(need) for need in graph.walk([each])]
        names = {artifact.name for artifact in artifacts if artifact in files}
        if not names:
            raise MavenError(
                f"{each.place}: {each.coordinate} has no jar and no dependencies. "
                "If it is a BOM, add `bom: true`."
            )
        own = names & nearest_jars({artifacts[0]})
        required[each.text] = [*sorted(own), *sorted(names - own)]
        if each.jar or each.url:
            name, address = artifacts[0].name, each.place if each.jar else ""
            jars[name] = jars[name]._replace(url=each.url, path=each.jar, address=address)
    return Lock(required, jars)


def _refuse_changed_bytes(previous: Lock, lock: Lock) -> None:
    for name, new in lock.jars.items():
        old = previous.jars.get(name)
        if old is None or old.coordinate != new.coordinate or old.sha256 == new.sha256:
            continue
        if not (new.path or new.url != old.url or new.coordinate.version.endswith(SNAPSHOT)):
            raise MavenError(
                f"{new.coordinate} has changed since it was locked.\n"
                f"  locked: {old.sha256}\n  served: {new.sha256}\n"
                "Check `[coursier].repos`. If you trust the new bytes, delete the lockfile and "
                "generate it again."
            )
