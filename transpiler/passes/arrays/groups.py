"""Lists that can end up in one place, and so must be held in one way."""

from __future__ import annotations

from transpiler.ir import types as ty

# What is done to the lists of a group. With `LISTED`, something needs them to be lists.
LISTED, INDEXED, ASSIGNED = 1, 2, 4


class Group:
    """A set of a union-find. `inner` is the group of its elements, if those are lists."""

    __slots__ = ("_leader", "_type", "_uses", "inner")

    def __init__(self, type: ty.ListType, inner: Group | None = None) -> None:
        self._leader = self
        self._type = type
        self._uses = 0
        element = type.element
        self.inner: Group | None = inner or (
            Group(element) if isinstance(element, ty.ListType) else None
        )

    def leader(self) -> Group:
        group = self
        while group._leader is not group:
            group._leader = group._leader._leader
            group = group._leader
        return group

    def note(self, uses: int) -> None:
        self.leader()._uses |= uses

    def has(self, uses: int) -> bool:
        return bool(self.leader()._uses & uses)

    def keep_as_lists(self) -> Group:
        """At every depth."""
        self.note(LISTED)
        if self.inner:
            self.inner.keep_as_lists()
        return self

    def beside(self) -> Group:
        """A group of other lists with the same elements."""
        return Group(self._type, self.inner)

    def type(self) -> ty.ListType:
        """How its lists are held. Making an array may cost a copy, which only indexing repays."""
        element = self.inner.type() if self.inner else self._type.element
        if self.leader()._uses & (INDEXED | LISTED) == INDEXED and _suits_an_array(element):
            return ty.array_of(element)
        return ty.list_of(element)

    def is_of_arrays(self) -> bool:
        return type(self.type()) is ty.ArrayType


def join(one: Group | None, other: Group | None) -> None:
    while one and other:
        kept, merged = one.leader(), other.leader()
        kept._uses |= merged._uses
        merged._leader = kept
        one, other = one.inner, other.inner


def _suits_an_array(element: ty.Type) -> bool:
    """Not a container, which keeps track of who holds it."""
    plain = element in ty.PRIMITIVES or element is ty.STRING
    return plain or isinstance(element, (ty.ArrayType, ty.NamedType))
