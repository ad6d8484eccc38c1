"""Warnings for where a lock is not what somebody asked for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from transpiler.maven.graph import Graph
from transpiler.maven.need import Need
from transpiler.maven.ranges import Range
from transpiler.maven.requirement import MavenError
from transpiler.maven.versions import version_order


def relocations(graph: Graph, needs: Sequence[Need]) -> Iterator[str]:
    """Raises if they form a loop."""
    moves = {
        artifact.module: target.module
        for artifact in map(graph.chosen, needs)
        if (target := graph.pom(artifact).moved_to)
    }
    for module in sorted(moves):
        chain = [module, moves[module]]
        while chain[-1] in moves:
            if chain[-1] in chain[:-1]:
                raise MavenError(
                    f"relocations form a loop: {' -> '.join(chain)}. "
                    "Use another version, or exclude the artifact."
                )
            chain.append(moves[chain[-1]])
        yield f"{module} has moved to {chain[-1]}, which is locked."


def raised_versions(graph: Graph, needs: Sequence[Need]) -> Iterator[str]:
    for need in needs:
        locked = graph.chosen(need).version
        if need.asked and not (need.way or Range.parse(need.asked)) and need.asked != locked:
            yield f"{need.story()}, but another dependency needs {locked}, which is locked."


def lowered_versions(graph: Graph, needs: Sequence[Need]) -> Iterator[str]:
    """One for each module that a BOM holds down, about the artifact that needs the most."""
    managed = [each for each in reversed(needs) if each.bom]
    let_down = {
        need.wanted.module: (need, need.bom)
        for need in sorted(managed, key=lambda need: version_order(_least(need)))
        if need.bom and not graph.is_forced(need) and _wants_more(need, graph.chosen(need).version)
    }
    for module, (need, bom) in sorted(let_down.items()):
        yield (
            f"{need.story()}, but the BOM {bom.coordinate} at {bom.place} lowers that to "
            f"{graph.chosen(need).version}, which can fail at run time. "
            f'To lock the newer one, add @maven("{module}:{need.asked}").'
        )


def _least(need: Need) -> str:
    versions = Range.parse(need.asked)
    return versions.intervals[0].low if versions else need.asked


def _wants_more(need: Need, locked: str) -> bool:
    least = _least(need)
    return least[:1].isalnum() and bool(version_order(least) > version_order(locked))
