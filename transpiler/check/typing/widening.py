"""How the uses of a variable declared without a type decide it."""

from __future__ import annotations

from types import UnionType

from transpiler.check.model import lattice
from transpiler.check.model.context import Body
from transpiler.check.model.symbols import Local
from transpiler.ir import types as ty
from transpiler.ir.types import ANY, Type
from transpiler.syntax import tree


def widen(
    cx: Body, place: tree.Node, needed: Type, only_from: type[tree.Node] | UnionType | None = None
) -> Type | None:
    """Makes a variable, or a part of one, able to hold a `needed`. Gives the type it then has.

    With `only_from`, only a variable whose initial value is that kind of expression changes.
    """
    path: list[tree.Index | tree.Field] = []
    while isinstance(place, tree.Index | tree.Field):
        path.append(place)
        place = place.target
    local = cx.scope.value(place.name) if type(place) is tree.Name else None
    if not isinstance(local, Local) or local.declaration is None or local.declaration.type:
        return None
    if only_from is not None and not isinstance(local.declaration.value, only_from):
        return None
    found = _widened(local.variable.type, path, needed)
    if found is None:
        return None
    whole, part = found
    retype(cx, local, whole)
    return part


def admit_null(cx: Body, node: tree.Node) -> None:
    """A variable that holds a Java result is optional if it is used as one."""
    local = cx.scope.value(node.name) if type(node) is tree.Name else None
    if isinstance(local, Local) and local.java_result is not None:
        retype(cx, local, ty.optional_of(local.variable.type))


def admit_none(cx: Body, local: Local) -> None:
    """The one way in which a use changes a type that was written."""
    retype(cx, local, lattice.admitting_none(local.variable.type))


def retype(cx: Body, local: Local, type_: Type) -> None:
    if type_ is not local.variable.type and local.declaration is not None:
        hints = cx.unit.hints if local.top_level else cx.attempt.hints
        hints.record(local.declaration, type_)
        local.variable.type = type_


def widen_literal(cx: Body, place: tree.Node, needed: Type) -> Type | None:
    """Widens a container only if the variable made it: another's would have to be copied."""
    return widen(cx, place, needed, only_from=tree.MapLiteral | tree.ListLiteral | tree.SetLiteral)


def _widened(
    current: Type, path: list[tree.Index | tree.Field], needed: Type
) -> tuple[Type, Type] | None:
    """The whole type, and the part at the end of the path. The path's first step is its last."""
    if not path:
        joined = lattice.join(current, needed)
        return None if joined is None else (joined, joined)
    container, step = lattice.present(current), path[-1]
    position = len(container.parts) - 1
    if isinstance(container, ty.RecordType):
        names = [] if container.name else list(lattice.field_types(container))
        if type(step) is not tree.Field or step.name not in names:
            return None
        position = names.index(step.name)
    elif not isinstance(container, ty.ListType | ty.MapType):
        return None
    found = _widened(container.parts[position], path[:-1], needed)
    if found is None:
        return None
    parts = list(container.parts)
    parts[position] = found[0]
    whole = lattice.with_parts(container, parts)
    return whole if container is current else ty.optional_of(whole), found[1]


def widen_to_fit(cx: Body, node: tree.Node, source: Type, target: Type) -> None:
    """Where a variable is handed on, gives it the type that is wanted, so that it is not copied."""
    if type(node) is not tree.Name:
        if lattice.is_open(source) and target is not ANY:
            widen(cx, node, target)
    elif target is ANY or isinstance(target, ty.OptionalType):
        widen(cx, node, ty.optional_of(source), only_from=tree.Index)
        if target is not ANY:
            admit_null(cx, node)
        if lattice.is_open(source) and target is not ANY:
            widen(cx, node, lattice.present(target))
    elif lattice.is_open(source):
        widen(cx, node, target)
    elif isinstance(source, lattice.CONTAINERS) and _only_loosens(source, target):
        widen_literal(cx, node, target)


def _only_loosens(source: Type, target: Type) -> bool:
    """Whether the values inside would stay as they are: an int that became a float would not."""
    if source is target or target is ANY:
        return True
    if lattice.same_shape(source, target):
        return all(map(_only_loosens, source.parts, target.parts))
    return isinstance(source, ty.RecordType) and lattice.convertible(source, target)
