"""What a function does to the values that it did not make itself.

Such a value is known by its root. Input `i` has the root `2 * i`, and all that is inside it has
`2 * i + 1`. The inputs are the parameters and then, for a closure, the captured variables. An
agent's `Field` is the root of all that the field holds. `OUTSIDE` is whatever any task may reach.
"""

from __future__ import annotations

from collections.abc import Callable

from transpiler.ir.types import Field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OUTSIDE = -1
Root = int | Field


def inside(root: Root) -> Root:
    return root | 1 if isinstance(root, int) else root


class Summary:
    __slots__ = ("deep", "fields", "holds", "reads", "result", "stores", "writes")

    def __init__(self) -> None:
        self.reads: set[Root] = set()
        self.writes: set[Root] = set()
        # What it may put inside each root. What it puts in `OUTSIDE` has escaped.
        self.stores: dict[Root, set[Root]] = {}
        # What the result may be, and what may be inside it, besides new values.
        self.result: set[Root] = set()
        self.holds: set[Root] = set()
        # The agents' fields that it reads or assigns.
        self.fields: set[Field] = set()
        # Whether it may recurse.
        self.deep = False

    @classmethod
    def unknown(cls, inputs: int) -> Summary:
        summary = cls()
        summary.writes, summary.result, summary.deep = {OUTSIDE}, {OUTSIDE}, True
        summary.stores[OUTSIDE] = set(range(2 * inputs))
        return summary

    def size(self) -> int:
        """It only ever grows."""
        sets = [self.reads, self.writes, self.result, self.holds, *self.stores.values()]
        return sum(len(each) for each in sets) + len(self.stores) + len(self.fields) + self.deep

    def absorb(self, other: Summary, rename: Callable[[Root], Root]) -> None:
        self.reads.update(map(rename, other.reads))
        self.writes.update(map(rename, other.writes))
        self.result.update(map(rename, other.result))
        self.holds.update(map(rename, other.holds))
        for target, stored in other.stores.items():
            self.stores.setdefault(rename(target), set()).update(map(rename, stored))
        self.fields |= other.fields
        self.deep |= other.deep

    def encode(self) -> list[object] | None:
        """For an interface. It says no more than callers need, so that few edits change it."""
        if OUTSIDE in self.writes:
            return None
        stores = sorted([_number(root), _numbers(held)] for root, held in self.stores.items())
        parts = map(_numbers, (self.writes, self.result, self.holds))
        return [OUTSIDE in self.reads, self.deep, stores, *parts]

    @classmethod
    def decode(cls, encoded: list[Any] | None, inputs: int) -> Summary:
        if encoded is None:
            return cls.unknown(inputs)
        summary = cls()
        reads_outside, summary.deep, stores, *parts = encoded
        summary.reads = set(range(OUTSIDE if reads_outside else 0, 2 * inputs))
        summary.stores = {root: set(held) for root, held in stores}
        summary.writes, summary.result, summary.holds = map(set, parts)
        return summary


def _number(root: Root) -> int:
    return root if isinstance(root, int) else OUTSIDE


def _numbers(roots: set[Root]) -> list[int]:
    return sorted(set(map(_number, roots)))
