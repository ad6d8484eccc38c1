"""Finds the cycles among types and among functions."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Vertex = TypeVar("Vertex", bound=Hashable)


def components(edges: Mapping[Vertex, Sequence[Vertex]]) -> Iterator[list[Vertex]]:
    """The strongly connected components, each after those that it leads to (Tarjan's method)."""
    done = len(edges)
    lowest: dict[Vertex, int] = {}
    unassigned: list[Vertex] = []
    path: list[tuple[Vertex, int, Iterator[Vertex]]] = []

    def enter(vertex: Vertex) -> None:
        lowest[vertex] = len(unassigned)
        path.append((vertex, len(unassigned), iter(edges[vertex])))
        unassigned.append(vertex)

    for root in edges:
        if root not in lowest:
            enter(root)
        while path:
            vertex, position, successors = path[-1]
            unseen = next((other for other in successors if other not in lowest), None)
            if unseen is not None:
                enter(unseen)
                continue
            path.pop()
            lowest[vertex] = min([position, *(lowest[other] for other in edges[vertex])])
            if lowest[vertex] == position:
                component = unassigned[position:]
                del unassigned[position:]
                lowest.update(dict.fromkeys(component, done))
                yield component
