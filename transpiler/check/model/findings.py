"""What the checker has learned of a library, by position, for the tools that ask about it."""

from __future__ import annotations

from transpiler.ir.types import Type
from transpiler.syntax import tree

# A file's path, and the offsets of the start and the end.
Span = tuple[str, int, int]


class Findings:
    """A generic function is checked for each of its instances, and the last one is kept.

    A thing that is declared is a variable, a field, or the symbol of a function, type or variant.
    One of another library has no declaration here, since an interface has no positions.
    """

    def __init__(self) -> None:
        self._types: dict[Span, Type] = {}
        self._declarations: dict[object, Span] = {}
        self._uses: dict[Span, object] = {}

    def typed(self, path: str, node: tree.Node, type_: Type) -> None:
        self._types[path, node.start, node.end] = type_

    def declared(self, thing: object, path: str, node: tree.Node, name: str) -> None:
        start = getattr(node, "name_start", node.start)
        span = self._declarations[thing] = (path, start, start + len(name))
        self._uses[span] = thing

    def used(self, thing: object, path: str, node: tree.Node, name: str) -> None:
        """The name is the node's last word."""
        self._uses[path, node.end - len(name), node.end] = thing

    def type_at(self, path: str, offset: int) -> Type | None:
        """Of the smallest expression, or the declared variable, that holds the offset."""
        span = _smallest(list(self._types), path, offset)
        return span and self._types[span]

    def declaration_at(self, path: str, offset: int) -> Span | None:
        """Where the name at the offset is declared."""
        span = _smallest(list(self._uses), path, offset)
        return span and self._declarations.get(self._uses[span])

    def uses_of(self, declaration: Span) -> list[Span]:
        uses = (
            s for s, thing in self._uses.items() if self._declarations.get(thing) == declaration
        )
        return sorted(span for span in uses if span != declaration)


def _smallest(spans: list[Span], path: str, offset: int) -> Span | None:
    around = (span for span in spans if span[0] == path and span[1] <= offset < span[2])
    return min(around, key=lambda span: span[2] - span[1], default=None)
